/**
 * One kernel's mix of features. Each kernel leaves some out and overdoes others, because a program
 * with a little of everything would switch most optimisations off: one byte store, say, changes how
 * all of memory is declared.
 */
export function pickProfile(random) {
  const emphasis = () => random.pick([0, 1, 1, 1, 3]);
  return {
    statementBudget: random.pick([10, 20, 30, 45]),
    expressionDepth: random.pick([1, 2, 2, 3]),
    i64Share: random.pick([0, 0.15, 0.3, 0.7]),
    f32Share: random.pick([0, 0, 0.08, 0.25]),
    narrowShare: random.pick([0, 0.3, 0.6]),
    misalignedShare: random.pick([0, 0, 0.2, 0.7]),
    frameShare: random.pick([0, 0, 0.5, 1]),
    calleeCount: random.pick([0, 0, 1, 2, 3]),
    traps: random.pick([0, 0, 1, 2]),
    branches: emphasis(),
    loops: emphasis(),
    guards: emphasis(),
    memory: emphasis(),
    bulkMemory: emphasis(),
  };
}
