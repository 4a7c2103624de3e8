const BATCHES = 1u << 22;

struct Data {
  colors: array<vec4u, BATCHES>,
  grays: array<u32, BATCHES>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn channel(colors: vec4u, shift: u32) -> vec4u {
  return (colors >> vec4(shift)) & vec4(0xffu);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= BATCHES {
    return;
  }
  let colors = data.colors[id.x];
  let sums = 77 * channel(colors, 0) + 150 * channel(colors, 8) + 29 * channel(colors, 16);
  let grays = sums >> vec4(8u);
  data.grays[id.x] = grays.x | (grays.y << 8) | (grays.z << 16) | (grays.w << 24);
}
