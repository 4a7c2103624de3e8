#pragma once

#include "ir/module.h"

namespace gasmc::stack {

/// Turns the words of a frame into SSA values where only constant offsets reach them.
void promoteFrames(ir::Module& module, ir::Function& function);

}  // namespace gasmc::stack
