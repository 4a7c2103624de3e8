const LISTS = 1u << 19;
const LENGTH = 24u;

struct Data {
  lists: array<u32, LISTS * LENGTH>,
  sorted: array<u32, LISTS * LENGTH>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= LISTS {
    return;
  }
  let first = id.x * LENGTH;
  var items: array<u32, LENGTH>;
  for (var i = 0u; i < LENGTH; i++) {
    let item = data.lists[first + i];
    var slot = i;
    for (; slot > 0 && items[slot - 1] > item; slot--) {
      items[slot] = items[slot - 1];
    }
    items[slot] = item;
  }
  for (var i = 0u; i < LENGTH; i++) {
    data.sorted[first + i] = items[i];
  }
}
