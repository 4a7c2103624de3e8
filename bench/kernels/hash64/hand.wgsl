// A 64-bit number is a vec2u with its low half first.
const COUNT = 1u << 20;
const KEY_WORDS = 8u;
const MULTIPLIER = vec2u(0x5bd1e995, 0xc6a4a793);

struct Data {
  keys: array<vec2u, COUNT * KEY_WORDS>,
  hashes: array<vec2u, COUNT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn multiply_high(a: u32, b: u32) -> u32 {
  let x = vec2(a & 0xffff, a >> 16);
  let y = vec2(b & 0xffff, b >> 16);
  let first = x.y * y.x + ((x.x * y.x) >> 16);
  let second = x.x * y.y + (first & 0xffff);
  return x.y * y.y + (first >> 16) + (second >> 16);
}

fn multiply(a: vec2u, b: vec2u) -> vec2u {
  return vec2(a.x * b.x, multiply_high(a.x, b.x) + a.x * b.y + a.y * b.x);
}

fn fold_down(x: vec2u) -> vec2u {
  return vec2(x.x ^ (x.y >> 15), x.y);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= COUNT {
    return;
  }
  var state = vec2u();
  for (var i = 0u; i < KEY_WORDS; i++) {
    let word = data.keys[id.x * KEY_WORDS + i];
    let scrambled = multiply(fold_down(multiply(word, MULTIPLIER)), MULTIPLIER);
    state = multiply(state ^ scrambled, MULTIPLIER);
  }
  data.hashes[id.x] = fold_down(multiply(fold_down(state), MULTIPLIER));
}
