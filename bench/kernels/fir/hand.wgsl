const MAX_COUNT = 1u << 21;
const MAX_TAPS = 64u;

struct Data {
  signal: array<f32, MAX_COUNT + MAX_TAPS>,
  taps: array<f32, MAX_TAPS>,
  filtered: array<f32, MAX_COUNT>,
  count: u32,
  tap_count: u32,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= data.count {
    return;
  }
  let tap_count = data.tap_count;
  var sum = 0.0;
  for (var k = 0u; k < tap_count; k++) {
    sum += data.signal[id.x + k] * data.taps[k];
  }
  data.filtered[id.x] = sum;
}
