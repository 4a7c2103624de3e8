// Loop counters. A counter starts at base + first, moves by step, and goes on while `relation`
// holds between it and base + limit. Data, masked by firstJitter and limitJitter, is added to both.
//
// Counters are drawn at random and then run here for every such addition. Keeping those that stop
// in time admits the odd ones too, which wrap around or miss their limit before they stop.

import { bitWidth } from "./code.mjs";

function holds(relation, width, left, right) {
  const read = relation.endsWith("_s") ? BigInt.asIntN : BigInt.asUintN;
  const [a, b] = [read(width, left), read(width, right)];
  return { ne: a !== b, lt: a < b, le: a <= b, gt: a > b, ge: a >= b }[relation.slice(0, 2)];
}

/** The offsets from base at which the body runs, or undefined if there are over `maxTrips`. */
function run({ type, base, step, relation, testsFirst, testsOldValue }, first, limit, maxTrips) {
  const goesOn = (offset) => holds(relation, bitWidth(type), base + offset, base + limit);
  const offsets = [];
  if (testsFirst && !goesOn(first)) return offsets;
  for (let offset = first; offsets.length < maxTrips; offset += step) {
    offsets.push(offset);
    if (!goesOn(testsOldValue ? offset : offset + step)) return offsets;
  }
  return undefined;
}

/** The submasks of `mask`: every value that `x & mask` can take. */
const valuesUnder = (mask) =>
  Array.from({ length: mask + 1 }, (_, value) => value)
    .filter((value) => (value & mask) === value)
    .map(BigInt);

function draw(random, { type, base, steps, maxTrips, isExact }) {
  const step = BigInt(random.pick(steps));
  const size = Number(step < 0n ? -step : step);
  const trips = BigInt(random.between(2, maxTrips));
  // Around a boundary, the counter starts on it, ends on it or crosses it.
  const first = -step * random.pick([0n, 0n, trips, trips / 2n]);
  const toward = step > 0n ? ["lt", "lt", "le"] : ["gt", "gt", "ge"];
  const order = `${isExact ? toward[0] : random.pick(toward)}_${random.pick(["s", "u"])}`;
  const jitter = (chance) =>
    !isExact && size <= 8 && random.chance(chance) ? random.pick([1, 3, 7, 3 * size]) : 0;
  const shape = random.pick(["top", "bottom", "rotated"]);
  return {
    type,
    base,
    step,
    shape,
    first,
    limit: first + step * trips - BigInt(isExact ? 0 : random.pick([0, 0, 0, 1, -1])),
    firstJitter: jitter(0.2),
    limitJitter: jitter(0.6),
    relation: random.chance(0.3) ? "ne" : order,
    testsFirst: shape !== "bottom",
    testsOldValue: shape === "bottom" && random.chance(0.3),
  };
}

/**
 * A counter that makes at most `maxTrips` trips, with the `min` and `max` offsets that its body
 * sees, at most `maxSpan` apart. An exact counter lands on its limit, so these hold for any base.
 */
export function pickCounter(random, wishes) {
  const { isExact, maxTrips, maxSpan = Infinity } = wishes;
  for (;;) {
    const counter = draw(random, wishes);
    // Whatever the base, an exact counter runs at most as long as it would under "not equal".
    const longest = isExact ? { ...counter, relation: "ne" } : counter;
    const runs = valuesUnder(counter.firstJitter).flatMap((early) =>
      valuesUnder(counter.limitJitter).map((late) =>
        run(longest, counter.first + early, counter.limit + late, maxTrips),
      ),
    );
    if (runs.includes(undefined)) continue;
    const trips = Math.max(...runs.map((offsets) => offsets.length));
    const seen = runs.flat().map(Number);
    const [min, max] = [Math.min(...seen), Math.max(...seen)];
    if (trips > 0 && max - min <= maxSpan) return { ...counter, trips, min, max };
  }
}
