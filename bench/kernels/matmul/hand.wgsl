const SIDE = 1024u;

struct Data {
  left: array<f32, SIDE * SIDE>,
  right: array<f32, SIDE * SIDE>,
  product: array<f32, SIDE * SIDE>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= SIDE || id.y >= SIDE {
    return;
  }
  var sum = 0.0;
  for (var k = 0u; k < SIDE; k++) {
    sum += data.left[id.y * SIDE + k] * data.right[k * SIDE + id.x];
  }
  data.product[id.y * SIDE + id.x] = sum;
}
