#pragma once

#include "ir/module.h"

namespace gasmc::lower {

/// Replaces every i64 with two separate i32 values, low half first, so that a half that nothing
/// needs is dead code and one that is always zero folds away.
void splitI64(ir::Module& module);

}  // namespace gasmc::lower
