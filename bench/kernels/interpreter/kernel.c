// A register machine runs one program on many inputs. Jumps go forward, so any bits are a program.
#include "gasm.h"

enum { COUNT = 1 << 20, LENGTH = 128, REGISTERS = 8 };
enum { ADD, SUBTRACT, MULTIPLY, XOR, ADD_IMMEDIATE, ROTATE, MIX_HIGH, SKIP_IF_LESS };

GASM_EXPORT uint32_t program[LENGTH];
GASM_EXPORT uint32_t inputs[COUNT];
GASM_EXPORT uint32_t outputs[COUNT];

static uint32_t run(uint32_t input) {
  uint32_t registers[REGISTERS];
  for (uint32_t i = 0; i < REGISTERS; i++) registers[i] = input * (2 * i + 1);
  for (uint32_t pc = 0; pc < LENGTH; pc++) {
    uint32_t instruction = program[pc];
    uint32_t* target = &registers[instruction >> 3 & 7];
    uint32_t source = registers[instruction >> 6 & 7];
    uint32_t immediate = instruction >> 16;
    switch (instruction & 7) {
      case ADD: *target += source; break;
      case SUBTRACT: *target -= source; break;
      case MULTIPLY: *target *= source | 1; break;
      case XOR: *target ^= source; break;
      case ADD_IMMEDIATE: *target += immediate; break;
      case ROTATE: *target = *target << 5 | *target >> 27; break;
      case MIX_HIGH: *target ^= source >> (immediate & 31); break;
      case SKIP_IF_LESS:
        if (*target < source) pc += immediate & 3;
        break;
    }
  }
  uint32_t sum = 0;
  for (uint32_t i = 0; i < REGISTERS; i++) sum += registers[i];
  return sum;
}

GASM_ENTRY void interpret(void) {
  uint32_t i = gasm_global_invocation_id_x();
  if (i < COUNT) outputs[i] = run(inputs[i]);
}
