// Code that leaves the operand stack as it found it.

import { availableCallees, callStatement } from "./calls.mjs";
import { get, hashToI32, removable, sequence, set } from "./code.mjs";
import { blockStatement, conditionalExit, ladder } from "./control.mjs";
import { expression } from "./expressions.mjs";
import { guarded } from "./guards.mjs";
import { columnLoop, countedLoop, fuelLoop, pointerLoop } from "./loops.mjs";
import {
  adjacentStores,
  bulkOperation,
  keptLoad,
  overlappingAccesses,
  readModifyWrite,
  store,
  throughAlias,
} from "./memory.mjs";
import { addToChecksum, pickType, pickVariable, tripsLeft } from "./scope.mjs";
import { rareTrap } from "./traps.mjs";

const MAX_DEPTH = 7;

/**
 * Takes a value into a variable. It mostly mixes with the old value, since plain assignments would
 * hide most of what was computed before them.
 */
export function absorb(scope, type, value) {
  const { random } = scope;
  const variable = pickVariable(scope, type);
  if (random.chance(type === "f32" ? 0.5 : 0.12)) return set(variable, value);
  if (random.chance(0.15)) return addToChecksum(type, value);
  if (type === "f32") return absorb(scope, "i32", hashToI32(type, value));
  return set(variable, [`${type}.${random.pick(["add", "sub", "xor"])}`, value, get(variable)]);
}

/** Takes values off the operand stack. */
export const absorbAll = (scope, types) =>
  sequence(...types.toReversed().map((type) => absorb(scope, type, sequence())));

export function assignment(scope) {
  const type = pickType(scope);
  return absorb(scope, type, expression(scope, type));
}

function globalAssignment(scope) {
  const { name, type } = scope.random.pick(scope.globals);
  const value = expression(scope, type);
  const keepsOld = type !== "f32" && scope.random.chance(0.7);
  return ["global.set", name, keepsOld ? [`${type}.add`, ["global.get", name], value] : value];
}

/** Two variables trade places, which in a loop is the hard case of leaving SSA form. */
function swap(scope) {
  const type = pickType(scope);
  const [first, second] = [pickVariable(scope, type), pickVariable(scope, type)];
  return sequence(get(first), get(second), set(first), set(second));
}

export function statement(outer) {
  const { random, profile, func } = outer;
  const scope = { ...outer, depth: outer.depth + 1 };
  func.statementCount++;
  const nests = func.hasRoom && scope.depth < MAX_DEPTH;
  const loops = nests && tripsLeft(scope) >= 3 && profile.loops;
  const { memory, branches } = profile;
  const code = random.weighted([
    [8, assignment],
    [scope.globals.length > 0, globalAssignment],
    [0.7, swap],
    [1 + 2 * memory, store],
    [memory, keptLoad],
    [memory, readModifyWrite],
    [nests && memory, overlappingAccesses],
    [nests && 2 * memory * profile.narrowShare, adjacentStores],
    [nests && 0.7 * memory, throughAlias],
    [0.7 * profile.bulkMemory, bulkOperation],
    [nests && 0.5 + 3 * branches, blockStatement],
    [nests && branches, ladder],
    [scope.labels.length > 1 ? 0.5 + 2 * branches : 0.2, conditionalExit],
    [nests && 2 * profile.guards, guarded],
    [2.5 * loops, countedLoop],
    [loops, pointerLoop],
    [loops, fuelLoop],
    [tripsLeft(scope) >= 16 && 0.5 * loops, columnLoop],
    [availableCallees(scope).length > 0 && 4, callStatement],
    [0.7 * profile.traps, rareTrap],
  ])(scope);
  return removable(code);
}

export const statements = (scope, fewest = 1, most = 3) =>
  sequence(
    ...scope.random.several(fewest, scope.func.hasRoom ? most : fewest, () => statement(scope)),
  );
