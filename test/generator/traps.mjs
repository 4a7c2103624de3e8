// Operations that trap in a few invocations and are harmless in the rest.

import { isWritable, place, pointerInto, regionsOf } from "./addresses.mjs";
import { bitWidth, constant, i32, when } from "./code.mjs";
import { DIVISIONS, expression } from "./expressions.mjs";
import { MEMORY_BYTES } from "./layout.mjs";
import { loadAt, storeAt } from "./memory.mjs";
import { invocationId, pickIntegerType } from "./scope.mjs";
import { absorb } from "./statements.mjs";

/** True in about one invocation of 32, and in a loop often only after some trips. */
export function rarely({ random, indices }) {
  const isChosen = ["i32.eq", ["i32.and", invocationId, i32(31)], i32(random.between(0, 31))];
  if (indices.length === 0 || random.chance(0.3)) return isChosen;
  const { code, min, max } = random.pickRecent(indices);
  return ["i32.and", isChosen, ["i32.eq", code, i32(random.between(min, max))]];
}

const rarelyElse = (scope, bad, good) => ["select", bad, good, rarely(scope)];

/** An unused result must not take its trap away with it. */
const useOrDrop = (scope, type, code) =>
  scope.random.chance(0.3) ? ["drop", code] : absorb(scope, type, code);

function badDivision(scope) {
  const { random } = scope;
  const type = pickIntegerType(scope);
  const operand = expression(scope, type, 1);
  if (random.chance(0.7)) {
    const divisor = rarelyElse(scope, constant(type, 0), constant(type, random.between(1, 9)));
    return useOrDrop(scope, type, [`${type}.${random.pick(DIVISIONS)}`, operand, divisor]);
  }
  const lowest = constant(type, 1n << BigInt(bitWidth(type) - 1));
  const dividend = rarelyElse(scope, lowest, [`${type}.or`, operand, constant(type, 1)]);
  const operation = `${type}.${random.pick(["div_s", "div_s", "rem_s"])}`;
  return useOrDrop(scope, type, [operation, dividend, constant(type, -1)]);
}

function badTruncation(scope) {
  const { random } = scope;
  const type = pickIntegerType(scope);
  const sign = random.pick(["s", "u"]);
  const tooLarge = 2 ** (bitWidth(type) - (sign === "s" ? 1 : 0));
  const bad = random.pick(["nan", "inf", "-inf", tooLarge, sign === "s" ? -2 * tooLarge : -1]);
  const good = random.pick([-0.75, 3.5, tooLarge * (1 - 2 ** -24)]);
  const operand = rarelyElse(scope, constant("f32", bad), constant("f32", good));
  return useOrDrop(scope, type, [`${type}.trunc_f32_${sign}`, operand]);
}

const pickSharedRegion = (scope, bytes) =>
  scope.random.pick(regionsOf(scope, bytes, (region) => region.isShared && isWritable(region)));

/** Addresses that would be valid if their high bits were lost or a sum wrapped. */
function badAccess(scope) {
  const { random } = scope;
  const type = pickIntegerType(scope);
  const access = { type, bytes: bitWidth(type) / 8 };
  const { base, offset } = place(scope, pickSharedRegion(scope, access.bytes), access.bytes);
  const excess = random.pick([MEMORY_BYTES, 2 ** 30, 2 ** 31, 3 * 2 ** 30]);
  const where = random.chance(0.6)
    ? { base: ["i32.add", base, rarelyElse(scope, i32(excess), i32(0))], offset }
    : { base: rarelyElse(scope, i32(-4), ["i32.sub", base, i32(8)]), offset: offset + 8 };
  return random.chance(0.5)
    ? useOrDrop(scope, type, loadAt(scope, access, where))
    : storeAt(scope, access, where, expression(scope, type, 1));
}

/** A bulk operation that traps writes nothing at all. */
function badLength(scope) {
  const { random } = scope;
  const bytes = 8;
  const pointer = () => pointerInto(scope, pickSharedRegion(scope, bytes), bytes);
  const length = rarelyElse(scope, i32(random.pick([MEMORY_BYTES, -4])), i32(bytes));
  return random.chance(0.5)
    ? ["memory.fill", pointer(), expression(scope, "i32", 0), length]
    : ["memory.copy", pointer(), pointer(), length];
}

export function rareTrap(scope) {
  return scope.random.weighted([
    [2, () => when(rarely(scope), ["unreachable"])],
    [2, badDivision],
    [scope.profile.f32Share > 0, badTruncation],
    [3, badAccess],
    [scope.profile.bulkMemory > 0, badLength],
  ])(scope);
}
