const COUNT = 1u << 23;

struct Data {
  a: array<f32, COUNT>,
  b: array<f32, COUNT>,
  sum: array<f32, COUNT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < COUNT {
    data.sum[id.x] = data.a[id.x] + 3.0 * data.b[id.x];
  }
}
