#include <fast_float/fast_float.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "gasmc/compile.h"

namespace gasmc {
namespace {

std::optional<uint64_t> parseInteger(std::string_view text, uint64_t all) {
  const bool isNegative = text.starts_with('-');
  if (isNegative) text.remove_prefix(1);
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  if (isHex) text.remove_prefix(2);
  uint64_t magnitude = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), magnitude, isHex ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size() ||
      magnitude > (isNegative ? all / 2 + 1 : all))
    return std::nullopt;
  return (isNegative ? 0 - magnitude : magnitude) & all;
}

template <typename Float, typename Bits>
std::optional<uint64_t> parseFloat(std::string_view text) {
  Float value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  const bool overflows = std::isinf(value) && text.find_first_of("iI") == std::string_view::npos;
  if (error != std::errc() || end != text.data() + text.size() || overflows) return std::nullopt;
  return std::bit_cast<Bits>(value);
}

}  // namespace

std::optional<uint64_t> parseValue(std::string_view text, ValueType type) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  switch (type) {
    case ValueType::I32: return parseInteger(text, UINT32_MAX);
    case ValueType::I64: return parseInteger(text, UINT64_MAX);
    case ValueType::F32: return parseFloat<float, uint32_t>(text);
    case ValueType::F64: return parseFloat<double, uint64_t>(text);
    case ValueType::V128: break;
  }
  return std::nullopt;
}

}  // namespace gasmc
