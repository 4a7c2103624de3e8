const WIDTH = 4096;
const HEIGHT = 2048;
const RATE = 0.2;

struct Data {
  before: array<f32, WIDTH * HEIGHT>,
  after: array<f32, WIDTH * HEIGHT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn heat_at(x: i32, y: i32) -> f32 {
  return data.before[y * WIDTH + x];
}

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= WIDTH || id.y >= HEIGHT {
    return;
  }
  let x = i32(id.x);
  let y = i32(id.y);
  let here = heat_at(x, y);
  let around = heat_at(max(x - 1, 0), y) + heat_at(min(x + 1, WIDTH - 1), y) +
               heat_at(x, max(y - 1, 0)) + heat_at(x, min(y + 1, HEIGHT - 1));
  data.after[y * WIDTH + x] = here + RATE * (around - here * 4.0);
}
