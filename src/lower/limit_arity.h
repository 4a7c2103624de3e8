#pragma once

#include "ir/module.h"

namespace gasmc::lower {

/// Passes a function's parameters and results beyond the first 255, WGSL's limit, through private
/// globals.
void limitArity(ir::Module& module);

}  // namespace gasmc::lower
