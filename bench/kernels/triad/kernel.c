// The triad of the STREAM benchmark.
#include "gasm.h"

enum { COUNT = 1 << 23 };

GASM_EXPORT float a[COUNT];
GASM_EXPORT float b[COUNT];
GASM_EXPORT float sum[COUNT];

GASM_ENTRY void triad(void) {
  uint32_t i = gasm_global_invocation_id_x();
  if (i < COUNT) sum[i] = a[i] + 3.0f * b[i];
}
