// Frames aligned to more than the stack's 16 bytes, which round the stack pointer down.
#include "common.h"

/// Counts a misaligned address into the result.
NOINLINE static uint32_t fill(uint32_t* words, uint32_t alignment, uint32_t seed) {
  for (uint32_t n = 0; n < 8; n++) words[n] = stir(seed, n);
  return (uintptr_t)words & (alignment - 1);
}

NOINLINE static uint32_t inner(uint32_t seed) {
  _Alignas(256) uint32_t words[8];
  uint32_t misalignment = fill(words, 256, seed);
  return words[seed % 8] + misalignment;
}

static uint32_t compute(uint32_t id) {
  _Alignas(64) uint32_t words[8];
  uint32_t misalignment = fill(words, 64, id);
  uint32_t fromInner = inner(words[id % 8]);
  return stir(fromInner + misalignment, words[fromInner % 8]);
}
