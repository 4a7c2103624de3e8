#pragma once

#include "ir/module.h"

namespace gasmc::lower {

inline constexpr uint32_t kMostBraces = 60;

/// Leaves SSA, and gives control flow the shape, the jumps and the
/// depth that every WGSL compiler accepts.
void lowerControlFlow(ir::Module& module, ir::Function& function);

/// For lowered code that has been given deep exits again.
void relowerControlFlow(ir::Module& module, ir::Function& function);

}  // namespace gasmc::lower
