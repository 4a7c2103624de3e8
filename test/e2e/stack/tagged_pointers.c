// Pointers that carry a tag in their low bits, and are rounded down to lose it.
#include "common.h"

static uint32_t compute(uint32_t id) {
  _Alignas(16) uint32_t words[4] = {id + 1, id + 2, id + 3, id + 4};
  uintptr_t added = (uintptr_t)words + (id & 3);
  uintptr_t merged = (uintptr_t)words | (id >> 2 & 3);
  return stir(((uint32_t*)(added & ~3))[added & 3], ((uint32_t*)(merged >> 2 << 2))[merged & 3]);
}
