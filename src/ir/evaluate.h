#pragma once

#include <array>
#include <cstdint>

#include "ir/function.h"

namespace gasmc::ir {

/// Computes one lane of an operation that has the trait kEvaluable, on the operands' bits. This is
/// the meaning of arithmetic, for constant folding and the interpreter alike.
uint64_t evaluate(Op op, uint32_t immediate, Type result, Type operand,
                  const std::array<uint64_t, 3>& bits);

}  // namespace gasmc::ir
