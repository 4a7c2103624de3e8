#pragma once

#include <optional>
#include <vector>

#include "front/wasm/module_info.h"
#include "gasmc/compile.h"

namespace gasmc::driver {

/// The exports to compile: one entry, or else a library.
struct Roots {
  std::optional<wasm::Export> entry;
  std::vector<uint64_t> fixedArguments;
  std::vector<wasm::Export> library;
};

Roots chooseRoots(const wasm::ModuleInfo& info, const CompileOptions& options,
                  Diagnostics& diagnostics);

}  // namespace gasmc::driver
