#pragma once

#include <functional>

#include "ir/builder.h"

namespace gasmc::lower {

/// Emits a Builtin's value from the entry's Inputs.
using BuiltinSource = std::function<ir::Value(ir::Builder&, uint32_t builtin)>;

/// Computes each Builtin at the start of the functions that use it. Only an entry has
/// Inputs, so it leaves in private globals the ids that other functions need.
void lowerBuiltins(ir::Module& module, const BuiltinSource& source);

}  // namespace gasmc::lower
