#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Replaces the private scalars that nothing writes with their initial values.
void foldConstantGlobals(ir::Module& module);

/// Makes locals of the private scalars that only an entry uses, so that they can be promoted.
void localiseGlobals(ir::Module& module);

}  // namespace gasmc::opt
