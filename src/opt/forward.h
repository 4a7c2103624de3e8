#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Drops loads whose value is known from an earlier load or store, and bounds checks that earlier
/// ones imply. Bytes of one word share a load.
void forwardMemory(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
