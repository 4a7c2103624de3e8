#pragma once

#include <vector>

#include "front/wasm/module_info.h"
#include "gasmc/manifest.h"
#include "lower/embed_data.h"

namespace gasmc::driver {

/// The active data segments that change anything in zeroed memory, in order.
std::vector<lower::InitialData> findInitialData(const wasm::ModuleInfo& info,
                                                Diagnostics& diagnostics);

std::vector<Symbol> findSymbols(const wasm::ModuleInfo& info);

}  // namespace gasmc::driver
