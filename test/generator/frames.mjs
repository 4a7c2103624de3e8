// Stack frames as LLVM writes them. Every byte is written before it is read, and no address becomes
// data, since gasmc is free to put a frame anywhere.

import { anyPointer } from "./addresses.mjs";
import { constant, get, i32, nothing, plus, removable, sequence, set } from "./code.mjs";
import { addToChecksum } from "./scope.mjs";

const SPILL_BYTES = 16;
const SPILLED_POINTEE_BYTES = 32;

function initialise({ random, layout, func }, frame, bytes, isFixed) {
  const seed = (offset) => ["i32.mul", plus(get("$id"), offset), i32(random.bits() | 1)];
  const eachOffset = (step, make) =>
    sequence(...Array.from({ length: bytes / step }, (_, index) => make(index * step)));
  return random.weighted([
    [1, () => ["memory.fill", frame, seed(0), i32(bytes)]],
    [1, () => ["memory.copy", frame, i32(layout.input + 8 * random.between(0, 8)), i32(bytes)]],
    [bytes <= 64, () => eachOffset(4, (at) => ["i32.store", `offset=${at}`, frame, seed(at)])],
    [1, () => eachOffset(8, (at) => ["i64.store", `offset=${at}`, frame, constant("i64", at)])],
    [
      !isFixed && 2,
      () => {
        const at = func.newLocal("i32", "at");
        return sequence(set(at, i32(0)), [
          "loop",
          ["i32.store", ["i32.add", frame, get(at)], ["i32.xor", get(at), seed(0)]],
          ["br_if", 0, ["i32.ne", ["local.tee", at, plus(get(at), 4)], i32(bytes)]],
        ]);
      },
    ],
  ])();
}

/** Keeps a pointer in a slot of its own, as unoptimised code does. */
function spillPointer(scope, frame, slot) {
  const pointer = anyPointer(scope, SPILLED_POINTEE_BYTES);
  const reload = ["i32.load", `offset=${slot}`, frame];
  return {
    code: ["i32.store", `offset=${slot}`, frame, pointer],
    regions: [{ bases: [reload], bytes: SPILLED_POINTEE_BYTES, writable: true }],
  };
}

/** A frame's prologue, its epilogue, and the regions that it adds to the scope. */
export function makeFrame(scope) {
  const { random, func, callees } = scope;
  const isFixed = random.chance(0.3);
  const bytes = 16 * random.between(isFixed ? 1 : 3, isFixed ? 3 : 6);
  const spills = random.chance(0.3);
  const size = bytes + (spills ? SPILL_BYTES : 0);
  const local = func.newLocal("i32", "frame");
  const frame = get(local);
  const lowered = ["i32.sub", ["global.get", "$stack_pointer"], i32(size)];
  // A function that calls nothing may use the space below the stack pointer without moving it.
  const moves = callees.length > 0 || random.chance(0.5);
  const allocate = moves
    ? ["global.set", "$stack_pointer", ["local.tee", local, lowered]]
    : set(local, lowered);
  const release = moves ? ["global.set", "$stack_pointer", plus(frame, size)] : nothing;

  const region = { bases: [frame], bytes, writable: true, isFixed };
  // Frames are 16-byte aligned, so LLVM turns small additions into `or`.
  const upperPart = { ...region, bases: [["i32.or", frame, i32(8)]], bytes: bytes - 8 };
  const regions = random.chance(0.3) ? [upperPart, region] : [region];
  const contents = initialise(scope, frame, bytes, isFixed);
  const spill = spills
    ? spillPointer({ ...scope, callees: [], regions: [...scope.regions, region] }, frame, bytes)
    : { code: nothing, regions: [] };
  const observe = Array.from({ length: bytes / 4 }, (_, word) =>
    removable(addToChecksum("i32", ["i32.load", `offset=${4 * word}`, frame])),
  );
  return {
    prologue: sequence(allocate, contents, spill.code),
    observe: sequence(...observe),
    release,
    regions: [...spill.regions, ...regions],
  };
}
