// A frame of 20 KB, more than the 8 KiB of private memory that WGSL promises.
#include "common.h"

enum { kWords = 5000 };

static uint32_t compute(uint32_t id) {
  uint32_t words[kWords];
  uint32_t hash = id;
  for (uint32_t n = 0; n < kWords; n++) words[n] = hash = stir(hash, n);
  for (uint32_t n = 0; n < 50; n++) hash = stir(hash, words[hash % kWords]);
  return hash;
}
