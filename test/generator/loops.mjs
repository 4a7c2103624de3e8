// Loops that always end, whatever their bodies do.

import { isIndexable, pickUnit, pointerInto, regionsOf } from "./addresses.mjs";
import {
  bitWidth,
  constant,
  get,
  i32,
  nothing,
  plus,
  removable,
  sequence,
  set,
  signature,
  when,
} from "./code.mjs";
import { condition, unlikelyCondition } from "./conditions.mjs";
import { boundary } from "./constants.mjs";
import { pickCounter } from "./counters.mjs";
import { expression, expressions, varying, varyingUpTo, widen } from "./expressions.mjs";
import { probe } from "./guards.mjs";
import { keptLoad, loadAt, store, storeAt } from "./memory.mjs";
import { extend, invocationId, pickIntegerType, pickTypes, repeated, tripsLeft } from "./scope.mjs";
import { absorb, absorbAll, statements } from "./statements.mjs";
import { rarely } from "./traps.mjs";

const MIRRORED = { lt: "gt", le: "ge", gt: "lt", ge: "le", ne: "ne" };
const NEGATED = { lt: "ge", le: "gt", gt: "le", ge: "lt", ne: "eq", eq: "ne" };
const rewrite = (relation, table) => table[relation.slice(0, 2)] + relation.slice(2);

const pickMaxTrips = (scope) => Math.min(tripsLeft(scope), scope.random.pick([4, 8, 12, 24]));
const pickCarriedTypes = (scope) => (scope.random.chance(0.25) ? pickTypes(scope, 2) : []);

/** One of the equivalent ways to write a comparison, or its opposite. */
function spellTest(random, type, relation, left, right, isOpposite) {
  const mirrors = random.chance(0.3);
  const negates = random.chance(0.2);
  let spelled = mirrors ? rewrite(relation, MIRRORED) : relation;
  if (negates !== isOpposite) spelled = rewrite(spelled, NEGATED);
  const test = [`${type}.${spelled}`, ...(mirrors ? [right, left] : [left, right])];
  return negates ? ["i32.eqz", test] : test;
}

/**
 * Writes a loop around `makeBody(scope)`. `at(offset)` is the code for the counter's base plus a
 * number. The body may break, and may continue by leaving a block that ends before the step.
 */
function emitCounted(outer, counter, name, at, makeBody) {
  const { random, func } = outer;
  const { type, shape, relation, testsOldValue } = counter;
  const [done, again, next] = ["done", "again", "next"].map((stem) => func.newLabel(stem));
  const jittered = (offset, mask) =>
    mask === 0
      ? at(offset)
      : [`${type}.add`, at(offset), widen(random, type, varyingUpTo(outer, mask))];
  const limitLocal = func.newLocal(type, "limit");
  const setUp = sequence(
    set(limitLocal, jittered(counter.limit, counter.limitJitter)),
    set(name, jittered(counter.first, counter.firstJitter)),
  );
  const test = (value, isOpposite) =>
    spellTest(random, type, relation, value, get(limitLocal), isOpposite);
  const exitIfOver = ["br_if", done, test(get(name), true)];
  const stepped = random.chance(0.8)
    ? [`${type}.add`, get(name), constant(type, counter.step)]
    : [`${type}.sub`, get(name), constant(type, -counter.step)];

  const scope = repeated(outer, counter.trips);
  const labels = [
    { name: done, types: [] },
    { name: next, types: [] },
  ];
  const body = ["block", next, makeBody(extend(scope, { labels }))];
  const carried = pickCarriedTypes(outer);
  const carry = sequence(...expressions(scope, carried));
  const latch = random.weighted([
    [shape === "top", sequence(set(name, stepped), ["br", again])],
    [testsOldValue, sequence(test(get(name), false), set(name, stepped), ["br_if", again])],
    [
      shape !== "top" && !testsOldValue,
      ["br_if", again, test(["local.tee", name, stepped], false)],
    ],
  ]);
  const loop = [
    "loop",
    again,
    signature(carried, carried),
    absorbAll(scope, carried),
    shape === "top" ? exitIfOver : nothing,
    body,
    carry,
    latch,
  ];
  return sequence(setUp, [
    "block",
    done,
    shape === "rotated" ? exitIfOver : nothing,
    ...expressions(outer, carried),
    loop,
    absorbAll(outer, carried),
  ]);
}

/** Mostly an access, so that addresses follow the counter, among other statements. */
function bodyWithAccess(scope, canStore) {
  const access = scope.random.pick(canStore ? [store, store, keptLoad] : [keptLoad]);
  const parts = [removable(access(scope)), statements(scope, 0, 3)];
  return sequence(...scope.random.shuffled(parts));
}

export function countedLoop(outer) {
  const { random, func } = outer;
  const type = pickIntegerType(outer);
  const name = func.newLocal(type, "counter");
  const baseLocal = random.chance(0.15) ? func.newLocal(type, "base") : undefined;
  const base = random.chance(0.5) ? 0n : boundary(random, type);
  const giantStep = (1n << BigInt(bitWidth(type) - 2)) + 1n;
  const steps = [1, 1, 1, 1, -1, -1, 2, -2, 3, -3, 4, 8, giantStep];
  const maxTrips = pickMaxTrips(outer);
  const counter = pickCounter(random, { type, base, steps, maxTrips, isExact: Boolean(baseLocal) });

  const at = (offset) =>
    baseLocal
      ? [`${type}.add`, get(baseLocal), constant(type, offset)]
      : constant(type, base + offset);
  const distance = baseLocal ? [`${type}.sub`, get(name), get(baseLocal)] : get(name);
  const origin = baseLocal ? 0 : Number(BigInt.asIntN(32, base));
  const index = {
    code: type === "i64" ? ["i32.wrap_i64", distance] : distance,
    min: origin + counter.min,
    max: origin + counter.max,
  };
  const facts = [{ name, type, bound: base + random.pick([counter.first, counter.limit]) }];
  const indices = counter.step === giantStep ? [] : [index];

  const setBase = baseLocal ? set(baseLocal, expression(outer, type, 1)) : nothing;
  const loop = emitCounted(outer, counter, name, at, (inner) => {
    const scope = extend(inner, { facts, indices });
    return sequence(random.chance(0.5) ? probe(scope) : nothing, bodyWithAccess(scope, true));
  });
  const useFinalValue = random.chance(0.5) ? probe(extend(outer, { facts })) : nothing;
  return sequence(setBase, loop, useFinalValue);
}

/** The counter is itself the address. */
export function pointerLoop(outer) {
  const { random, func } = outer;
  const region = random.pickRecent(regionsOf(outer, 48, isIndexable));
  const windowBytes = random.pick([4, 8, 12]);
  const unit = pickUnit(outer, 4);
  const counter = pickCounter(random, {
    type: "i32",
    // No region lies near an address where pointers wrap, so any one stands for all.
    base: BigInt(outer.layout.slices),
    steps: [1, 1, 2, 3, -1, -2].map((count) => count * unit),
    maxTrips: pickMaxTrips(outer),
    maxSpan: region.bytes - windowBytes,
  });
  const name = func.newLocal("i32", "pointer");
  const lowest = func.newLocal("i32", "lowest");
  const span = counter.max - counter.min + windowBytes;
  const setLowest = set(lowest, pointerInto(outer, region, span, { unit }));
  const at = (offset) => plus(get(lowest), offset - BigInt(counter.min));
  const regions = [{ ...region, bases: [get(name)], bytes: windowBytes }];
  const makeBody = (scope) => bodyWithAccess(extend(scope, { regions }), region.writable);
  return sequence(setLowest, emitCounted(outer, counter, name, at, makeBody));
}

/** A while loop. Its head burns fuel, so any branch may go straight back there. */
export function fuelLoop(outer) {
  const { random, func } = outer;
  const trips = pickMaxTrips(outer);
  const fuel = func.newLocal("i32", "fuel");
  const [done, again] = ["done", "again"].map((stem) => func.newLabel(stem));
  const params = pickCarriedTypes(outer);
  const results = pickCarriedTypes(outer);
  const looping = repeated(outer, trips);
  const scope = extend(looping, {
    labels: [
      { name: done, types: results },
      { name: again, types: params },
    ],
    indices: [{ code: get(fuel), min: 1, max: trips }],
  });

  const isSpent = ["i32.eqz", ["local.tee", fuel, plus(get(fuel), -1)]];
  const head = when(isSpent, ["br", done, ...expressions(looping, results)]);
  const body = statements(scope, 1, 4);
  const carry = expressions(scope, params);
  const goesOn = random.chance(0.7) ? ["i32.eqz", unlikelyCondition(scope)] : condition(scope);
  const latch = random.chance(0.3)
    ? ["br", again, ...carry]
    : sequence(
        ["br_if", again, ...carry, goesOn],
        absorbAll(scope, params),
        ...expressions(scope, results),
      );
  const loop = [
    "loop",
    again,
    signature(params, results),
    absorbAll(scope, params),
    head,
    body,
    latch,
  ];
  return sequence(
    set(fuel, i32(trips + 1)),
    ["block", done, signature([], results), ...expressions(outer, params), loop],
    absorbAll(outer, results),
  );
}

/** Walks down the invocation's column. Rarely, it goes on past the end of memory. */
export function columnLoop(outer) {
  const { random, profile, func } = outer;
  const { start, rows, pitch, cellBytes } = outer.layout.columns;
  const [row, count] = ["row", "rows"].map((stem) => func.newLocal("i32", stem));
  const [done, again] = ["done", "again"].map((stem) => func.newLabel(stem));
  const inside = random.chance(0.5) ? i32(rows) : ["i32.rem_u", varying(outer), i32(rows + 1)];
  // A count so large that the last address wraps back into memory must still trap on the way.
  const beyond = i32(random.pick([rows + 1, rows + 3, 2 ** 32 / pitch + 1, -1]));
  const rowCount = profile.traps > 0 ? ["select", beyond, inside, rarely(outer)] : inside;

  const scope = extend(repeated(outer, rows + 1), { labels: [{ name: done, types: [] }] });
  const access = { type: cellBytes === 8 ? "i64" : "i32", bytes: cellBytes };
  const column = ["i32.mul", invocationId, i32(cellBytes)];
  const cell = ["i32.add", column, ["i32.mul", get(row), i32(pitch)]];
  const where = random.pick([
    { base: cell, offset: start },
    { base: plus(cell, start), offset: 0 },
  ]);
  const old = loadAt(scope, access, where);
  const value = expression(scope, access.type, 1);
  const visit = random.pick([
    absorb(scope, access.type, old),
    storeAt(scope, access, where, value),
    storeAt(scope, access, where, [`${access.type}.add`, old, value]),
  ]);
  const body = random.shuffled([visit, statements(scope, 0, 1)]);
  const goesOn = [
    random.pick(["i32.ne", "i32.lt_u"]),
    ["local.tee", row, plus(get(row), 1)],
    get(count),
  ];
  return sequence(set(row, i32(0)), [
    "block",
    done,
    ["br_if", done, ["i32.eqz", ["local.tee", count, rowCount]]],
    ["loop", again, ...body, ["br_if", again, goesOn]],
  ]);
}
