#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <random>

#include "ir/types.h"

namespace gasmc::testing {

/// How many cases a property test tries: `usual`, times the variable GASMC_SOAK if that is set.
inline uint32_t caseCount(uint32_t usual) {
  const char* factor = std::getenv("GASMC_SOAK");
  return factor == nullptr ? usual : usual * std::strtoul(factor, nullptr, 10);
}

/// Favours the numbers at which arithmetic changes its ways. It avoids the standard distributions,
/// whose results differ between libraries.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t below(uint64_t limit) { return static_cast<uint32_t>(engine_() % limit); }
  bool oneIn(uint32_t n) { return below(n) == 0; }
  /// From -distance to distance, modulo 2^32.
  uint32_t within(uint32_t distance) { return below(2 * distance + 1) - distance; }

  auto pick(const auto& items) { return std::data(items)[below(std::size(items))]; }
  template <typename T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  uint32_t word() { return static_cast<uint32_t>(integer(32)); }

  uint64_t bits(ir::Type type) {
    if (type == ir::Type::F32) return floatBits();
    return integer(ir::bitWidth(type)) & ir::allBits(type);
  }

 private:
  uint64_t integer(uint32_t width) {
    const uint64_t power = uint64_t{1} << below(width);
    const uint64_t nudge = uint64_t{below(5)} - 2;
    switch (below(9)) {
      case 0: return nudge;
      case 1: return below(40);
      case 2: return (uint64_t{1} << (width - 1)) + nudge;
      case 3: return power;
      case 4: return power - 1;
      case 5: return nudge - power;
      case 6: return below(1 << 26) * power + nudge;
      case 7: return engine_() & (power - 1);
      default: return engine_();
    }
  }

  uint32_t floatBits() {
    const uint32_t sign = below(2) << 31;
    const uint32_t exponent =
        oneIn(3) ? 120 + below(75) : pick({0U, 126U, 127U, 150U, 158U, 159U, 190U, 191U, 255U});
    const uint32_t fraction = oneIn(2) ? within(1) : below(1 << 23);
    return sign ^ ((exponent << 23) + fraction);
  }

  std::mt19937_64 engine_;
};

}  // namespace gasmc::testing
