// The twelve built-in ids, and the difference between a kernel and a program.
import assert from "node:assert/strict";
import { test } from "node:test";

import { expectRefused } from "../support/expect_cli.mjs";
import { compile, gasmc } from "../support/gasmc.mjs";
import { ID_NAMES } from "../support/grid.mjs";
import { wat } from "../support/guests.mjs";
import { expectSameAsV8 } from "../support/same_as_v8.mjs";
import { ownRecord, watKernel } from "../support/wat_text.mjs";

const FORMS = {
  global: {
    declare: (name) => `(import "gasm" "${name}" (global $${name} i32))`,
    read: (name) => `(global.get $${name})`,
  },
  function: {
    declare: (name) => `(import "gasm" "${name}" (func $${name} (result i32)))`,
    read: (name) => `(call $${name})`,
  },
};

/** Each invocation of a grid of up to 16 on each axis records all its ids, from a callee. */
function recordIds({ declare, read }) {
  const scaled = (axis, scale) =>
    `(i32.mul ${read(`global_invocation_id_${axis}`)} (i32.const ${scale}))`;
  const stores = ID_NAMES.map(
    (name, n) => `(i32.store offset=${4 * n} (local.get 0) ${read(name)})`,
  );
  return wat(`(module ${ID_NAMES.map(declare).join("\n")}
    (memory (export "memory") 4)
    (func $record (param i32) ${stores.join("\n")})
    (func (export "main")
      (call $record (i32.add ${scaled("x", 64)}
        (i32.add ${scaled("y", 1024)} ${scaled("z", 16384)})))))`);
}

for (const [name, form] of Object.entries(FORMS)) {
  test(`all ids as ${name}s, in three dimensions`, () =>
    expectSameAsV8(recordIds(form), { items: [12, 6, 10], workgroupSize: [4, 3, 2] }));
}

test("a grid that does not fill its last workgroups", () =>
  expectSameAsV8(recordIds(FORMS.function), { items: [9, 4, 3], workgroupSize: [4, 3, 2] }));

test("one id in both forms at once", () =>
  expectSameAsV8(
    watKernel(`(i32.store ${ownRecord(4)} (i32.add (global.get $id) (call $id)))`, {
      imports: `(import "gasm" "global_invocation_id_x" (func $id (result i32)))`,
    }),
    { items: 200 },
  ));

test("the manifest gives the workgroup size", () => {
  const sizeOf = (flags) => {
    const { dispatchInfo } = compile(recordIds(FORMS.global), flags).manifest;
    return ["X", "Y", "Z"].map((axis) => dispatchInfo[`workgroupSize${axis}`]);
  };
  assert.deepEqual(sizeOf([]), [64, 1, 1]);
  assert.deepEqual(sizeOf(["--workgroup-size", "4,3,2"]), [4, 3, 2]);
});

const COUNTING_PROGRAM = `(module (memory (export "memory") 1)
  (func (export "main") (local $n i32)
    (loop $again
      (i32.store (i32.const 8) (i32.add (i32.load (i32.const 8)) (i32.const 1)))
      (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1)))
        (i32.const 99))))))`;

for (const grid of [
  { items: 1 },
  { items: 1000 },
  { items: [8, 8, 4], workgroupSize: [4, 4, 2] },
]) {
  test(`a program runs once when ${grid.items} invocations start`, async () => {
    const { memory } = await expectSameAsV8(wat(COUNTING_PROGRAM), grid);
    assert.equal(memory[8], 99);
  });
}

test("a program that carries a global from call to call needs --abi plan", async () => {
  const wasm = wat(`(module (memory (export "memory") 1)
    (global $calls (mut i32) (i32.const 40))
    (func (export "main")
      (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
      (i32.store (i32.const 0) (global.get $calls))))`);
  expectRefused(gasmc(["compile", wasm, "--abi", "single"]), /plan/);
  await expectSameAsV8(wasm, { abis: ["plan"] });
});
