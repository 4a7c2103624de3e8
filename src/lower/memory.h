#pragma once

#include <map>
#include <memory>

#include "ir/builder.h"

namespace gasmc::lower {

/// For memory that invocations share: makes it an array of atomics if some store may cover only
/// part of a word.
void makeMemoryAtomicIfNeeded(ir::Module& module);

class WordArray;

/// Emits a Load or Store as accesses of whole words, and keeps the helpers that this takes.
class WordAccesses {
 public:
  WordAccesses();
  ~WordAccesses();

  /// The operands are the builder's values. Returns what a Load gives.
  ir::Value emit(ir::Builder& b, const ir::Inst& access);

 private:
  std::map<ir::GlobalId, std::unique_ptr<WordArray>> arrays_;
};

}  // namespace gasmc::lower
