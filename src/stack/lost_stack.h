#pragma once

// Leaf functions keep up to 128 bytes below the stack pointer without moving it. If no function
// moves it, wasm-opt folds the pointer into constants, and those frames look like statics that
// every invocation writes.

#include "stack/find_frames.h"

namespace gasmc::stack {

/// Looks for a place where linkers put a stack's top, which a kernel writes whatever its id and
/// reads back. Each invocation then reads a copy of its own, and writes both the copy and memory.
/// That is one outcome of the race that the module as written has, so it is right even if the place
/// is no stack. Returns the place, or an empty range.
AddressRange privatiseLostStack(ir::Module& module);

}  // namespace gasmc::stack
