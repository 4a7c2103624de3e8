// A finite impulse response filter that learns its buffers and their sizes at run time.
#include "gasm.h"

GASM_ENTRY void fir(const float* signal, const float* taps, float* filtered, uint32_t count,
                    uint32_t tap_count) {
  uint32_t i = gasm_global_invocation_id_x();
  if (i >= count) return;
  float sum = 0;
  for (uint32_t k = 0; k < tap_count; k++) sum += signal[i + k] * taps[k];
  filtered[i] = sum;
}
