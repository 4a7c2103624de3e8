// `gasmc check --strict` enforces Gasm v0.1 as written; plain `check` accepts whatever compiles.
import assert from "node:assert/strict";
import { test } from "node:test";

import { expectRefused } from "../support/expect_cli.mjs";
import { gasmc, gasmcChecked } from "../support/gasmc.mjs";
import { wat } from "../support/guests.mjs";

const MEMORY = `(memory (export "memory") 1)`;
const MAIN = `(func (export "main") (i32.store (i32.const 0) (i32.const 1)))`;

test("Gasm passes, in silence", () => {
  const wasm = wat(`(module (import "gasm" "workgroup_id_y" (global i32))
    (import "gasm" "sin" (func (param f32) (result f32))) ${MEMORY} (table 1 funcref) ${MAIN})`);
  assert.deepEqual(gasmc(["check", wasm, "--strict"]), { status: 0, stdout: "", stderr: "" });
});

for (const [name, fields, cause] of [
  ["no memory", `(func (export "main"))`, /memory/],
  ["a memory that is not exported", `(memory 1) ${MAIN}`, /memory/],
  ["a memory exported under another name", `(memory (export "heap") 1) ${MAIN}`, /memory/],
  [
    "an imported memory",
    `(import "env" "memory" (memory 1)) (export "memory" (memory 0)) ${MAIN}`,
    /import/,
  ],
  ["two tables", `${MEMORY} (table 1 funcref) (table 1 funcref) ${MAIN}`, /table/],
  [
    "an import from env",
    `(import "env" "abort" (func (param i32 i32 i32 i32))) ${MEMORY} ${MAIN}`,
    /abort/,
  ],
  [
    "an id as a function",
    `(import "gasm" "workgroup_id_x" (func (result i32))) ${MEMORY} ${MAIN}`,
    /workgroup_id_x/,
  ],
  [
    "unreachable, even where nothing calls it",
    `${MEMORY} ${MAIN} (func unreachable)`,
    /unreachable/,
  ],
]) {
  test(`only --strict refuses ${name}`, () => {
    const wasm = wat(`(module ${fields})`);
    assert.equal(gasmcChecked(["check", wasm]).stdout, "");
    expectRefused(gasmc(["check", wasm, "--strict"]), cause);
  });
}
