// A synthetic C application of any size, as input for measuring compile speed. Every function
// differs from the others and can be reached from the entry.
import { Random } from "../../test/generator/random.mjs";
import { buildGuestText } from "../../test/support/guests.mjs";
import { DECLARATIONS, DEFINITIONS, functionBody } from "./fragments.mjs";

/** Calls go only to lower layers, which bounds the stack and rules out recursion. */
const LAYERS = 4;
const PARAMETERS = "(Context* context, uint32_t key, uint32_t count)";

/**
 * A function that makes one of several calls, chosen by a key.
 * @param {string} name
 * @param {string[]} callees
 */
function dispatcher(name, callees) {
  const cases = callees.map((callee, n) => `case ${n}: return ${callee}(context, key / 7, count);`);
  return `uint32_t ${name}${PARAMETERS} {
    switch (key % ${callees.length + 1}) { ${cases.join("\n")} }
    return key;
  }`;
}

/**
 * A translation unit, whose function `unit${unit}` leads to all of the others.
 * @param {number} unit
 * @param {number} functionCount
 */
function unitSource(unit, functionCount) {
  const random = new Random(unit);
  /** @type {string[]} */
  let lowerLayers = [];
  /** @type {Set<string>} */
  const uncalled = new Set();
  const pickCallee = () => {
    const fresh = lowerLayers.filter((name) => uncalled.has(name));
    const callee = random.pick(fresh.length > 0 && random.chance(0.6) ? fresh : lowerLayers);
    uncalled.delete(callee);
    return callee;
  };

  const parts = [DECLARATIONS];
  for (let layer = 0; layer < LAYERS; layer++) {
    const length = Math.ceil((functionCount - layer) / LAYERS);
    const names = Array.from({ length }, (_, n) => `unit${unit}_layer${layer}_task${n}`);
    for (const name of names) {
      const callees = layer === 0 ? [] : random.several(1, 3, pickCallee);
      parts.push(`uint32_t ${name}${PARAMETERS} {${functionBody(random, callees)}}`);
      uncalled.add(name);
    }
    lowerLayers = [...lowerLayers, ...names];
  }
  return [...parts, dispatcher(`unit${unit}`, [...uncalled])].join("\n\n");
}

/** @param {string[]} roots */
const entrySource = (roots) => `
  ${DECLARATIONS}
  ${DEFINITIONS}
  ${roots.map((root) => `uint32_t ${root}${PARAMETERS};`).join("\n")}
  ${dispatcher("any_unit", roots)}

  GASM_ENTRY void run(void) {
    uint32_t id = gasm_global_invocation_id_x();
    if (id >= CONTEXTS) return;
    Context* context = &contexts[id];
    context->status = any_unit(context, context->status + id, context->length);
  }`;

/**
 * Builds an application with clang at -O2, and returns the path of its Wasm.
 * @param {number} units
 * @param {number} functionsPerUnit
 */
export function buildApplication(units, functionsPerUnit) {
  const numbers = Array.from({ length: units }, (_, unit) => unit);
  const objects = numbers.map((unit) =>
    buildGuestText(".c", unitSource(unit, functionsPerUnit), { flags: ["-c", "-w"] }),
  );
  const roots = numbers.map((unit) => `unit${unit}`);
  return buildGuestText(".c", entrySource(roots), { flags: objects.map((file) => `-Wl,${file}`) });
}
