#pragma once

#include <vector>

#include "stack/origins.h"

namespace gasmc::stack {

/// The origins of all values of a module, through calls, globals and memory.
struct ModuleOrigins {
  struct OfFunction {
    ir::FunctionId function;
    ir::ValueMap<Origin> origins;
  };

  std::vector<OfFunction> functions;  ///< Only those that may hold a stack pointer.
  std::vector<bool> isBlurred;  ///< By frame: values of origin anyFrame or either may point there.
};

ModuleOrigins findModuleOrigins(const ir::Module& module);

}  // namespace gasmc::stack
