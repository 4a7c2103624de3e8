import { constant, get, i32, replaceableValue } from "./code.mjs";
import { anyConstant } from "./constants.mjs";
import { expression, varyingUpTo } from "./expressions.mjs";
import { floatCondition } from "./floats.mjs";
import { pickIntegerType } from "./scope.mjs";

const RELATIONS = ["eq", "ne", "lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u"];

export const comparison = (random, type, left, right) => [
  `${type}.${random.pick(RELATIONS)}`,
  left,
  right,
];

/** Compares a guarded value again near its bound, where a range that is off by one shows. */
function nearKnownBound({ random, facts }) {
  const { name, type, bound } = random.pickRecent(facts);
  const shift = BigInt(random.pick([0, 0, 0, 1, -1, 3]));
  const value = shift === 0n ? get(name) : [`${type}.add`, get(name), constant(type, shift)];
  const limit = constant(type, bound + shift + BigInt(random.between(-1, 1)));
  return comparison(random, type, ...random.shuffled([value, limit]));
}

/** An i32 to be tested against zero. It is not always 0 or 1. */
export function condition(scope, depth = 1) {
  const { random, profile, facts } = scope;
  const type = pickIntegerType(scope);
  const operand = () => expression(scope, type, depth - 1);
  const part = () => condition(scope, depth - 1);
  const code = random.weighted([
    [4, () => comparison(random, type, operand(), operand())],
    [2, () => comparison(random, type, operand(), anyConstant(random, type))],
    [2, () => varyingUpTo(scope, random.pick([1, 2, 3, 6, 16]))],
    [1, () => [`${type}.eqz`, [`${type}.and`, operand(), constant(type, random.between(1, 7))]]],
    [0.3, () => [`${type}.eqz`, operand()]],
    [facts.length > 0 && 5, () => nearKnownBound(scope)],
    [depth > 0, () => ["i32.eqz", part()]],
    [depth > 0, () => [random.pick(["i32.and", "i32.or", "i32.xor"]), part(), part()]],
    [12 * profile.f32Share, () => floatCondition(scope)],
  ])();
  return replaceableValue("i32", code, [i32(0), i32(1)]);
}

/** Mostly false, so that the code after an exit still runs in many invocations. */
export function unlikelyCondition(scope) {
  const { random } = scope;
  const seldom = ["i32.eq", varyingUpTo(scope, random.pick([3, 7])), i32(random.between(0, 3))];
  return random.chance(0.25) ? condition(scope) : replaceableValue("i32", seldom, [i32(0), i32(1)]);
}
