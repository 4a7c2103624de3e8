#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Leaves SSA: region results and loop parameters become locals, which jumps write and which are
/// read once where the region ends or the loop begins.
void demoteRegionValues(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
