const WIDTH = 2048u;
const MAX_HEIGHT = 1024u;
const MAX_STEPS = 64;
const FAR = 20.0;
const EPSILON = 0.002;

struct Data {
  shades: array<f32, WIDTH * MAX_HEIGHT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn scene(p: vec3f) -> f32 {
  let cell = 2.0 * fract(0.5 * p.xz) - 1.0;
  let sphere = length(vec3(cell.x, p.y, cell.y)) - 0.5;
  let ground = p.y + 0.7 + 0.1 * sin(2.0 * p.x) * cos(2.0 * p.z);
  return min(sphere, ground);
}

fn normal_at(p: vec3f) -> vec3f {
  let e = vec2(0.01, 0.0);
  return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

fn shade(eye: vec3f, ray: vec3f) -> f32 {
  var travelled = 0.0;
  for (var i = 0; i < MAX_STEPS; i++) {
    let gap = scene(eye + ray * travelled);
    if gap < EPSILON {
      break;
    }
    travelled += gap;
    if travelled > FAR {
      return 1.0;
    }
  }
  let diffuse = max(dot(normal_at(eye + ray * travelled), vec3(0.48, 0.8, -0.36)), 0.0);
  return mix(1.0, 0.1 + 0.9 * diffuse, exp(-0.08 * travelled));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if id.x >= WIDTH || id.y >= MAX_HEIGHT {
    return;
  }
  let uv = vec2f(id.xy) / vec2f(vec2(WIDTH, groups.y * 8));
  let ray = normalize(vec3(2.0 * uv.x - 1.0, 0.2 - uv.y, 1.0));
  data.shades[id.y * WIDTH + id.x] = shade(vec3(0.3, 1.5, 0.0), ray);
}
