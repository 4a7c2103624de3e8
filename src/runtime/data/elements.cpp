#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "gasmc/data.h"

namespace gasmc {
namespace {

struct ElementRow {
  std::string_view name;
  size_t bytes;
};

constexpr std::array<ElementRow, 10> kElements{{{"i8", 1},
                                                {"u8", 1},
                                                {"i16", 2},
                                                {"u16", 2},
                                                {"i32", 4},
                                                {"u32", 4},
                                                {"i64", 8},
                                                {"u64", 8},
                                                {"f32", 4},
                                                {"f64", 8}}};

}  // namespace

std::optional<ElementType> parseElementType(std::string_view name) {
  const auto* row = std::ranges::find(kElements, name, &ElementRow::name);
  if (row == kElements.end()) return std::nullopt;
  return static_cast<ElementType>(row - kElements.begin());
}

std::string_view elementName(ElementType type) { return kElements[static_cast<size_t>(type)].name; }

size_t elementBytes(ElementType type) { return kElements[static_cast<size_t>(type)].bytes; }

ElementType elementTypeOf(ValueType type) {
  switch (type) {
    case ValueType::I32: return ElementType::I32;
    case ValueType::F32: return ElementType::F32;
    case ValueType::F64: return ElementType::F64;
    default: return ElementType::I64;
  }
}

std::string formatElement(ElementType type, uint64_t bits) {
  if (type == ElementType::F64) return fmt::to_string(std::bit_cast<double>(bits));
  if (type == ElementType::F32) {
    return fmt::to_string(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  const size_t unusedBits = 64 - 8 * elementBytes(type);
  bits <<= unusedBits;
  return elementName(type).starts_with('i')
             ? fmt::to_string(static_cast<int64_t>(bits) >> unusedBits)
             : fmt::to_string(bits >> unusedBits);
}

uint64_t ArrayShape::bytes() const {
  uint64_t total = elementBytes(type);
  for (const uint64_t dimension : dimensions) {
    if (__builtin_mul_overflow(total, dimension, &total)) total = UINT64_MAX;
  }
  return total;
}

}  // namespace gasmc
