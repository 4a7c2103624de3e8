#pragma once

#include <optional>
#include <string>

#include "ir/module.h"

namespace gasmc::ir {

/// Says what is first wrong with a function's structure, scopes or types, if anything is.
std::optional<std::string> verify(Module& module, const Function& function);

}  // namespace gasmc::ir
