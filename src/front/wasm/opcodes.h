#pragma once

#include <cstdint>
#include <string_view>

#include "front/wasm/module_info.h"
#include "ir/ops.h"

namespace gasmc::wasm {

enum class Immediate : uint8_t { None, Memory, Atomic, MemoryLane, Lane, Shuffle };

/// How an instruction is made of its IR operation.
enum class Form : uint8_t {
  Unsupported,
  Plain,
  Swapped,
  Negated,
  IsZero,
  Divide,
  Shift,
  Rotate,
  Convert,
  Truncate,
  Widen,
  SignExtend,
  Load,
  LoadSigned,
  Store,
};

/// An instruction whose type is fixed.
struct Opcode {
  std::string_view name;
  uint8_t operandCount = 0;
  std::array<ValType, 3> operands{};
  ValType result = ValType::Unknown;
  Immediate immediate = Immediate::None;
  uint8_t size = 0;
  Form form = Form::Unsupported;
  ir::Op op = ir::Op::Nop;
};

/// Null if the instruction is unknown or has no fixed type. The prefix is 0 for none.
const Opcode* findOpcode(uint8_t prefix, uint32_t code);

}  // namespace gasmc::wasm
