// A leaf function that allocates a fixed size in a loop, and so never tells the stack pointer.
#include "common.h"

NOINLINE static uint32_t compute(uint32_t id) {
  uint32_t* blocks[4];
  for (uint32_t block = 0; block <= id % 4; block++) {
    blocks[block] = __builtin_alloca(32);
    for (uint32_t n = 0; n < 8; n++) blocks[block][n] = id * (n + 3) + block;
  }
  return blocks[id % 4][id % 8] + blocks[0][id / 16 % 8];
}
