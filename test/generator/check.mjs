// Ways to run a generated kernel and compare it with V8.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expectSameMemory } from "../support/compare_memory.mjs";
import { gasmc } from "../support/gasmc.mjs";
import { scratchFolder } from "../support/paths.mjs";
import { runChecked } from "../support/process.mjs";
import { expectSameAsV8 } from "../support/same_as_v8.mjs";
import { runOnV8 } from "../support/v8_oracle.mjs";
import { MEMORY_BYTES } from "./layout.mjs";

// Each kernel overwrites the last, since a soak would fill the cache of guests with its thousands.
const folder = scratchFolder();
const wasmFile = join(folder, "kernel.wasm");
const savedFile = join(folder, "memory.bin");

/** Assembles a kernel and runs it on V8. */
export function runReference(kernel) {
  runChecked("wat2wasm", ["-", "-o", wasmFile], { input: kernel.wat() });
  return runOnV8(wasmFile, { items: kernel.layout.items });
}

/** Both host layouts, on every device and through both WGSL compilers. */
export async function checkEverywhere(kernel) {
  const traps = runReference(kernel).traps.length > 0;
  await expectSameAsV8(wasmFile, { items: kernel.layout.items, traps });
}

/** Both host layouts on the interpreter alone, which starts no driver. */
export function checkOnCpu(kernel) {
  const expected = runReference(kernel);
  for (const abi of ["single", "plan"]) {
    const label = `--device cpu --abi ${abi}`;
    const { status, stderr } = gasmc([
      "run",
      wasmFile,
      ...label.split(" "),
      "--verify-passes",
      "--items",
      `${kernel.layout.items}`,
      "--save",
      `0:${MEMORY_BYTES}=${savedFile}`,
    ]);
    const reportsTrap = abi === "plan" && expected.traps.length > 0;
    assert.equal(status, reportsTrap ? 1 : 0, `${label}: status ${status}\n${stderr}`);
    if (reportsTrap) assert.match(stderr, /trap/);
    else expectSameMemory(label, expected.memory, readFileSync(savedFile), kernel.layout);
  }
}
