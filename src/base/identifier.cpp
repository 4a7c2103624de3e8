#include "base/identifier.h"

namespace gasmc {

std::string toIdentifier(std::string_view name) {
  constexpr size_t kLongest = 48;
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  std::string identifier;
  for (const char c : name) {
    if (identifier.size() >= kLongest) break;
    if (isDigit(c) && identifier.empty()) identifier += 'n';
    if (isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
      identifier += c;
    } else if (!identifier.empty() && identifier.back() != '_') {
      identifier += '_';
    }
  }
  if (identifier.ends_with('_')) identifier.pop_back();
  return identifier.empty() ? "unnamed" : identifier;
}

}  // namespace gasmc
