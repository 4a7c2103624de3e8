#pragma once

#include "ir/module.h"

namespace gasmc::opt {

/// Inlines calls, callees first. Drivers inline everything anyway, so the aim is what they cannot
/// do: frames become variables, and checks and alignment are proved from the caller's values. Large
/// functions that only compute keep their names.
class Inliner {
 public:
  /// Counts the calls, and sets a budget that keeps the work in step with the module's size.
  void prepare(const ir::Module& module);
  /// Says whether it inlined any.
  bool inlineCalls(ir::Module& module, ir::Function& function);

 private:
  class Pass;

  /// Draws on the budget if it says yes.
  bool approve(const ir::Module& module, ir::FunctionId callee);

  IdTable<ir::FunctionId, uint32_t> callSites_;
  size_t budget_ = 0;
};

}  // namespace gasmc::opt
