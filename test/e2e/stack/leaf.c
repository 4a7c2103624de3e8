// The only frame is a leaf's, so at -O2 nothing in the module writes the stack pointer.
#include "common.h"

NOINLINE static uint32_t compute(uint32_t id) {
  uint32_t words[16];
  for (uint32_t n = 0; n < 16; n++) words[n] = id * n + 1;
  for (uint32_t n = 0; n < 16; n++) words[(id + n) % 16] += words[words[n] % 16];
  return words[id % 16];
}
