// Sphere-traces a ring and three balls on a chequered floor, with soft shadows and one reflection.
// Each invocation draws one pixel.
#include "gasm.h"

#ifndef WIDTH
#define WIDTH 480
#define HEIGHT 270
#endif

GASM_EXPORT uint32_t pixels[HEIGHT][WIDTH];

typedef struct {
  float x, y, z;
} Vec;

static const float kHorizon = 40;
static const Vec kSun = {-0.6f, 0.64f, 0.48f};

static Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec mul(Vec a, Vec b) { return (Vec){a.x * b.x, a.y * b.y, a.z * b.z}; }
static Vec scale(Vec a, float k) { return (Vec){a.x * k, a.y * k, a.z * k}; }
static float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static float length(Vec a) { return gasm_sqrt(dot(a, a)); }
static Vec normalize(Vec a) { return scale(a, gasm_inverse_sqrt(dot(a, a))); }
static Vec mix(Vec a, Vec b, float t) { return add(scale(a, 1 - t), scale(b, t)); }
static Vec along(Vec origin, Vec direction, float t) { return add(origin, scale(direction, t)); }

static float smoothMin(float a, float b, float radius) {
  float overlap = gasm_max(radius - gasm_abs(a - b), 0) / radius;
  return gasm_min(a, b) - overlap * overlap * radius / 4;
}

static float ball(Vec p, Vec centre, float radius) { return length(sub(p, centre)) - radius; }

static float ring(Vec p) {
  Vec turned = {0.87f * p.x + 0.5f * p.z, p.y - 1.2f, 0.87f * p.z - 0.5f * p.x};
  float fromCircle = length((Vec){turned.x, turned.y, 0}) - 0.92f;
  return length((Vec){fromCircle, turned.z, 0}) - 0.28f;
}

static float distanceToShapes(Vec p) {
  float fused = smoothMin(ring(p), ball(p, (Vec){1.25f, 0.55f, 0.9f}, 0.55f), 0.45f);
  float left = ball(p, (Vec){-2.1f, 0.7f, 0.3f}, 0.7f);
  float right = ball(p, (Vec){2.7f, 0.4f, -0.3f}, 0.4f);
  return gasm_min(fused, gasm_min(left, right));
}

static Vec normalOfShapes(Vec p) {
  const float h = 0.002f;
  Vec slope = {distanceToShapes((Vec){p.x + h, p.y, p.z}),
               distanceToShapes((Vec){p.x, p.y + h, p.z}),
               distanceToShapes((Vec){p.x, p.y, p.z + h})};
  float here = distanceToShapes(p);
  return normalize(sub(slope, (Vec){here, here, here}));
}

/// How far a ray goes before it meets a shape, or `limit` if it meets none sooner.
static float march(Vec origin, Vec direction, float limit) {
  float t = 0.02f;
  for (int step = 0; step < 96 && t < limit; step++) {
    float clearance = distanceToShapes(along(origin, direction, t));
    if (clearance < 0.001f) return t;
    t += clearance;
  }
  return limit;
}

/// The nearer a ray to the sun passes to a shape, the deeper the shadow.
static float sunlight(Vec p) {
  float light = 1;
  for (float t = 0.05f; t < 6 && light > 0.01f;) {
    float clearance = distanceToShapes(along(p, kSun, t));
    light = gasm_min(light, 8 * clearance / t);
    t += gasm_max(clearance, 0.04f);
  }
  return gasm_smoothstep(0.01f, 1, light);
}

static Vec sky(Vec direction) {
  float height = gasm_saturate(direction.y * 2.5f);
  float glare = gasm_pow(gasm_max(dot(direction, kSun), 0.001f), 60);
  Vec gradient = mix((Vec){1, 0.66f, 0.45f}, (Vec){0.08f, 0.22f, 0.6f}, gasm_sqrt(height));
  return along(gradient, (Vec){9, 8, 6}, glare);
}

static Vec floorColour(Vec p, float distance) {
  // The squares blur with distance, or they would flicker.
  float wave = gasm_sin(p.x * 3.1416f) * gasm_sin(p.z * 3.1416f);
  float blur = 0.0008f * distance * distance + 0.01f;
  return mix((Vec){0.05f, 0.06f, 0.08f}, (Vec){0.5f, 0.5f, 0.5f},
             gasm_smoothstep(-blur, blur, wave));
}

static Vec shapeColour(Vec p) {
  float phase = 0.9f * p.x + 0.5f * p.y;
  return (Vec){0.5f + 0.48f * gasm_cos(phase - 0.6f), 0.35f + 0.3f * gasm_cos(phase - 2.6f),
               0.4f + 0.39f * gasm_cos(phase + 2.2f)};
}

static Vec lightAt(Vec p, Vec normal) {
  float direct = gasm_saturate(dot(normal, kSun)) * sunlight(p);
  float openness = gasm_saturate(0.3f + 1.8f * distanceToShapes(along(p, normal, 0.4f)));
  return along(scale((Vec){0.2f, 0.24f, 0.36f}, openness), (Vec){1.5f, 1.25f, 1}, direct);
}

static Vec trace(Vec origin, Vec direction) {
  Vec colour = {0, 0, 0};
  float share = 1;
  for (int bounce = 0; bounce < 2; bounce++) {
    float toFloor = direction.y < 0 ? gasm_min(-origin.y / direction.y, kHorizon) : kHorizon;
    float t = march(origin, direction, toFloor);
    if (t >= kHorizon) break;

    Vec p = along(origin, direction, t);
    int onFloor = t >= toFloor;
    Vec normal = onFloor ? (Vec){0, 1, 0} : normalOfShapes(p);
    Vec surface = mul(onFloor ? floorColour(p, t) : shapeColour(p), lightAt(p, normal));
    float haze = gasm_smoothstep(6, kHorizon, t);
    float grazing = gasm_saturate(1 + dot(direction, normal));
    float mirror = (0.1f + 0.45f * grazing * grazing * grazing) * (1 - haze);

    colour = along(colour, mix(surface, sky(direction), haze), share * (1 - mirror));
    share *= mirror;
    origin = along(p, normal, 0.01f);
    direction = along(direction, normal, -2 * dot(direction, normal));
  }
  return along(colour, sky(direction), share);
}

static uint32_t toByte(float light) {
  return (uint32_t)(255 * gasm_sqrt(gasm_saturate(1 - gasm_exp(-1.3f * light))) + 0.5f);
}

GASM_ENTRY void draw(void) {
  uint32_t x = gasm_global_invocation_id_x();
  uint32_t y = gasm_global_invocation_id_y();
  if (x >= WIDTH || y >= HEIGHT) return;

  float right = (x + 0.5f - WIDTH / 2) / HEIGHT;
  float up = (HEIGHT / 2 - 0.5f - y) / HEIGHT;
  Vec colour = trace((Vec){0.15f, 1.7f, 6}, normalize((Vec){right, up - 0.19f, -1.35f}));
  pixels[y][x] = toByte(colour.x) | toByte(colour.y) << 8 | toByte(colour.z) << 16 | 0xff000000;
}
