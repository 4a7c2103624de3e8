// A 3x3 median filter on an 8-bit grey image. Each invocation sorts a window in a local array and
// writes one byte, so four neighbours share every word of the output.
#include "gasm.h"

enum { kSide = 128, kWindow = 9 };

GASM_EXPORT uint8_t source[kSide][kSide];
GASM_EXPORT uint8_t filtered[kSide][kSide];

static uint8_t sampleClamped(int32_t x, int32_t y) {
  return source[gasm_clamp_i32(y, 0, kSide - 1)][gasm_clamp_i32(x, 0, kSide - 1)];
}

static void insertSorted(uint8_t* sorted, int count, uint8_t value) {
  for (; count > 0 && sorted[count - 1] > value; count--) sorted[count] = sorted[count - 1];
  sorted[count] = value;
}

GASM_ENTRY void median(void) {
  uint32_t x = gasm_global_invocation_id_x();
  uint32_t y = gasm_global_invocation_id_y();
  if (x >= kSide || y >= kSide) return;

  uint8_t window[kWindow];
  for (int n = 0; n < kWindow; n++) {
    insertSorted(window, n, sampleClamped(x + n % 3 - 1, y + n / 3 - 1));
  }
  filtered[y][x] = window[kWindow / 2];
}
