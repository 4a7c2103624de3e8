#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Gives a loop a second copy without bounds checks or alignment handling, and one test before it
/// that proves them needless for all iterations. Where the test fails the original runs, so a trap
/// still comes at the right access, after the right stores.
void versionLoops(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
