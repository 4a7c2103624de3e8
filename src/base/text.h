#pragma once

#include <string>
#include <string_view>

namespace gasmc {

/// Makes text from the input safe inside a one-line comment or a terminal message: everything but
/// printable ASCII becomes \xNN, and so do quotes, backslashes and the `*` of comment brackets.
std::string escapeText(std::string_view text);

}  // namespace gasmc
