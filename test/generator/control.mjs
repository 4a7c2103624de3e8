// Blocks, ifs and branches, with any number of parameters and results.

import { i32, nothing, plus, removable, sequence, signature, when } from "./code.mjs";
import { condition, unlikelyCondition } from "./conditions.mjs";
import { expression, expressions, varying, varyingUpTo } from "./expressions.mjs";
import { extend, pickType, pickTypes } from "./scope.mjs";
import { absorbAll, assignment, statements } from "./statements.mjs";

/** Labels to which one br_table can carry the same values. */
const labelsTaking = ({ labels }, types) =>
  labels.filter((label) => label.types.join() === types.join());

/** Branches to the outermost label end the function, so they get the least weight. */
const pickLabel = ({ random, labels }) =>
  random.weighted(labels.map((label, index) => [index === 0 ? 0.2 : 1, label]));

function tableIndex(scope, entries) {
  const { random } = scope;
  return random.weighted([
    [3, () => ["i32.rem_u", varying(scope), i32(entries + 1)]],
    [2, () => plus(varyingUpTo(scope, entries > 4 ? 15 : 3), -random.between(0, 2))],
    [0.3, () => expression(scope, "i32", 1)],
  ])();
}

function branchTable(scope) {
  const { random } = scope;
  const { types } = pickLabel(scope);
  const targets = random.several(1, 7, () => random.pick(labelsTaking(scope, types)).name);
  return ["br_table", ...targets, ...expressions(scope, types), tableIndex(scope, targets.length)];
}

/** Valid only where the operand stack is polymorphic. */
function deadCode(scope) {
  return removable(
    scope.random.weighted([
      [6, () => nothing],
      [1, () => assignment(scope)],
      [1, () => sequence(["unreachable"], ["i64.add"], ["drop"])],
      [1, () => sequence(["unreachable"], ["select"], ["drop"])],
      [1, () => ["block", ["loop", ["br_if", 1, expression(scope, "i32", 0)], ["br", 0]]]],
    ])(),
  );
}

/** Never falls through. */
function jump(scope) {
  const { random, func } = scope;
  const type = pickType(scope);
  const abandoned = random.chance(0.15) ? expression(scope, type, 0) : nothing;
  const branch = random.weighted([
    [
      6,
      () => {
        const { name, types } = pickLabel(scope);
        return ["br", name, ...expressions(scope, types)];
      },
    ],
    [2, () => branchTable(scope)],
    [0.7, () => sequence(...expressions(scope, func.results), scope.leave, ["return"])],
  ])();
  return sequence(abandoned, branch, deadCode(scope));
}

export function conditionalExit(scope) {
  if (scope.random.chance(0.4)) {
    return when(unlikelyCondition(scope), statements(scope, 0, 1), jump(scope));
  }
  const { name, types } = pickLabel(scope);
  const branch = ["br_if", name, ...expressions(scope, types), unlikelyCondition(scope)];
  return sequence(branch, absorbAll(scope, types));
}

/** The inside of a block or of one arm of an if. */
function arm(scope, params, results, jumpChance) {
  const { random } = scope;
  // Parameters that are also the first results may stay on the operand stack throughout.
  const staysPut = params.every((type, index) => type === results[index]) && random.chance(0.5);
  const kept = staysPut ? params.length : 0;
  const body = sequence(absorbAll(scope, params.slice(kept)), statements(scope));
  if (random.chance(jumpChance)) return sequence(body, jump(scope));
  return sequence(body, ...expressions(scope, results.slice(kept)));
}

/** A block or an if, with the code for its parameters. It leaves `results`. */
function structured(outer, params, results) {
  const { random, func } = outer;
  const name = func.newLabel("block");
  const scope = extend(outer, { labels: [{ name, types: results }] });
  const head = sequence(name, signature(params, results));
  const operands = expressions(outer, params);
  if (random.chance(0.4)) {
    return sequence(...operands, ["block", head, arm(scope, params, results, 0.05)]);
  }
  const test = condition(outer);
  const consequent = ["then", arm(scope, params, results, 0.2)];
  const needsElse = params.join() !== results.join() || random.chance(0.5);
  const alternative = needsElse ? ["else", arm(scope, params, results, 0.1)] : nothing;
  return sequence(...operands, ["if", head, test, consequent, alternative]);
}

export function blockStatement(scope) {
  const { random } = scope;
  const results = random.chance(0.5) ? [] : pickTypes(scope, 3);
  const params = random.pick([[], [], results, pickTypes(scope, 2)]);
  return sequence(structured(scope, params, results), absorbAll(scope, results));
}

/** As an operand, this runs while the operands before it wait on the stack. */
export function blockValue(scope, type) {
  const params = scope.random.chance(0.2) ? pickTypes(scope, 2) : [];
  return structured({ ...scope, depth: scope.depth + 1 }, params, [type]);
}

/** A switch as compilers write it: nested blocks around a br_table, each followed by one case. */
export function ladder(outer) {
  const { random, func } = outer;
  const types = random.chance(0.75) ? [] : pickTypes(outer, 2);
  const exit = { name: func.newLabel("switch"), types: [] };
  const cases = random.several(2, 6, () => ({ name: func.newLabel("case"), types }));
  const around = (count) => extend(outer, { labels: [exit, ...cases.slice(count).reverse()] });

  const strays = labelsTaking(around(cases.length), types).slice(1);
  const extra = random.several(0, 4, () => random.pick([...cases, ...strays]));
  const targets = random.shuffled([...cases, ...extra]).map(({ name }) => name);
  const index = tableIndex(outer, targets.length - 1);
  let code = ["br_table", ...targets, ...expressions(outer, types), index];

  cases.forEach(({ name }, position) => {
    const scope = around(position + 1);
    const isLast = position === cases.length - 1;
    const body = sequence(absorbAll(scope, types), statements(scope, 1, 2));
    const ending = random.weighted([
      [4, () => ["br", exit.name]],
      [3, () => sequence(...expressions(scope, isLast ? [] : types))],
      [1, () => jump(scope)],
    ])();
    code = sequence(["block", name, signature([], types), code], body, ending);
  });
  return ["block", exit.name, code];
}
