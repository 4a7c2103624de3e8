#pragma once

#include <string>
#include <string_view>

#include "base/diagnostics.h"

namespace gasmc::ir {

/// Splits IR text into words (names with their sigils, and numbers) and single marks. After the
/// first error it stays at the end of the text, so that a parser's loops need no checks of their
/// own.
class Lexer {
 public:
  Lexer(std::string_view text, Diagnostics& diagnostics) : text_(text), diagnostics_(diagnostics) {
    next();
  }

  std::string_view peek() const { return token_; }
  bool atEnd() const { return token_.empty(); }
  bool failed() const { return failed_; }
  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  /// A decimal or hexadecimal integer, perhaps negative, as its 64 bits.
  uint64_t integer(std::string_view word);
  uint32_t number() { return static_cast<uint32_t>(integer(next())); }
  /// Reports at the token that was taken last.
  void fail(const std::string& message);

 private:
  std::string_view scan(size_t position) const;

  std::string_view text_;
  Diagnostics& diagnostics_;
  std::string_view token_ = text_.substr(0, 0);
  size_t lastPosition_ = 0;
  bool failed_ = false;
};

}  // namespace gasmc::ir
