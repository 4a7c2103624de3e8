// A comparison of a value that lies close to its bound, then code that leans on that value. A range
// analysis that is wrong by one, or about signs or wrapping, changes the result.

import { constant, get, i32, nothing, removable, sequence, set, when } from "./code.mjs";
import { comparison, condition } from "./conditions.mjs";
import { boundary, edgeValue } from "./constants.mjs";
import { DIVISIONS, expression, varyingUpTo, widen } from "./expressions.mjs";
import { keptLoad, store } from "./memory.mjs";
import { extend, pickIntegerType } from "./scope.mjs";
import { absorb, statements } from "./statements.mjs";

/** `bound`, give or take a few, in a way that may or may not be visible to the compiler. */
function valueNear(scope, type, bound) {
  const { random } = scope;
  const spread = widen(random, type, varyingUpTo(scope, 7));
  const near = [`${type}.add`, spread, constant(type, bound - BigInt(random.between(2, 5)))];
  return random.chance(0.4) ? near : ["select", near, expression(scope, type, 1), condition(scope)];
}

/** Runs `body` only if `test` holds, by an if, an else or an early exit. */
function onlyIf({ random, func }, test, body) {
  const skip = func.newLabel("skip");
  return random.pick([
    when(test, body),
    ["if", ["i32.eqz", test], ["then"], ["else", body]],
    ["block", skip, ["br_if", skip, ["i32.eqz", test]], body],
  ]);
}

/** Code that uses what the scope's last fact says, whether or not that is enough to fold it. */
export function probe(scope) {
  const { random } = scope;
  const { name, type } = scope.facts.at(-1);
  const apply = (operation, value) => [`${type}.${operation}`, get(name), constant(type, value)];
  const [resultType, code] = random.weighted([
    [4, () => ["i32", condition(scope, 0)]],
    [1, () => [type, apply(random.pick(DIVISIONS), random.pick([2, 3, 4, 8, 256]))]],
    [1, () => [type, apply(random.pick(["shr_s", "shr_u"]), random.pick([1, 3, 8, 31, 32]))]],
    [1, () => [type, apply("and", random.pick([7, 15, 255, 65535, 2 ** 31 - 1, 2 ** 32 - 1]))]],
    [1, () => [type, [`${type}.${random.pick(["extend8_s", "extend16_s"])}`, get(name)]]],
    [1, () => ["i64", type === "i64" ? apply("mul", 3) : widen(random, "i64", get(name))]],
  ])();
  return removable(absorb(scope, resultType, code));
}

function rangeGuard(outer, type, name) {
  const { random } = outer;
  const bound = random.pick([0n, boundary(random, type), edgeValue(random, type)]);
  const value = valueNear(outer, type, bound);
  const limit = random.chance(0.75) ? constant(type, bound) : valueNear(outer, type, bound);
  const single = () => comparison(random, type, ...random.shuffled([get(name), limit]));
  const test = random.weighted([
    [6, single],
    [1, () => [random.pick(["i32.and", "i32.or"]), single(), condition(outer)]],
    [
      1,
      () => {
        const distance = [`${type}.sub`, get(name), constant(type, bound - 2n)];
        return [`${type}.lt_u`, distance, constant(type, random.between(1, 4))];
      },
    ],
    [1, () => [`${type}.eqz`, [`${type}.and`, get(name), constant(type, random.between(1, 7))]]],
  ])();

  const scope = extend(outer, { facts: [{ name, type, bound }] });
  const body = () => sequence(probe(scope), statements(scope, 0, 2), probe(scope));
  const guard = random.chance(0.5)
    ? onlyIf(outer, test, body())
    : ["if", test, ["then", body()], ["else", body()]];
  // What the guard proved must be forgotten after it.
  return sequence(set(name, value), guard, random.chance(0.5) ? probe(scope) : nothing);
}

/** A bounds check in the source: only the guard keeps the accesses inside their regions. */
function indexGuard(outer, name) {
  const { random } = outer;
  const max = random.between(1, 11);
  const test = random.pick([
    ["i32.le_u", get(name), i32(max)],
    ["i32.gt_u", i32(max + 1), get(name)],
    ["i32.and", ["i32.ge_s", get(name), i32(0)], ["i32.lt_s", get(name), i32(max + 1)]],
  ]);
  const value = valueNear(outer, "i32", BigInt(random.pick([0, max])));
  const scope = extend(outer, {
    facts: [{ name, type: "i32", bound: BigInt(max) }],
    indices: [{ code: get(name), min: 0, max }],
  });
  const body = sequence(removable(store(scope)), statements(scope), removable(keptLoad(scope)));
  return sequence(set(name, value), onlyIf(outer, test, body));
}

function divisorGuard(outer, type, name) {
  const { random } = outer;
  const value = valueNear(outer, type, 0n);
  const scope = extend(outer, { facts: [{ name, type, bound: 0n }] });
  const [relation, operations] = random.pick([
    ["gt_s", DIVISIONS],
    ["ne", DIVISIONS.filter((operation) => operation !== "div_s")],
  ]);
  const quotient = [`${type}.${random.pick(operations)}`, expression(scope, type, 1), get(name)];
  const test = [`${type}.${relation}`, get(name), constant(type, 0)];
  return sequence(set(name, value), onlyIf(outer, test, absorb(scope, type, quotient)));
}

export function guarded(scope) {
  const type = pickIntegerType(scope);
  const name = scope.func.newLocal(type, "guarded");
  return scope.random.weighted([
    [5, () => rangeGuard(scope, type, name)],
    [type === "i32" && 2, () => indexGuard(scope, name)],
    [1, () => divisorGuard(scope, type, name)],
  ])();
}
