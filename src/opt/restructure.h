#pragma once

#include "ir/module.h"

namespace gasmc::opt {

struct StructureLimits {
  uint32_t depth = 40;                  ///< Of regions. At least 12.
  uint32_t selectors = UINT32_MAX / 2;  ///< Of one switch, not counting its default.
};

/// Rebuilds control flow as a person would write it, however the input nested it: ladders of blocks
/// become switches, and blocks with early exits become if and else. What would nest too deeply runs
/// as the cases of a loop around a switch. Regions must pass no values.
ir::Body restructured(ir::Module& module, const ir::Body& body, const StructureLimits& limits);

/// The same for any function, with the default limits.
void restructure(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
