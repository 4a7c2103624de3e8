#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Where all that a switch or loop does to a private array is to use one word of it again and
/// again, reads the word once before and writes it once after. Lanes that diverge pay for the
/// access in each arm, and with a varying index that is costly.
void cachePrivateWords(ir::Module& module, ir::Function& function);

}  // namespace gasmc::opt
