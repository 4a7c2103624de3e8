// Runs many random kernels against V8, and keeps and shrinks those that fail.

import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { checkEverywhere, checkOnCpu } from "./check.mjs";
import { generateKernel } from "./kernel.mjs";
import { shrink } from "./shrink.mjs";

const USAGE = "usage: node test/generator/soak.mjs FIRST COUNT [--device cpu] [--no-shrink]";
const SEEDS_PER_REPORT = 100;

/** The message with which a check fails, or undefined if it passes. */
async function failureOf(check, kernel) {
  try {
    await check(kernel);
    return undefined;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

/** What stays the same about a failure as its kernel shrinks, so that no other takes its place. */
const symptom = (message) => message?.split("\n")[0].replace(/\S*[\d/]\S*/g, "");

async function shrinkFailure(check, kernel) {
  const quickCheck = (await failureOf(checkOnCpu, kernel)) ? checkOnCpu : check;
  const wanted = symptom(await failureOf(quickCheck, kernel));
  await shrink(kernel, async () => symptom(await failureOf(quickCheck, kernel)) === wanted);
  return failureOf(quickCheck, kernel);
}

let keptFolder;

function keep(name, kernel, failure = "") {
  keptFolder ??= mkdtempSync(join(tmpdir(), "gasmc-soak-"));
  const file = join(keptFolder, name);
  const notes = `--items ${kernel.layout.items}\n${failure.trimEnd()}`.replace(/^/gm, ";; ");
  writeFileSync(file, `${notes}\n${kernel.wat()}`);
  console.log(`  ${file}`);
}

const { values, positionals } = parseArgs({
  options: { device: { type: "string" }, "no-shrink": { type: "boolean" } },
  allowPositionals: true,
});
const [first, count] = positionals.map(Number);
if (![first, count].every(Number.isInteger) || (values.device ?? "cpu") !== "cpu") {
  console.error(USAGE);
  process.exit(2);
}

const check = values.device === "cpu" ? checkOnCpu : checkEverywhere;
let failures = 0;
for (let done = 1; done <= count; done++) {
  const seed = first + done - 1;
  const kernel = generateKernel(seed);
  const failure = await failureOf(check, kernel);
  if (failure !== undefined) {
    failures++;
    console.log(`seed ${seed}: ${failure.trimEnd().split("\n").slice(0, 4).join("\n")}`);
    keep(`${seed}.wat`, kernel, failure);
    if (!values["no-shrink"]) keep(`${seed}.small.wat`, kernel, await shrinkFailure(check, kernel));
  }
  if (done % SEEDS_PER_REPORT === 0 || done === count) console.log(`${failures} of ${done} failed`);
}
process.exitCode = failures > 0 ? 1 : 0;
