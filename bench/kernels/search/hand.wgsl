const TABLE_LENGTH = 1u << 22;
const COUNT = 1u << 21;

struct Data {
  sorted: array<u32, TABLE_LENGTH>,
  queries: array<u32, COUNT>,
  ranks: array<u32, COUNT>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= COUNT {
    return;
  }
  let query = data.queries[id.x];
  var low = 0u;
  var high = TABLE_LENGTH;
  while low < high {
    let middle = (low + high) / 2;
    if data.sorted[middle] < query {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  data.ranks[id.x] = low;
}
