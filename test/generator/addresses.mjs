// A region is memory that one invocation may touch anywhere:
//
//   bases       equivalent ways to compute its address
//   bytes       its size
//   writable    false for the shared input
//   isShared    known to lie outside the stack
//   isFixed     used only at constant offsets, as a frame must be to become variables
//
// Everything here stays inside its region whatever values the variables hold.

import { get, i32, plus } from "./code.mjs";
import { condition } from "./conditions.mjs";
import { varying, varyingUpTo } from "./expressions.mjs";

const roundDown = (value, unit) => value - (value % unit);

/** The regions that hold `bytes` and pass a test. */
export const regionsOf = (scope, bytes, test = () => true) =>
  scope.regions.filter((region) => region.bytes >= bytes && test(region));

export const isWritable = (region) => region.writable;
export const isIndexable = (region) => !region.isFixed;

/** What offsets are a multiple of, for an access of some size. */
export const pickUnit = ({ random, profile }, bytes) =>
  random.chance(profile.misalignedShare) ? 1 : Math.min(bytes, random.pick([4, 8]));

function scale(random, { code, min, max }, factor) {
  const exponent = Math.log2(factor);
  const ends = [min * factor, max * factor];
  let scaled = ["i32.mul", code, i32(factor)];
  if (factor === 1) scaled = code;
  else if (Number.isInteger(exponent) && random.chance(0.8)) {
    scaled = ["i32.shl", code, i32(exponent)];
  }
  return { code: scaled, min: Math.min(...ends), max: Math.max(...ends) };
}

/** An index that depends on data and is at most `most`. */
function dataIndex(scope, most) {
  const { random, func } = scope;
  const bits = random.between(1, Math.floor(Math.log2(most + 1)));
  const max = 2 ** bits - 1;
  return random.weighted([
    [4, () => ({ code: varyingUpTo(scope, max), min: 0, max })],
    [1, () => ({ code: ["i32.shr_u", varying(scope), i32(32 - bits)], min: 0, max })],
    [1, () => ({ code: ["i32.rem_u", varying(scope), i32(most + 1)], min: 0, max: most })],
    [
      1,
      () => {
        const half = Math.floor(most / 2);
        return { code: ["i32.rem_s", varying(scope), i32(half + 1)], min: -half, max: half };
      },
    ],
    [
      1,
      () => {
        const local = func.newLocal("i32", "clamped");
        const unclamped = ["local.tee", local, varyingUpTo(scope, 2 * max + 1)];
        const code = ["select", unclamped, i32(most), ["i32.lt_u", get(local), i32(most)]];
        return { code, min: 0, max: most };
      },
    ],
  ])();
}

/** Terms whose ranges together span at most `room` bytes. */
function offsetTerms(scope, room, unit, depth) {
  const { random } = scope;
  const terms = [];
  let left = room;
  for (const index of scope.indices.slice(-3).reverse()) {
    const factor = unit * random.pick([1, 1, 1, 2, 3, -1]);
    const term = scale(random, index, factor);
    if (term.max - term.min > left || !random.chance(terms.length === 0 ? 0.7 : 0.4)) continue;
    terms.push(term);
    left -= term.max - term.min;
  }
  if (depth > 0 && left >= unit && random.chance(terms.length === 0 ? 0.4 : 0.1)) {
    terms.push(scale(random, dataIndex(scope, Math.floor(left / unit)), unit));
  }
  return terms;
}

/**
 * Where `bytes` bytes lie in a region, as i32 code and an offset to add to it without wrapping.
 * `depth` of 0 rules out nested expressions, so that the code may be evaluated more than once.
 */
export function place(scope, region, bytes, { unit = pickUnit(scope, bytes), depth = 1 } = {}) {
  const { random } = scope;
  const room = region.bytes - bytes;
  const terms = region.isFixed ? [] : offsetTerms(scope, room, unit, depth);
  const slack = terms.reduce((left, { min, max }) => left - (max - min), room);
  // Crowding the low end makes unrelated accesses overlap.
  const lowest = random.between(0, random.chance(0.3) ? Math.min(slack, 16) : slack);
  const start = roundDown(lowest, unit);
  const offset = random.pick([0, start, start, roundDown(random.between(0, start), unit)]);

  const parts = random.shuffled([random.pick(region.bases), ...terms.map(({ code }) => code)]);
  const sum = parts.reduce((left, right) => ["i32.add", left, right]);
  const bias = terms.reduce((total, { min }) => total - min, start - offset);
  return { base: plus(sum, bias), offset };
}

export function pointerInto(scope, region, bytes, options) {
  const { base, offset } = place(scope, region, bytes, options);
  return plus(base, offset);
}

/** A pointer to writable bytes, at times in the stack in one invocation and shared in another. */
export function anyPointer(scope, bytes) {
  const { random } = scope;
  const regions = regionsOf(scope, bytes, (region) => isWritable(region) && isIndexable(region));
  const pointer = () => pointerInto(scope, random.pickRecent(regions), bytes);
  return random.weighted([
    [4, pointer],
    [1, () => ["select", pointer(), pointer(), condition(scope)]],
    [
      1,
      () => ["if", ["result", "i32"], condition(scope), ["then", pointer()], ["else", pointer()]],
    ],
  ])();
}

/** The region behind a local that holds a result of anyPointer. */
export const regionAt = (local, bytes) => ({ bases: [get(local)], bytes, writable: true });
