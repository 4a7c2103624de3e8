#pragma once

#include <vector>

#include "analysis/jumps.h"

namespace gasmc::analysis {

/// An i32 loop parameter that every iteration raises by the same amount.
struct Induction {
  ir::Value param;
  ir::Value initial;
  ir::Value step;  ///< Made before the loop.
};

/// A test that each iteration must pass before the next can start: `param + offset` has not yet
/// reached `limit`, moving in the direction of the step.
struct LoopTest {
  enum class Kind : uint8_t { NotEqual, Before, UpTo };

  Induction counter;  ///< Its step is a constant.
  uint32_t offset = 0;
  ir::Value limit;  ///< Made before the loop.
  Kind kind = Kind::NotEqual;
  bool isSigned = false;
  bool descends = false;
  uint32_t stride = 1;   ///< The step's magnitude.
  ir::Value passedFrom;  ///< The loop's code from here on runs only after the test has passed.

  /// XOR with this maps the test's order and direction to that of rising unsigned numbers.
  uint32_t orderMask() const { return (isSigned ? ir::Facts::kSignBit : 0) ^ (descends ? ~0U : 0); }
};

struct LoopShape {
  std::vector<Induction> inductions;
  std::vector<LoopTest> tests;
};

LoopShape describeLoop(const ir::Body& body, const Jumps& jumps, ir::Value loop);

}  // namespace gasmc::analysis
