// The product of two square matrices, with one invocation for each element.
#include "gasm.h"

enum { SIDE = 1024 };

GASM_EXPORT float left[SIDE][SIDE];
GASM_EXPORT float right[SIDE][SIDE];
GASM_EXPORT float product[SIDE][SIDE];

GASM_ENTRY void matmul(void) {
  uint32_t column = gasm_global_invocation_id_x();
  uint32_t row = gasm_global_invocation_id_y();
  if (column >= SIDE || row >= SIDE) return;
  float sum = 0;
  for (int k = 0; k < SIDE; k++) sum += left[row][k] * right[k][column];
  product[row][column] = sum;
}
