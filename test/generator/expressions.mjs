// Code that leaves one value. None of it traps: traps.mjs adds those, rarely.

import { availableCallees, callForValue } from "./calls.mjs";
import { bitWidth, constant, get, i32, replaceableValue } from "./code.mjs";
import { comparison, condition } from "./conditions.mjs";
import { anyConstant, edgeValue, maskValue, shiftCount } from "./constants.mjs";
import { blockValue } from "./control.mjs";
import { floatOperation, integerFromFloat } from "./floats.mjs";
import { load } from "./memory.mjs";
import { invocationId, pickVariable } from "./scope.mjs";

export const DIVISIONS = ["div_s", "div_u", "rem_s", "rem_u"];

export const widen = (random, type, code) =>
  type === "i64" ? [random.pick(["i64.extend_i32_s", "i64.extend_i32_u"]), code] : code;

function convert(random, from, to, code) {
  if (from === to) return code;
  return to === "i32" ? ["i32.wrap_i64", code] : widen(random, to, code);
}

function leaf(scope, type) {
  const { random, facts } = scope;
  const globals = scope.globals.filter((global) => global.type === type);
  const isInteger = type !== "f32";
  return random.weighted([
    [8, () => get(pickVariable(scope, type))],
    [2, () => anyConstant(random, type)],
    [globals.length, () => ["global.get", random.pick(globals).name]],
    [isInteger, () => widen(random, type, invocationId)],
    [
      isInteger && facts.length > 0 && 8,
      () => {
        const fact = random.pickRecent(facts);
        return convert(random, fact.type, type, get(fact.name));
      },
    ],
  ])();
}

function arithmetic(scope, type, operand) {
  const { random } = scope;
  const name = random.pick(["add", "add", "sub", "sub", "mul", "xor", "xor", "and", "or"]);
  const operands = [operand(), random.chance(0.35) ? anyConstant(random, type) : operand()];
  return [`${type}.${name}`, ...random.shuffled(operands)];
}

function masked({ random }, type, operand) {
  const name = random.pick(["and", "and", "and", "or"]);
  return [`${type}.${name}`, operand(), constant(type, maskValue(random, type))];
}

function shifted({ random }, type, operand) {
  const name = random.pick(["shl", "shl", "shr_u", "shr_u", "shr_s", "rotl", "rotr"]);
  return [`${type}.${name}`, operand(), random.chance(0.7) ? shiftCount(random, type) : operand()];
}

/** Two shifts by related counts, which fold into a mask, an extension or a rotation. */
function shiftPair(scope, type, operand) {
  const { random } = scope;
  const count = random.between(1, bitWidth(type) - 1);
  const near = (value) => constant(type, value + random.pick([0, 0, 0, 1, -1]));
  const shift = (name, code, by) => [`${type}.${name}`, code, near(by)];
  if (random.chance(0.6)) {
    const [inner, outer] = random.shuffled(["shl", random.pick(["shr_u", "shr_s"])]);
    return shift(outer, shift(inner, operand(), count), count);
  }
  const source = leaf(scope, type);
  const join = `${type}.${random.pick(["or", "xor", "add"])}`;
  return [join, shift("shl", source, count), shift("shr_u", source, bitWidth(type) - count)];
}

function unary({ random }, type, operand) {
  const names = ["clz", "ctz", "popcnt", "extend8_s", "extend16_s"];
  return [`${type}.${random.pick(type === "i64" ? [...names, "extend32_s"] : names)}`, operand()];
}

function division(scope, type, operand) {
  const { random, func } = scope;
  const name = random.pick(DIVISIONS);
  // Adding 1 maps -1 and 0, the divisors that can trap, to the two smallest unsigned numbers.
  const unsafeCount = name === "div_s" ? 2n : 1n;
  const bias = unsafeCount - 1n;
  const divisor = random.weighted([
    [
      3,
      () => {
        const value = edgeValue(random, type);
        const isSafe = BigInt.asUintN(bitWidth(type), value + bias) >= unsafeCount;
        return constant(type, isSafe ? value : random.pick([3, 7, 10, -3]));
      },
    ],
    [
      1,
      () => {
        const small = [`${type}.and`, operand(), constant(type, random.pick([7, 255, 0x7fffffff]))];
        return [`${type}.add`, small, constant(type, 1)];
      },
    ],
    [
      2,
      () => {
        const local = func.newLocal(type, "divisor");
        const biased = [`${type}.add`, get(local), constant(type, bias)];
        const isSafe = [`${type}.ge_u`, biased, constant(type, unsafeCount)];
        return ["select", ["local.tee", local, operand()], constant(type, 5), isSafe];
      },
    ],
  ])();
  return [`${type}.${name}`, operand(), divisor];
}

/** The shapes of min, max and abs, and their near misses. */
function selectByOrder(scope, type) {
  const { random } = scope;
  const first = leaf(scope, type);
  const second = leaf(scope, type);
  const negated = [`${type}.sub`, constant(type, 0), first];
  const isAbs = random.chance(0.25);
  const test = comparison(random, type, first, isAbs ? constant(type, 0) : second);
  return ["select", ...random.shuffled([first, isAbs ? negated : second]), test];
}

function changedWidth(scope, type, depth) {
  const { random } = scope;
  const highHalf = (code) => ["i64.shr_u", code, constant("i64", 32)];
  if (type === "i32") {
    const wide = expression(scope, "i64", depth);
    return ["i32.wrap_i64", random.chance(0.4) ? highHalf(wide) : wide];
  }
  const widened = () => widen(random, type, expression(scope, "i32", depth));
  return random.weighted([
    [3, widened],
    [1, () => ["i64.mul", widened(), widened()]],
    [1, () => highHalf([random.pick(["i64.mul", "i64.add", "i64.sub"]), widened(), widened()])],
    [1, () => ["i64.or", ["i64.shl", widened(), constant("i64", 32)], widened()]],
  ])();
}

function integerOperation(scope, type, operand, depth) {
  const { random, profile } = scope;
  return random.weighted([
    [10, arithmetic],
    [3, masked],
    [4, shifted],
    [1, shiftPair],
    [1.5, unary],
    [type === "i64" ? 0.7 : 1.5, division],
    [1, selectByOrder],
    [2, () => widen(random, type, condition(scope, depth))],
    [type === "i64" ? 4 : 8 * profile.i64Share, () => changedWidth(scope, type, depth)],
    [20 * profile.f32Share, () => integerFromFloat(scope, type, depth)],
  ])(scope, type, operand);
}

export function expression(scope, type, depth = scope.profile.expressionDepth) {
  const { random, profile, func } = scope;
  const simplest = [constant(type, 0), constant(type, 1)];
  if (depth <= 0) return replaceableValue(type, leaf(scope, type), simplest);

  const operand = () => {
    const code = expression(scope, type, depth - random.between(1, 2));
    simplest.push(code);
    return code;
  };
  const operation = type === "f32" ? floatOperation : integerOperation;
  const code = random.weighted([
    [24, () => operation(scope, type, operand, depth - 1)],
    [2, () => ["select", operand(), operand(), condition(scope, depth - 1)]],
    [1 + 3 * profile.memory, () => load(scope, type, depth - 1)],
    // This changes a variable whose old value may still be on the operand stack.
    [0.5, () => ["local.tee", pickVariable(scope, type), operand()]],
    [func.hasRoom && profile.branches, () => blockValue(scope, type)],
    [availableCallees(scope, type).length > 0, () => callForValue(scope, type)],
  ])();
  return replaceableValue(type, code, simplest);
}

export const expressions = (scope, types) => types.map((type) => expression(scope, type, 1));

/** An i32 that differs between invocations even if the variables have all become equal. */
export function varying(scope) {
  const mix = scope.random.pick(["i32.add", "i32.xor"]);
  return [mix, expression(scope, "i32", scope.random.between(0, 1)), invocationId];
}

/** An i32 from 0 to `mask` that differs between invocations. */
export const varyingUpTo = (scope, mask) => ["i32.and", varying(scope), i32(mask)];
