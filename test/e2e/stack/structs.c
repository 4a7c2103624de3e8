// Structs passed by value and returned through a hidden pointer.
#include "common.h"

typedef struct {
  uint8_t tag;
  uint64_t wide;
  uint32_t words[6];
} Record;

GASM_EXPORT Record records[kItems];

NOINLINE static Record make(uint32_t seed) {
  Record record = {(uint8_t)seed, seed * 0x100000001ull, {0}};
  record.words[seed % 6] = seed;
  return record;
}

NOINLINE static Record merge(Record a, Record b) {
  a.words[b.tag % 6] += b.words[a.tag % 6] + 1;
  a.wide ^= b.wide << 3;
  return a;
}

static uint32_t compute(uint32_t id) {
  Record first = make(id);
  Record merged = merge(merge(first, make(id * 7)), first);
  // Field by field: the padding holds whatever was on the stack.
  records[id].wide = merged.wide;
  __builtin_memcpy(records[id].words, merged.words, sizeof merged.words);
  return stir(first.words[id % 6], merged.tag);
}
