// Turns RGBA pixels into one byte of luma each, four pixels to an invocation.
#include "gasm.h"

enum { PIXELS = 1 << 24, BATCH = 4 };

typedef struct {
  uint8_t red, green, blue, alpha;
} Color;

GASM_EXPORT Color colors[PIXELS];
GASM_EXPORT uint8_t grays[PIXELS];

GASM_ENTRY void grayscale(void) {
  uint32_t batch = gasm_global_invocation_id_x();
  if (batch >= PIXELS / BATCH) return;
  for (uint32_t k = 0; k < BATCH; k++) {
    Color color = colors[batch * BATCH + k];
    grays[batch * BATCH + k] = (77 * color.red + 150 * color.green + 29 * color.blue) >> 8;
  }
}
