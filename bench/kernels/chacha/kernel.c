// The ChaCha20 key stream, one block to an invocation.
#include "gasm.h"

enum { BLOCKS = 1 << 20, WORDS = 16, COUNTER = 12 };

/// Its first WORDS are the initial state.
GASM_EXPORT uint32_t key[64];
GASM_EXPORT uint32_t stream[BLOCKS][WORDS];

static uint32_t rotate(uint32_t x, int count) { return x << count | x >> (32 - count); }

static void quarter_round(uint32_t* x, int a, int b, int c, int d) {
  x[a] += x[b];
  x[d] = rotate(x[d] ^ x[a], 16);
  x[c] += x[d];
  x[b] = rotate(x[b] ^ x[c], 12);
  x[a] += x[b];
  x[d] = rotate(x[d] ^ x[a], 8);
  x[c] += x[d];
  x[b] = rotate(x[b] ^ x[c], 7);
}

GASM_ENTRY void chacha(void) {
  uint32_t block = gasm_global_invocation_id_x();
  if (block >= BLOCKS) return;
  uint32_t start[WORDS];
  uint32_t x[WORDS];
  for (int i = 0; i < WORDS; i++) x[i] = start[i] = i == COUNTER ? block : key[i];
  for (int round = 0; round < 10; round++) {
    quarter_round(x, 0, 4, 8, 12);
    quarter_round(x, 1, 5, 9, 13);
    quarter_round(x, 2, 6, 10, 14);
    quarter_round(x, 3, 7, 11, 15);
    quarter_round(x, 0, 5, 10, 15);
    quarter_round(x, 1, 6, 11, 12);
    quarter_round(x, 2, 7, 8, 13);
    quarter_round(x, 3, 4, 9, 14);
  }
  for (int i = 0; i < WORDS; i++) stream[block][i] = x[i] + start[i];
}
