#pragma once

#include "ir/module.h"

namespace gasmc::testing {

/// Makes the code abort wherever an operand contradicts its facts, or a store that is marked as
/// aligned is not. So a wrong claim shows even if no rewrite has relied on it yet.
ir::Module withCheckedClaims(ir::Module module);

}  // namespace gasmc::testing
