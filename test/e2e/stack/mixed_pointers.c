// One parameter, and one variable, that point now to the stack and now to shared memory.
#include "common.h"

enum { kBytes = 22 };

GASM_EXPORT uint8_t rows[kItems][kBytes];

NOINLINE static void scramble(uint8_t* to, const uint8_t* from, uint32_t seed) {
  for (uint32_t n = 0; n < kBytes; n++)
    to[n] = (uint8_t)(stir(seed, from[(n + seed) % kBytes]) >> 9);
}

NOINLINE static void copy(uint8_t* to, const uint8_t* from, uint32_t count) {
  __builtin_memmove(to, from, count);
}

NOINLINE static void bump(uint32_t* word) { *word = *word * 3 + 1; }

static uint32_t compute(uint32_t id) {
  uint8_t local[kBytes] = {1, 2, 3};
  scramble(rows[id], local, id);
  scramble(local, rows[id], id + 1);
  copy(rows[id] + 1, local, id % kBytes);
  copy(local + 2, rows[id], id % 9);

  uint8_t* either = id % 3 ? local : rows[id];
  either[id % kBytes] ^= 0x55;

  uint32_t word = local[id % kBytes];
  bump(&word);
  bump(&results[id]);
  return stir(word, results[id]);
}
