#pragma once

#include "ir/module.h"

namespace gasmc::lower {

/// Puts a shield, which is a loop that runs once, around each block, loop body or switch that many
/// early jumps leave, and says whether there was one. A shielded switch becomes a tree of ifs.
bool addShields(ir::Module& module, ir::Function& function);

}  // namespace gasmc::lower
