import { anyPointer } from "./addresses.mjs";
import { sequence } from "./code.mjs";
import { expression } from "./expressions.mjs";
import { repeated, tripsLeft } from "./scope.mjs";
import { absorbAll } from "./statements.mjs";

/** What a callee may touch behind each pointer parameter. */
export const POINTEE_BYTES = 48;

/** Callees that fit the budgets left, and whose first result is `type` if that is given. */
export const availableCallees = (scope, type) =>
  scope.callees.filter(
    (callee) =>
      scope.func.hasRoom &&
      callee.mostRepeats <= tripsLeft(scope) &&
      (type === undefined || callee.results[0] === type),
  );

/** A call, whose results but the first `kept` go into variables. */
function call(scope, callee, kept) {
  // Drivers inline every call, so each one counts towards the size of its caller.
  scope.func.statementCount += Math.ceil(callee.statementCount / 2);
  repeated(scope, callee.mostRepeats);
  const operands = callee.params.map(({ type, isPointer }) =>
    isPointer ? anyPointer(scope, POINTEE_BYTES) : expression(scope, type, 1),
  );
  return sequence(["call", callee.name, ...operands], absorbAll(scope, callee.results.slice(kept)));
}

export const callStatement = (scope, callee = scope.random.pick(availableCallees(scope))) =>
  call(scope, callee, 0);

export const callForValue = (scope, type) =>
  call(scope, scope.random.pick(availableCallees(scope, type)), 1);
