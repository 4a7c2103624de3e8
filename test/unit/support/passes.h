#pragma once

#include <string_view>

#include "ir/module.h"

namespace gasmc::testing {

/// Runs passes, named with spaces between them, and verifies the result of each.
ir::Module afterPasses(ir::Module module, std::string_view names);

}  // namespace gasmc::testing
