#pragma once

#include <optional>

#include "ir/module.h"

namespace gasmc::stack {

/// How one function uses a global that may be the stack pointer, supposing that every callee leaves
/// it as it was.
struct PointerUse {
  /// For the values that are the pointer on entry plus a constant.
  ir::ValueMap<std::optional<int64_t>> offsets;
  uint32_t frameSize = 0;  ///< The furthest below that any of them goes.
  uint32_t firstSize = 0;  ///< How far the first of them goes.
  uint32_t alignment = 1;  ///< The largest that the function rounds down to.

  bool isWritten = false;
  bool isRestored = true;
  bool isDynamic = false;  ///< It moves by amounts that are known only at run time.
  bool feedsLoad = false;
  bool feedsStore = false;
  bool feedsCall = false;
};

PointerUse findPointerUse(const ir::Module& module, const ir::Body& body, ir::GlobalId pointer);

}  // namespace gasmc::stack
