#pragma once

#include "ir/module.h"

namespace gasmc::lower {

inline constexpr uint32_t kMostBraces = 60;

/// The last pass before printing: leaves SSA, and gives control flow the shape, the jumps and the
/// depth that every WGSL compiler accepts.
void lowerControlFlow(ir::Module& module, ir::Function& function);

}  // namespace gasmc::lower
