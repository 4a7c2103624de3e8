#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/diagnostics.h"

namespace gasmc::wasm {

using Bytes = std::span<const uint8_t>;

/// Reads the primitives of the binary format. After the first error it stays at the end and returns
/// zeros, so that callers need to look only where they would otherwise index or loop.
class Reader {
 public:
  /// `part` lies inside `file`, from whose start offsets are counted.
  Reader(Bytes file, Bytes part, Diagnostics& diagnostics)
      : file_(file.data()),
        at_(part.data()),
        end_(part.data() + part.size()),
        diagnostics_(diagnostics) {}

  bool ok() const { return !diagnostics_.failed(); }
  bool atEnd() const { return at_ == end_; }
  size_t remaining() const { return end_ - at_; }
  uint32_t offset() const { return static_cast<uint32_t>(at_ - file_); }
  /// Makes errors point here, not at the byte that is read when they show.
  void markPlace() { place_ = offset(); }
  void setFunctionName(std::string_view name) { functionName_ = name; }

  uint8_t peek() const { return atEnd() ? 0 : *at_; }
  uint8_t byte() { return atEnd() ? cutShort() : *at_++; }
  uint32_t u32() {
    return !atEnd() && *at_ < 0x80 ? *at_++ : static_cast<uint32_t>(leb(32, false));
  }
  int64_t signedLeb(uint32_t bits) { return static_cast<int64_t>(leb(bits, true)); }
  uint64_t littleEndian(size_t count);
  Bytes bytes(size_t count);
  std::string_view name();
  /// The length of a list. Every item takes a byte at least, so a huge count fails here.
  uint32_t count(std::string_view items);

  void malformed(const std::string& message);
  void invalid(const std::string& message);
  void unsupported(const std::string& message, std::string advice);
  void beyondLimit(const std::string& message);
  void fail(std::string code, std::string message, std::string advice);

 private:
  uint8_t cutShort();
  uint64_t leb(uint32_t bits, bool isSigned);

  const uint8_t* file_;
  const uint8_t* at_;
  const uint8_t* end_;
  Diagnostics& diagnostics_;
  uint32_t place_ = 0;
  std::string_view functionName_;
};

}  // namespace gasmc::wasm
