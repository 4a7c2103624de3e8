#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "ir/ops.h"

namespace gasmc::ir {

/// What is known of an i32 or a bool: some bits, and a range. The range is an arc of the circle of
/// 32-bit numbers, so one form serves signed and unsigned code and survives wrap-around.
struct Facts {
  static constexpr uint32_t kSignBit = 0x8000'0000;

  uint32_t zeros = 0;
  uint32_t ones = 0;
  uint32_t start = 0;
  uint32_t span = ~0U;  ///< value - start <= span.

  static constexpr Facts exactly(uint32_t value) { return {~value, value, value, 0}; }
  static constexpr Facts anyBool() { return {~1U, 0, 0, 1}; }
  /// From `first` upwards to `last`, wrapping if need be.
  static Facts between(uint32_t first, uint32_t last) {
    return Facts{0, 0, first, last - first}.tightened();
  }
  static Facts multipleOfPowerOfTwo(uint32_t exponent) {
    return Facts{.zeros = lowMask(exponent)}.tightened();
  }
  static constexpr uint32_t lowMask(uint32_t bits) { return bits >= 32 ? ~0U : (1U << bits) - 1; }

  bool isUnknown() const { return span == ~0U && (zeros | ones) == 0; }
  bool isConstant() const { return span == 0; }
  bool contains(uint32_t value) const {
    return value - start <= span && (value & zeros) == 0 && (~value & ones) == 0;
  }
  bool wrapsUnsigned() const { return start + span < start; }
  bool wrapsSigned() const { return start + kSignBit + span < start + kSignBit; }
  uint32_t minU() const { return wrapsUnsigned() ? 0 : start; }
  uint32_t maxU() const { return wrapsUnsigned() ? ~0U : start + span; }
  int32_t minS() const { return static_cast<int32_t>(wrapsSigned() ? kSignBit : start); }
  int32_t maxS() const { return static_cast<int32_t>(wrapsSigned() ? kSignBit - 1 : start + span); }
  bool isNonNegative() const { return (zeros & kSignBit) != 0; }
  uint32_t trailingZeros() const { return std::countr_one(zeros); }
  bool knowsBits(uint32_t mask) const { return ((zeros | ones) & mask) == mask; }

  /// Lets the bits narrow the range, and the range fix more bits.
  Facts tightened() const;

  bool operator==(const Facts&) const = default;
};

/// What holds of a value of which both hold. If they contradict, the code is dead and either does.
Facts intersect(const Facts& a, const Facts& b);
/// What holds of a value of which one or the other holds.
Facts unite(const Facts& a, const Facts& b);
/// The result of an operation on i32 or bool operands; pass anything for those that it lacks.
Facts transfer(Op op, const Facts& a, const Facts& b);

}  // namespace gasmc::ir
