/** Tries the alternatives of one part, simplest first, and keeps the first that still fails. */
async function simplify(part, stillFails) {
  const original = part.code;
  for (const [index, alternative] of part.alternatives.entries()) {
    part.code = alternative;
    if (await stillFails()) {
      part.alternatives = part.alternatives.slice(0, index);
      return true;
    }
  }
  part.code = original;
  return false;
}

/**
 * Simplifies a kernel in place until no single change leaves `stillFails` true. Outer parts go
 * first, since each that can be dropped spares trying all that it holds.
 */
export async function shrink(kernel, stillFails) {
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = false;
    const tried = new Set();
    const untried = () => kernel.parts().find((part) => !tried.has(part));
    for (let part = untried(); part !== undefined; part = untried()) {
      tried.add(part);
      if (await simplify(part, stillFails)) hasShrunk = true;
    }
  }
}
