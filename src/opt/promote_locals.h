#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Builds SSA: scalar locals become values, region results and loop parameters. A local stays if
/// its address is taken, or where many jumps would each have to pass many values. Afterwards the
/// body is folded, and has facts.
void promoteLocals(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
