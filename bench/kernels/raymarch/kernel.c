// Marches rays to rows of spheres above rolling ground. However many rows of pixels are started,
// they span the whole view.
#include "gasm.h"

enum { WIDTH = 2048, MAX_HEIGHT = 1024, WORKGROUP_HEIGHT = 8, MAX_STEPS = 64 };
static const float FAR = 20.0f;
static const float EPSILON = 0.002f;

GASM_EXPORT float shades[MAX_HEIGHT][WIDTH];

typedef struct {
  float x, y, z;
} Vector;

static float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static Vector along(Vector from, Vector direction, float distance) {
  return (Vector){from.x + direction.x * distance, from.y + direction.y * distance,
                  from.z + direction.z * distance};
}

static Vector normalize(Vector v) {
  float scale = gasm_inverse_sqrt(dot(v, v));
  return (Vector){v.x * scale, v.y * scale, v.z * scale};
}

static float scene(Vector p) {
  Vector cell = {2 * gasm_fract(0.5f * p.x) - 1, p.y, 2 * gasm_fract(0.5f * p.z) - 1};
  float sphere = gasm_sqrt(dot(cell, cell)) - 0.5f;
  float ground = p.y + 0.7f + 0.1f * gasm_sin(2 * p.x) * gasm_cos(2 * p.z);
  return gasm_min(sphere, ground);
}

static Vector normal_at(Vector p) {
  float here = scene(p);
  return normalize((Vector){scene((Vector){p.x + 0.01f, p.y, p.z}) - here,
                            scene((Vector){p.x, p.y + 0.01f, p.z}) - here,
                            scene((Vector){p.x, p.y, p.z + 0.01f}) - here});
}

static float shade(Vector eye, Vector ray) {
  float travelled = 0;
  for (int step = 0; step < MAX_STEPS; step++) {
    float distance = scene(along(eye, ray, travelled));
    if (distance < EPSILON) break;
    travelled += distance;
    if (travelled > FAR) return 1;
  }
  Vector normal = normal_at(along(eye, ray, travelled));
  float diffuse = gasm_max(dot(normal, (Vector){0.48f, 0.8f, -0.36f}), 0);
  return gasm_mix(1, 0.1f + 0.9f * diffuse, gasm_exp(-0.08f * travelled));
}

GASM_ENTRY void render(void) {
  uint32_t column = gasm_global_invocation_id_x();
  uint32_t row = gasm_global_invocation_id_y();
  if (column >= WIDTH || row >= MAX_HEIGHT) return;
  float u = (float)column / WIDTH;
  float v = (float)row / (float)(gasm_num_workgroups_y() * WORKGROUP_HEIGHT);
  shades[row][column] = shade((Vector){0.3f, 1.5f, 0}, normalize((Vector){2 * u - 1, 0.2f - v, 1}));
}
