const GROUPS = 1u << 23;

struct Data {
  bytes: array<u32, 3 * GROUPS / 4>,
  text: array<u32, GROUPS>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

fn byte_at(index: u32) -> u32 {
  return (data.bytes[index / 4] >> (8 * (index % 4))) & 0xff;
}

fn digits(values: vec4u) -> vec4u {
  var codes = select(vec4(47u), vec4(43u), values == vec4(62u));
  codes = select(codes, values - 4, values < vec4(62u));
  codes = select(codes, values + 71, values < vec4(52u));
  return select(codes, values + 65, values < vec4(26u));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= GROUPS {
    return;
  }
  let first = 3 * id.x;
  let bits = (byte_at(first) << 16) | (byte_at(first + 1) << 8) | byte_at(first + 2);
  let codes = digits((vec4(bits) >> vec4u(18, 12, 6, 0)) & vec4(63u));
  data.text[id.x] = codes.x | (codes.y << 8) | (codes.z << 16) | (codes.w << 24);
}
