const RECORDS = 1u << 20;
const RECORD_WORDS = 16u;

struct Data {
  table: array<u32, 256>,
  records: array<u32, RECORDS * RECORD_WORDS>,
  checksums: array<u32, RECORDS>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= RECORDS {
    return;
  }
  var crc = ~0u;
  for (var i = 0u; i < RECORD_WORDS; i++) {
    let word = data.records[id.x * RECORD_WORDS + i];
    for (var shift = 0u; shift < 32; shift += 8) {
      crc = data.table[(crc ^ (word >> shift)) & 0xff] ^ (crc >> 8);
    }
  }
  data.checksums[id.x] = ~crc;
}
