const BLOCKS = 1u << 20;

struct State {
  a: vec4u,
  b: vec4u,
  c: vec4u,
  d: vec4u,
}

struct Data {
  @size(256) key: State,
  stream: array<State, BLOCKS>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn rotate(x: vec4u, count: u32) -> vec4u {
  return (x << vec4(count)) | (x >> vec4(32 - count));
}

fn quarter_rounds(state: State) -> State {
  var x = state;
  x.a += x.b;
  x.d = rotate(x.d ^ x.a, 16);
  x.c += x.d;
  x.b = rotate(x.b ^ x.c, 12);
  x.a += x.b;
  x.d = rotate(x.d ^ x.a, 8);
  x.c += x.d;
  x.b = rotate(x.b ^ x.c, 7);
  return x;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= BLOCKS {
    return;
  }
  var start = data.key;
  start.d.x = id.x;
  var x = start;
  for (var round = 0; round < 10; round++) {
    x = quarter_rounds(x);
    x = quarter_rounds(State(x.a, x.b.yzwx, x.c.zwxy, x.d.wxyz));
    x = State(x.a, x.b.wxyz, x.c.zwxy, x.d.yzwx);
  }
  data.stream[id.x] = State(x.a + start.a, x.b + start.b, x.c + start.c, x.d + start.d);
}
