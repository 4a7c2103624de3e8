#pragma once

#include "ir/module.h"

namespace gasmc::lower {

/// Turns Load and Store into accesses of whole words. Linear memory becomes an array of atomics if
/// it `isShared` between invocations and some store may cover only part of a word.
void lowerMemory(ir::Module& module, bool isShared);

}  // namespace gasmc::lower
