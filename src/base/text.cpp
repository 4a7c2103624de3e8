#include "base/text.h"

#include <fmt/core.h>

namespace gasmc {

std::string escapeText(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '*';
    if (plain) {
      escaped += c;
    } else {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return escaped;
}

}  // namespace gasmc
