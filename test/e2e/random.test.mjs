// Random kernels against V8. To shrink a failure: node test/generator/soak.mjs SEED 1
import { test } from "node:test";

import { checkEverywhere, checkOnCpu } from "../generator/check.mjs";
import { generateKernel } from "../generator/kernel.mjs";

// Building pipelines takes most of a full check's time, so more seeds run on the cpu device alone.
const SEEDS_EVERYWHERE = 16;
const SEEDS_IN_ALL = 200;

for (let seed = 0; seed < SEEDS_IN_ALL; seed++) {
  const check = seed < SEEDS_EVERYWHERE ? checkEverywhere : checkOnCpu;
  test(`random kernel ${seed}`, () => check(generateKernel(seed)));
}
