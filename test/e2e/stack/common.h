// What the C stack kernels share. Each defines `compute`, whose result goes to results[id].
#pragma once

#include "gasm.h"

#define NOINLINE __attribute__((noinline))

enum { kItems = 128 };

GASM_EXPORT uint32_t results[kItems];

static uint32_t compute(uint32_t id);

static inline uint32_t stir(uint32_t hash, uint32_t value) {
  return (hash ^ value) * 0x9e3779b1u + (hash >> 15);
}

GASM_ENTRY void run(void) {
  uint32_t id = gasm_global_invocation_id_x();
  results[id] = compute(id);
}
