#pragma once

#include "ir/module.h"

namespace gasmc::lower {

/// Puts a shield, which is a loop that runs once, around whatever many early jumps leave: the
/// function, a block, a loop's body or a switch. A shielded switch becomes a tree of ifs.
ir::Body withShields(ir::Module& module, const ir::Body& body);

}  // namespace gasmc::lower
