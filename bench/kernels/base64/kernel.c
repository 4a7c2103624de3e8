// Base64 encoding. Each invocation turns three bytes into four characters.
#include "gasm.h"

enum { GROUPS = 1 << 23 };

GASM_EXPORT uint8_t bytes[3 * GROUPS];
GASM_EXPORT char text[4 * GROUPS];

static char digit(uint32_t value) {
  if (value < 26) return 'A' + value;
  if (value < 52) return 'a' + value - 26;
  if (value < 62) return '0' + value - 52;
  return value == 62 ? '+' : '/';
}

GASM_ENTRY void encode(void) {
  uint32_t group = gasm_global_invocation_id_x();
  if (group >= GROUPS) return;
  const uint8_t* in = &bytes[3 * group];
  uint32_t bits = in[0] << 16 | in[1] << 8 | in[2];
  for (int k = 0; k < 4; k++) text[4 * group + k] = digit(bits >> (18 - 6 * k) & 63);
}
