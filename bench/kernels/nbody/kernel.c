// The pull on each body from all the others in its cluster.
#include "gasm.h"

enum { COUNT = 1 << 19, CLUSTER = 1024 };
static const float SOFTENING = 0.01f;

typedef struct {
  float x, y, z, mass;
} Body;

GASM_EXPORT Body bodies[COUNT];
GASM_EXPORT Body accelerations[COUNT];

GASM_ENTRY void attract(void) {
  uint32_t i = gasm_global_invocation_id_x();
  if (i >= COUNT) return;
  const Body* cluster = &bodies[i / CLUSTER * CLUSTER];
  Body self = bodies[i];
  Body total = {0};
  for (int k = 0; k < CLUSTER; k++) {
    Body other = cluster[k];
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse = gasm_inverse_sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
    float pull = other.mass * inverse * inverse * inverse;
    total.x += dx * pull;
    total.y += dy * pull;
    total.z += dz * pull;
  }
  accelerations[i] = total;
}
