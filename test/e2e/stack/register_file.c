// The cases of a switch that all work on one word of a local array.
#include "common.h"

static uint32_t compute(uint32_t id) {
  uint32_t registers[8];
  for (uint32_t n = 0; n < 8; n++) registers[n] = stir(id, n);
  for (uint32_t step = 0; step < 24; step++) {
    uint32_t instruction = stir(step, id) >> 8;
    uint32_t* target = &registers[instruction >> 3 & 7];
    uint32_t source = registers[instruction >> 6 & 7];
    switch (instruction & 7) {
      case 0: *target += source; break;
      case 1: *target -= source; break;
      case 2: *target *= source | 1; break;
      case 3: *target ^= source >> 3; break;
      case 4:
        if (*target < source) step++;
        break;
      case 5: *target = *target << 5 | *target >> 27; break;
      default: break;
    }
  }
  uint32_t hash = 0;
  for (uint32_t n = 0; n < 8; n++) hash = stir(hash, registers[n]);
  return hash;
}
