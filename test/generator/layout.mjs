// A kernel's memory, by rising address:
//
//   stack, input   in either order, as linkers differ; the input is shared and never written
//   slices         one for each invocation: scratch for random accesses, then its final values
//   columns        rows of one cell for each invocation, up to the very end of memory, so that any
//                  invocation can run off that end without touching what is not its own

import { PAGE_BYTES } from "../support/memory_image.mjs";

export const INPUT_BYTES = 256;
export const WORKGROUP_SIZE = 64;
export const MEMORY_BYTES = 2 * PAGE_BYTES;
const STACK_BYTES = 16384;
const FINAL_VALUE_BYTES = 128;

export function pickLayout(random, profile) {
  const skew = (most) => (random.chance(profile.misalignedShare) ? random.between(0, most) : 0);
  const items = WORKGROUP_SIZE * random.pick([1, 1, 2]);
  const stackBytes = profile.frameShare > 0 ? STACK_BYTES : 0;
  const stackComesFirst = stackBytes > 0 && random.chance(0.5);
  const input = stackComesFirst ? stackBytes : 1024;
  const stackBegin = stackComesFirst ? 0 : input + INPUT_BYTES;
  const stackEnd = stackBegin + stackBytes;
  const scratchBytes = random.pick([96, 192, 384]);

  const cellBytes = random.pick(profile.narrowShare > 0 ? [1, 2, 4, 8] : [4, 8]);
  const rows = random.between(3, 12);
  const pitch = items * cellBytes;
  return {
    items,
    stackBegin,
    stackEnd,
    input,
    slices: Math.max(stackEnd, input + INPUT_BYTES) + skew(7),
    scratchBytes,
    // An odd size makes neighbouring invocations share words.
    sliceBytes: scratchBytes + FINAL_VALUE_BYTES + skew(7),
    // A skew makes the last cell straddle the end of memory.
    columns: { start: MEMORY_BYTES - rows * pitch + skew(cellBytes - 1), rows, pitch, cellBytes },
  };
}
