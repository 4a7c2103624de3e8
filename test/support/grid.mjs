// The geometry of a dispatch.

export const DEFAULT_WORKGROUP_SIZE = [64, 1, 1];

/** The twelve built-in ids, with x, y and z of each side by side. */
export const ID_NAMES = [
  "global_invocation_id",
  "local_invocation_id",
  "workgroup_id",
  "num_workgroups",
].flatMap((id) => [`${id}_x`, `${id}_y`, `${id}_z`]);

/** @typedef {number | number[]} Extent One to three axes; those left out are 1. */

/** @param {Extent} extent */
export const threeAxes = (extent) => [extent, 1, 1].flat().slice(0, 3);

/**
 * @param {Extent} items
 * @param {Extent} workgroupSize
 */
export function workgroupCounts(items, workgroupSize) {
  const size = threeAxes(workgroupSize);
  return threeAxes(items).map((count, axis) => Math.ceil(count / size[axis]));
}

/**
 * The invocations that really start when a host can only count workgroups.
 * @param {Extent} items
 * @param {Extent} workgroupSize
 */
export function wholeWorkgroups(items, workgroupSize) {
  const size = threeAxes(workgroupSize);
  return workgroupCounts(items, size).map((count, axis) => count * size[axis]);
}

/**
 * Yields the values of ID_NAMES for each invocation, with x running fastest.
 * @param {Extent} items
 * @param {Extent} workgroupSize
 */
export function* invocationIds(items, workgroupSize) {
  const [width, height, depth] = threeAxes(items);
  const size = threeAxes(workgroupSize);
  const counts = workgroupCounts(items, size);
  for (let n = 0; n < width * height * depth; n++) {
    const id = [n % width, Math.floor(n / width) % height, Math.floor(n / (width * height))];
    const local = id.map((value, axis) => value % size[axis]);
    const group = id.map((value, axis) => Math.floor(value / size[axis]));
    yield [...id, ...local, ...group, ...counts];
  }
}
