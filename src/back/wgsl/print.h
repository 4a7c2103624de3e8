#pragma once

#include <functional>
#include <span>
#include <string>

#include "ir/module.h"

namespace gasmc::wgsl {

struct PrintOptions {
  bool showsOffsets = false;
  bool minifies = false;
  /// Calls its second argument with each index of the first, in any order.
  std::function<void(std::span<const ir::FunctionId>, const std::function<void(size_t)>&)> forEach;
};

struct Printed {
  std::string code;
  IdTable<ir::FunctionId, std::string> functionNames;
  IdTable<ir::GlobalId, std::string> globalNames;  ///< Empty for those that the code lacks.
};

/// Spells a fully lowered module: no i64, byte accesses, traps, region values or deep exits.
Printed print(const ir::Module& module, const PrintOptions& options);

}  // namespace gasmc::wgsl
