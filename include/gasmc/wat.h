#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gasmc/outcome.h"

namespace gasmc {

/// Turns WebAssembly text into a validated binary, with a name section made from its $names.
/// An error is the first in the text, with its line and column.
Outcome<std::vector<uint8_t>> assembleWat(std::string_view text);

}  // namespace gasmc
