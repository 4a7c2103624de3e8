#include "front/wasm/reader.h"

#include <fmt/core.h>

#include <utf8/core.h>

namespace gasmc::wasm {

void Reader::fail(std::string code, std::string message, std::string advice) {
  if (ok()) {
    Diagnostic& error = diagnostics_.error(std::move(code), std::move(message), std::move(advice));
    error.offset = place_ != 0 ? place_ : offset();
    error.functionName = functionName_;
  }
  at_ = end_;
}

void Reader::malformed(const std::string& message) {
  fail("malformed-wasm", message, "The file is cut short or damaged; build or copy it again.");
}

void Reader::invalid(const std::string& message) {
  fail("invalid-wasm", message, "No Wasm engine would accept this module; fix or rebuild it.");
}

void Reader::unsupported(const std::string& message, std::string advice) {
  fail("unsupported-feature", message, std::move(advice));
}

void Reader::beyondLimit(const std::string& message) {
  fail("limit-exceeded", message, "Split the code into smaller functions.");
}

uint8_t Reader::cutShort() {
  malformed("unexpected end of the data");
  return 0;
}

uint64_t Reader::leb(uint32_t bits, bool isSigned) {
  uint64_t value = 0;
  for (uint32_t shift = 0;; shift += 7) {
    const uint8_t next = byte();
    value |= uint64_t{next & 0x7fU} << shift;
    if (shift + 7 >= bits) {
      // The last byte's spare bits must be zeros, or copies of the sign.
      const uint32_t spare = next >> (bits - shift - (isSigned ? 1 : 0));
      if (spare != 0 && (!isSigned || spare != 0x7fU >> (bits - shift - 1))) {
        malformed("an integer is too large for its type");
        return 0;
      }
    }
    if (next < 0x80) {
      const bool extends = isSigned && (next & 0x40) != 0 && shift + 7 < 64;
      return extends ? value | ~uint64_t{0} << (shift + 7) : value;
    }
  }
}

Bytes Reader::bytes(size_t count) {
  if (count > remaining()) {
    malformed(fmt::format("unexpected end of the data: {} bytes are declared, but {} are left",
                          count, remaining()));
    return {};
  }
  at_ += count;
  return {at_ - count, count};
}

uint64_t Reader::littleEndian(size_t count) {
  uint64_t value = 0;
  for (size_t i = 0; i < count; ++i) value |= uint64_t{byte()} << (8 * i);
  return value;
}

std::string_view Reader::name() {
  const Bytes text = bytes(u32());
  if (!utf8::is_valid(text.begin(), text.end())) malformed("a name is not valid UTF-8");
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

uint32_t Reader::count(std::string_view items) {
  const uint32_t declared = u32();
  if (declared <= remaining()) return declared;
  malformed(fmt::format("the count of {} is {}, but only {} bytes are left", items, declared,
                        remaining()));
  return 0;
}

}  // namespace gasmc::wasm
