#pragma once

#include <string>
#include <string_view>

namespace gasmc {

/// A short ASCII identifier like the given name: letters, digits and single underscores, starting
/// with a letter. It may still be a target's reserved word.
std::string toIdentifier(std::string_view name);

}  // namespace gasmc
