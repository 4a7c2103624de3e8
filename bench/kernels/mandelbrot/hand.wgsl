const WIDTH = 2048u;
const MAX_HEIGHT = 1024u;
const MAX_STEPS = 256u;

struct Data {
  escapes: array<u32, WIDTH * MAX_HEIGHT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn escape_time(c: vec2f) -> u32 {
  var z = vec2f();
  var steps = 0u;
  for (; steps < MAX_STEPS; steps++) {
    if dot(z, z) > 4.0 {
      break;
    }
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
  }
  return steps;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if id.x >= WIDTH || id.y >= MAX_HEIGHT {
    return;
  }
  let uv = vec2f(id.xy) / vec2f(vec2(WIDTH, groups.y * 8));
  data.escapes[id.y * WIDTH + id.x] = escape_time(uv * vec2(3.0, 2.0) - vec2(2.0, 1.0));
}
