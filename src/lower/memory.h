#pragma once

#include <memory>
#include <vector>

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

  /// Adds to the module what emit() will need for this access.
  void prepare(ir::Module& module, const ir::Body& body, const ir::Inst& access);
  /// The operands are the builder's values. Returns what a Load gives.
  ir::Value emit(ir::Builder& b, const ir::Inst& access) const;

 private:
  std::vector<std::unique_ptr<WordArray>> arrays_;  ///< By global.
};

}  // namespace gasmc::lower
