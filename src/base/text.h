#pragma once

#include <string>
#include <string_view>

namespace gasmc {

/// Makes text from the input safe inside a comment: all but letters, digits and a few harmless
/// marks become \xNN.
std::string escapeText(std::string_view text);

}  // namespace gasmc
