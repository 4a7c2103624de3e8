// Measures on V8 how much random kernels can reveal: a wrong value is only noticed if it is
// computed and then reaches memory. Run it after changing the generator.
//
//   node test/generator/measure.mjs FIRST COUNT

import { runReference } from "./check.mjs";
import { constant } from "./code.mjs";
import { generateKernel } from "./kernel.mjs";
import { Random } from "./random.mjs";

const SAMPLES_PER_KERNEL = 8;

/** Zero turns into all ones and back, so that conditions change too. */
const spoiled = (type, code) =>
  type === "f32"
    ? ["f32.reinterpret_i32", spoiled("i32", ["i32.reinterpret_f32", code])]
    : [`${type}.xor`, code, constant(type, -1)];

/** Whether the kernel leaves other memory, or traps elsewhere, with `code` in place of a part. */
function isNoticed(kernel, expected, part, code) {
  const original = part.code;
  part.code = code;
  const { memory, traps } = runReference(kernel);
  part.code = original;
  const output = (bytes) => bytes.subarray(kernel.layout.slices);
  return (
    traps.length !== expected.traps.length ||
    Buffer.compare(output(memory), output(expected.memory)) !== 0
  );
}

const [first = 0, count = 100] = process.argv.slice(2).map(Number);
const totals = { invocations: 0, finished: 0, trapping: 0, sampled: 0, computed: 0, noticed: 0 };
for (let seed = first; seed < first + count; seed++) {
  const kernel = generateKernel(seed);
  const expected = runReference(kernel);
  totals.invocations += kernel.layout.items;
  totals.finished += kernel.layout.items - expected.traps.length;
  if (expected.traps.length > 0) totals.trapping++;

  const values = kernel.parts().filter(({ type }) => type !== undefined);
  for (const part of new Random(seed).shuffled(values).slice(0, SAMPLES_PER_KERNEL)) {
    totals.sampled++;
    if (!isNoticed(kernel, expected, part, ["unreachable"])) continue;
    totals.computed++;
    if (isNoticed(kernel, expected, part, spoiled(part.type, part.code))) totals.noticed++;
  }
}

const report = (what, part, whole) =>
  console.log(`${what}: ${((100 * part) / whole).toFixed(1)}% (${part} of ${whole})`);
report("kernels with a trap", totals.trapping, count);
report("invocations that run to the end", totals.finished, totals.invocations);
report("expressions that some invocation computes", totals.computed, totals.sampled);
report("computed expressions whose value matters", totals.noticed, totals.computed);
