#pragma once

#include "ir/module.h"

namespace gasmc::lower {

/// Leaves only the jumps that C-like languages have. Afterwards an Exit names its own region, and
/// so runs off the end of an arm (but breaks out of a Loop), or names the innermost Loop, Switch or
/// Block, and is a break. A Continue names the innermost Loop. A jump that crosses another loop or
/// switch sets a flag and breaks. Regions must pass no values.
ir::Body withoutDeepExits(ir::Module& module, const ir::Function& function, const ir::Body& body);

}  // namespace gasmc::lower
