#pragma once

// 64-bit arithmetic in 32-bit operations.

#include "ir/builder.h"

namespace gasmc::lower {

struct Halves {
  ir::Value low;
  ir::Value high;
};

Halves addWide(ir::Builder& b, Halves x, Halves y);
Halves subtractWide(ir::Builder& b, Halves x, Halves y);
Halves shiftWide(ir::Builder& b, ir::Op op, Halves x, ir::Value count);
/// Clz, Ctz or Popcnt.
ir::Value countBitsWide(ir::Builder& b, ir::Op op, Halves x);
ir::Value compareWide(ir::Builder& b, ir::Op op, Halves x, Halves y);
Halves selectWide(ir::Builder& b, ir::Value condition, Halves ifTrue, Halves ifFalse);

}  // namespace gasmc::lower
