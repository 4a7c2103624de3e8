import { regionAt } from "./addresses.mjs";
import { POINTEE_BYTES, callStatement } from "./calls.mjs";
import {
  constant,
  flatten,
  get,
  i32,
  nothing,
  plus,
  removable,
  sequence,
  set,
  signature,
} from "./code.mjs";
import { anyConstant } from "./constants.mjs";
import { expressions, widen } from "./expressions.mjs";
import { makeFrame } from "./frames.mjs";
import { INPUT_BYTES } from "./layout.mjs";
import {
  FunctionBuilder,
  addToChecksum,
  extend,
  invocationId,
  pickType,
  pickTypes,
} from "./scope.mjs";
import { statement } from "./statements.mjs";

const NO_FRAME = { prologue: nothing, observe: nothing, release: nothing, regions: [] };

const sliceAddress = ({ slices, sliceBytes }) =>
  plus(["i32.mul", invocationId, i32(sliceBytes)], slices);

function outermostScope(kernel, func) {
  const { layout } = kernel;
  const input = { bases: [i32(layout.input)], bytes: INPUT_BYTES, isShared: true };
  const bases = [get("$slice"), get("$slice"), sliceAddress(layout)];
  const scratch = { bases, bytes: layout.scratchBytes, writable: true, isShared: true };
  return {
    ...kernel,
    func,
    regions: [input, scratch],
    labels: [],
    indices: [],
    facts: [],
    repeats: 1,
    depth: 0,
    leave: nothing,
  };
}

function initialValue({ random, layout }, type) {
  const slot = ["i32.and", plus(invocationId, random.between(0, 31)), i32(INPUT_BYTES / 8 - 1)];
  const fromInput = [`${type}.load`, `offset=${layout.input}`, ["i32.shl", slot, i32(3)]];
  const hashedId = () => {
    const factor = (BigInt(random.bits()) << 32n) | BigInt(random.bits()) | 1n;
    return [`${type}.mul`, widen(random, type, plus(invocationId, 1)), constant(type, factor)];
  };
  return random.weighted([
    [4, () => fromInput],
    [type !== "f32" && 3, hashedId],
    [1, () => anyConstant(random, type)],
  ])();
}

/** Declares variables of every type in use, and gives most of them a value. */
function declareVariables(scope, extraCount) {
  const { random, func } = scope;
  const types = [
    "i32",
    "i32",
    "i64",
    "f32",
    ...random.several(0, extraCount, () => pickType(scope)),
  ];
  return sequence(
    ...types.map((type) => {
      const name = func.newLocal(type, `${type}_`);
      func.variables.push({ name, type });
      return random.chance(0.9) ? removable(set(name, initialValue(scope, type))) : nothing;
    }),
  );
}

/** The code of a function, from its first instruction to its last. */
function functionBody(outer, { start, publish, mustCall }) {
  const { random, profile, func } = outer;
  const setUp = sequence(set("$id", outer.id), set("$slice", sliceAddress(outer.layout)), start);
  // Nothing may leave the function from within the prologue, so that holds no statements.
  const budget = func.statementBudget;
  func.statementBudget = 0;
  const frame = random.chance(profile.frameShare) ? makeFrame(outer) : NO_FRAME;
  func.statementBudget = budget;

  const leave = sequence(frame.observe, publish, frame.release);
  const labels = [{ name: "$end", types: func.results }];
  const scope = { ...extend(outer, { labels, regions: frame.regions }), leave };
  const body = mustCall.map((callee) => removable(callStatement(scope, callee)));
  func.statementBudget += func.statementCount;
  while (func.hasRoom) body.push(statement(scope));
  const results = expressions(scope, func.results);
  const block = [
    "block",
    "$end",
    signature([], func.results),
    ...random.shuffled(body),
    ...results,
  ];
  return sequence(setUp, frame.prologue, block, leave);
}

/** A function's text, without the locals that shrinking has left unused. */
function definition(head, func, body) {
  const used = new Set(flatten(body).flat(Infinity));
  const locals = [{ name: "$id", type: "i32" }, { name: "$slice", type: "i32" }, ...func.locals]
    .filter(({ name }) => used.has(name))
    .map(({ name, type }) => ["local", name, type]);
  return ["func", head, ...locals, body];
}

export function makeCallee(kernel, name) {
  const { random, profile } = kernel;
  const budget = random.between(1, Math.ceil(profile.statementBudget / 3));
  const func = new FunctionBuilder(pickTypes(kernel, 3), budget);
  const params = random.several(0, 4, (index) => {
    const isPointer = random.chance(0.35);
    return { name: `$param${index}`, type: isPointer ? "i32" : pickType(kernel), isPointer };
  });
  func.variables.push(...params.filter(({ isPointer }) => !isPointer));
  const regions = params
    .filter(({ isPointer }) => isPointer)
    .map((param) => regionAt(param.name, POINTEE_BYTES));
  const callees = random.chance(0.5) ? kernel.callees : [];
  const scope = extend(outermostScope({ ...kernel, callees }, func), { regions });

  const start = declareVariables(scope, 0);
  const publish = sequence(
    ...func.variables.map((variable) =>
      removable(addToChecksum(variable.type, get(variable.name))),
    ),
  );
  const body = functionBody(scope, { start, publish, mustCall: [] });
  const head = sequence(
    name,
    ...params.map((param) => ["param", param.name, param.type]),
    signature([], func.results),
  );
  const { results, statementCount, mostRepeats } = func;
  const define = () => definition(head, func, body);
  return { name, params, results, statementCount, mostRepeats, body, define };
}

/** The entry, which ends by storing its variables and the globals in its slice. */
export function makeEntry(kernel) {
  const { random, profile, layout } = kernel;
  const func = new FunctionBuilder([], profile.statementBudget);
  const scope = outermostScope(kernel, func);
  const variables = declareVariables(scope, 5);
  const seedScratch =
    profile.bulkMemory > 0 && random.chance(0.6)
      ? removable(["memory.copy", get("$slice"), i32(layout.input), i32(96)])
      : nothing;

  const finalValues = [
    ...func.variables.map(({ name, type }) => ({ type, code: get(name) })),
    ...[...kernel.globals, { name: "$checksum", type: "i32" }].map(({ name, type }) => ({
      type,
      code: ["global.get", name],
    })),
  ];
  const publish = sequence(
    ...finalValues.map(({ type, code }, index) =>
      removable([
        `${type}.store`,
        `offset=${layout.scratchBytes + 8 * index}`,
        get("$slice"),
        code,
      ]),
    ),
  );
  const start = sequence(variables, seedScratch);
  const body = functionBody(scope, { start, publish, mustCall: kernel.callees });
  const head = sequence("$main", ["export", '"main"']);
  return { name: "$main", body, define: () => definition(head, func, body) };
}
