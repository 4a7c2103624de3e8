#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Moves computations, and loads that no store in the loop can change, out of loops. A load may go
/// ahead of its bounds check, since only the check traps.
void hoistInvariants(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
