// Variable-length arrays and alloca, whose sizes differ between invocations.
#include "common.h"

NOINLINE static void fill(uint32_t* words, uint32_t count, uint32_t seed) {
  for (uint32_t n = 0; n < count; n++) words[n] = seed = stir(seed, n);
}

static uint32_t compute(uint32_t id) {
  uint32_t count = 1 + id % 13;
  uint32_t* kept = __builtin_alloca(count * sizeof *kept);
  fill(kept, count, id);
  uint32_t hash = id;
  // Unless each array is released at the end of its iteration, together they outgrow the stack.
  for (uint32_t round = 0; round < 300; round++) {
    uint32_t length = 1 + (hash & 31);
    uint32_t words[length];
    fill(words, length, hash);
    hash = stir(words[hash % length], kept[round % count]);
  }
  return hash;
}
