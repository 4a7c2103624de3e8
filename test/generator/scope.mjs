// Every generator takes a scope: what the code at one place may use. Nested code gets a copy.
//
//   random     the source of choices
//   profile    this kernel's mix of features; see profile.mjs
//   layout     where things lie in memory; see layout.mjs
//   func       the function being written
//   id         code that reads the invocation's id from the imports
//   globals    mutable globals, as {name, type}
//   callees    finished functions that may be called
//   labels     branch targets, as {name, types}; a branch to any of them keeps every loop finite
//   regions    memory that this invocation may touch; see addresses.mjs
//   indices    i32 code that is congruent, modulo 2^32, to a number in a range: {code, min, max}
//   facts      locals that a guard or loop has compared with a number: {name, type, bound}
//   repeats    an upper bound on how often one invocation runs this place
//   depth      how many statements enclose it
//   leave      code that must run before the function returns

import { get, hashToI32, i32 } from "./code.mjs";

/** Bounds `repeats`, so that a kernel runs in milliseconds on an interpreter. */
export const MAX_REPEATS = 200;

/** Mutable state of one function. Random code assigns only `variables`, never other locals. */
export class FunctionBuilder {
  locals = [];
  variables = [];
  statementCount = 0;
  mostRepeats = 1;
  #labelCount = 0;

  constructor(results, statementBudget) {
    this.results = results;
    this.statementBudget = statementBudget;
  }

  get hasRoom() {
    return this.statementCount < this.statementBudget;
  }

  newLocal(type, stem) {
    const name = `$${stem}${this.locals.length}`;
    this.locals.push({ name, type });
    return name;
  }

  newLabel(stem) {
    return `$${stem}${this.#labelCount++}`;
  }
}

/** A nested scope, with `additions` appended to the lists of the same names. */
export function extend(scope, additions) {
  const lists = Object.entries(additions).map(([key, items]) => [key, [...scope[key], ...items]]);
  return { ...scope, ...Object.fromEntries(lists) };
}

export function repeated(scope, times) {
  const repeats = scope.repeats * Math.max(times, 1);
  scope.func.mostRepeats = Math.max(scope.func.mostRepeats, repeats);
  return { ...scope, repeats };
}

export const tripsLeft = (scope) => Math.floor(MAX_REPEATS / scope.repeats);

export const pickVariable = ({ random, func }, type) =>
  random.pick(func.variables.filter((variable) => variable.type === type)).name;

export const pickIntegerType = ({ random, profile }) =>
  random.chance(profile.i64Share) ? "i64" : "i32";

export const pickType = (scope) =>
  scope.random.chance(scope.profile.f32Share) ? "f32" : pickIntegerType(scope);

export const pickTypes = (scope, most) => scope.random.several(0, most, () => pickType(scope));

export const invocationId = get("$id");

/** Folds a value into a global that the entry stores before it ends. */
export const addToChecksum = (type, code) => [
  "global.set",
  "$checksum",
  ["i32.add", hashToI32(type, code), ["i32.mul", ["global.get", "$checksum"], i32(33)]],
];
