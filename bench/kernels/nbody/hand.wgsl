const COUNT = 1u << 19;
const CLUSTER = 1024u;
const SOFTENING = 0.01;

struct Data {
  bodies: array<vec4f, COUNT>,  // Position, then mass.
  accelerations: array<vec4f, COUNT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= COUNT {
    return;
  }
  let first = id.x / CLUSTER * CLUSTER;
  let position = data.bodies[id.x].xyz;
  var total = vec3f();
  for (var k = 0u; k < CLUSTER; k++) {
    let other = data.bodies[first + k];
    let offset = other.xyz - position;
    let inverse = inverseSqrt(dot(offset, offset) + SOFTENING);
    total += offset * (other.w * inverse * inverse * inverse);
  }
  data.accelerations[id.x] = vec4(total, 0.0);
}
