// Variable arguments, which the caller lays out in its frame.
#include <stdarg.h>

#include "common.h"

NOINLINE static uint32_t hashList(uint32_t count, va_list values) {
  uint32_t hash = 0;
  for (uint32_t n = 0; n < count; n++) {
    hash = stir(hash, n % 2 ? (uint32_t)(va_arg(values, uint64_t) >> 8) : va_arg(values, uint32_t));
  }
  return hash;
}

NOINLINE static uint32_t hashAll(uint32_t count, ...) {
  va_list values;
  va_start(values, count);
  uint32_t hash = hashList(count, values);
  va_end(values);
  return hash;
}

static uint32_t compute(uint32_t id) {
  uint64_t wide = id * 0x123456789ull;
  return hashAll(id % 6, id, wide, hashAll(2, id + 1, ~wide), wide * 3, 5u);
}
