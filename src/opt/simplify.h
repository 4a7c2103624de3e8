#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Drops dead code and needless loads and checks, turns short branches into selects and finds the
/// ranges of loop parameters. The builder does the rest: folding, value numbering, and facts for
/// all other values.
void simplify(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
