#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Joins narrow stores to neighbouring bytes into wider ones. A store of part of a shared word
/// takes an atomic loop, and one of a whole word does not.
void mergeStores(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
