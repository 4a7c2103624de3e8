#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gasmc::wat {

struct Nesting {
  uint32_t deepest = 0;  ///< Blocks and folded expressions together: how far a parser recurses.
  bool hasTokens = false;
  /// Where blocks, folded expressions or comments first nest deeper than kMaxNesting.
  std::optional<size_t> tooDeepAt;
};

/// Measures a text in one pass, without recursing. The text need not be well formed.
Nesting measureNesting(std::string_view text);

}  // namespace gasmc::wat
