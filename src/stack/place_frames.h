#pragma once

#include "ir/module.h"

namespace gasmc::stack {

/// Where a stack goes that private memory cannot hold.
struct Overflow {
  enum class Kind : uint8_t { Refuse, SharedMemory, Scratch };

  Kind kind = Kind::Refuse;
  uint32_t scratchBinding = 0;
};

/// Gives what is left of the frames arrays of their own, one for each stretch that accesses can
/// tell apart, and sends every access through a stack pointer there. Where a pointer may be either,
/// its address decides at run time. Returns the scratch bytes that each invocation needs.
uint32_t placeFrames(ir::Module& module, const Overflow& overflow, Diagnostics& diagnostics);

}  // namespace gasmc::stack
