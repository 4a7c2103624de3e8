#pragma once

#include "ir/builder.h"

namespace gasmc::opt {

/// The `width` bytes of a word from byte `position` on, zero-extended.
inline ir::Value extractBytes(ir::Builder& b, ir::Value word, uint32_t position, uint32_t width) {
  return b.op(ir::Op::And, b.op(ir::Op::ShrU, word, 8 * position), ir::Facts::lowMask(8 * width));
}

inline ir::Value replaceBytes(ir::Builder& b, ir::Value word, uint32_t position, uint32_t width,
                              ir::Value bytes) {
  const ir::Value kept = b.op(ir::Op::And, word, ~(ir::Facts::lowMask(8 * width) << 8 * position));
  return b.op(ir::Op::Or, kept, b.op(ir::Op::Shl, extractBytes(b, bytes, 0, width), 8 * position));
}

}  // namespace gasmc::opt
