// Local arrays of every element size, indexed at run time, initialised and copied in bulk.
#include "common.h"

static uint32_t compute(uint32_t id) {
  uint8_t bytes[37] = {0};
  int16_t halves[11] = {3, -1, 4, -1, 5, -9, 2, -6, 5, -3, 5};
  uint64_t wide[3][4] = {{id}};
  float floats[5] = {0};
  uint32_t hash = id;
  for (uint32_t step = 0; step < 20 + id % 7; step++) {
    hash = stir(hash, step);
    bytes[hash % 37] += (uint8_t)hash;
    halves[hash % 11] -= bytes[step];
    wide[hash % 3][step % 4] += (uint64_t)halves[step % 11] << 20;
    floats[hash % 5] += 1;
  }
  uint32_t unaligned;
  __builtin_memcpy(&unaligned, bytes + id % 33, sizeof unaligned);
  __builtin_memmove(bytes + 1, bytes, id % 36);
  hash = stir(stir(hash, unaligned), bytes[id % 37] + (uint32_t)floats[id % 5]);
  return stir(hash, (uint32_t)(wide[id % 3][id % 4] >> 16));
}
