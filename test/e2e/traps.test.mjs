// A trap ends its invocation: earlier writes stay, nothing more is written, and others carry on.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { expectSameMemory } from "../support/compare_memory.mjs";
import { expectRefused } from "../support/expect_cli.mjs";
import { gasmc, runWithGasmc } from "../support/gasmc.mjs";
import { noiseWords, PAGE_BYTES } from "../support/memory_image.mjs";
import { DEVICES, expectSameAsV8 } from "../support/same_as_v8.mjs";
import { ladder, ownRecord, times, watKernel } from "../support/wat_text.mjs";

const RECORD_BYTES = 16;
const RECORDS_AT = 1024;
/** A zero that the compiler cannot know to be one. */
const ZERO = "(i32.load (i32.const 512))";
const opaque = (value) => `(i32.add ${ZERO} (i32.const ${value}))`;
const mark = (word) =>
  `(i32.store offset=${RECORDS_AT + 4 * word} ${ownRecord(RECORD_BYTES)} (i32.const ${word + 1}))`;
const keep = (value) => `(i32.store offset=${RECORDS_AT + 12} ${ownRecord(RECORD_BYTES)} ${value})`;

/** Noise everywhere but at ZERO, so that a stray write of any value shows. */
const noisyPage = () => noiseWords(PAGE_BYTES / 4).fill(0, 128, 129);

/** Invocation n runs case n between two writes; later ones run none. Every case must trap. */
async function expectAllTrap(cases, module) {
  const branches = [...cases, ""].map((code) => `${code} (br $done)`);
  const wasm = watKernel(`${mark(0)} ${ladder("(global.get $id)", branches)} ${mark(1)}`, module);
  const { traps } = await expectSameAsV8(wasm, {
    items: 128,
    input: noisyPage(),
    traps: true,
    describe: (address) => cases[Math.floor((address - RECORDS_AT) / RECORD_BYTES)] ?? "",
  });
  assert.deepEqual(
    traps.map(({ invocation }) => invocation),
    times(cases.length, Number),
  );
}

test("each kind of trap ends the invocation", () =>
  expectAllTrap(
    [
      "unreachable",
      keep(`(i32.div_u (i32.const 1) ${ZERO})`),
      keep(`(i32.rem_s (global.get $id) (i32.const 0))`),
      keep(`(i32.div_s ${opaque(-(2 ** 31))} ${opaque(-1)})`),
      keep(`(i32.wrap_i64 (i64.div_u (i64.const 1) (i64.extend_i32_u ${ZERO})))`),
      keep(`(i32.trunc_f32_s (f32.reinterpret_i32 ${opaque(0x7fc00000)}))`),
      keep(`(i32.trunc_f32_u (f32.convert_i32_s ${opaque(-5)}))`),
      `(call $abort ${"(i32.const 0) ".repeat(4)})`,
    ],
    { imports: `(import "env" "abort" (func $abort (param i32 i32 i32 i32)))` },
  ));

test("an instruction traps even if its result is unused", () =>
  expectAllTrap([
    `(drop (i32.div_u (i32.const 1) ${ZERO}))`,
    `(drop (i32.load ${opaque(PAGE_BYTES)}))`,
    `(drop (i32.trunc_f32_s (f32.reinterpret_i32 ${opaque(0x7f800000)})))`,
    keep(`(i32.mul (i32.const 0) (i32.load ${opaque(-4)}))`),
    keep(`(select (i32.const 1) (i32.load ${opaque(-4)}) (i32.const 1))`),
  ]));

test("a trap leaves every loop and every caller", () => {
  // Large and called often, so that it stays a function.
  const padding = times(
    40,
    (n) => `(local.set 0 (i32.rotl (i32.xor (local.get 0) (local.get 1)) (i32.const ${n})))`,
  );
  const fields = `
    (func $inner (param i32 i32) (result i32)
      (local.set 1 (i32.div_u (i32.const 100) (local.get 1)))
      ${padding.join("\n")} ${keep("(local.get 0)")} (local.get 0))
    (func $outer (param $left i32)
      (loop $forever
        (drop (call $inner (call $inner (i32.const 5) (local.get $left)) (i32.const 3)))
        ${mark(2)}
        (local.set $left (i32.sub (local.get $left) (i32.const 1)))
        (br $forever)))`;
  return expectAllTrap(
    [
      `(call $outer ${ZERO})`,
      `(call $outer ${opaque(7)})`,
      `(loop (loop (br_if 0 (call $inner (i32.const 1) ${ZERO}))) (br 0))`,
      keep(`(call $inner (i32.const 1) ${ZERO})`),
    ],
    { fields },
  );
});

test("a trap is not moved out of the branch or the loop that guards it", () =>
  expectSameAsV8(
    watKernel(`(local $n i32)
      (local.set $n (i32.and (global.get $id) (i32.const 3)))
      (loop $again
        (if (i32.gt_u (local.get $n) ${opaque(10)})
          (then ${keep(`(i32.add (i32.load ${opaque(-4)}) (i32.div_u (i32.const 1) ${ZERO}))`)}))
        (br_if $again (i32.ge_s (local.tee $n (i32.sub (local.get $n) (i32.const 1)))
          (i32.const 0))))
      ${mark(1)}`),
    { items: 64 },
  ));

describe("out of bounds", () => {
  const WIDTHS = [
    ["i32.store8", "i32.load8_u", 1],
    ["i32.store16", "i32.load16_s", 2],
    ["i32.store", "i32.load", 4],
    ["i64.store", "i64.load", 8],
  ];
  const accessesAt = (address, offset = 0) =>
    WIDTHS.flatMap(([store, load, bytes]) => [
      `(${store} offset=${offset} ${address(bytes)} (${store.slice(0, 3)}.const -1))`,
      keep(`(${load.slice(0, 3)}.eqz (${load} offset=${offset} ${address(bytes)}))`),
    ]);

  for (const [name, spell] of [
    ["run-time", opaque],
    ["constant", (value) => `(i32.const ${value})`],
  ]) {
    test(`an access at a ${name} address lands nowhere, not even in part`, () =>
      expectAllTrap([
        ...accessesAt((bytes) => spell(PAGE_BYTES - bytes + 1)),
        ...[PAGE_BYTES, 2 ** 30, 2 ** 31, -8, -1].flatMap((at) => accessesAt(() => spell(at))),
      ]));

    test(`a ${name} address and its offset do not wrap`, () =>
      expectAllTrap([
        ...accessesAt(() => spell(-8), 16),
        ...accessesAt(() => spell(16), 2 ** 32 - 8),
        ...accessesAt(() => spell(2 ** 31), 2 ** 31),
        ...accessesAt(() => spell(0), 2 ** 32 - 1),
      ]));
  }

  test("but i32.add does wrap, and the last bytes are in bounds", () => {
    const wrapped = (bytes) => `(i32.add ${opaque(-16)} (i32.const ${PAGE_BYTES + 16 - bytes}))`;
    return expectSameAsV8(
      watKernel(`(br_if 0 (global.get $id)) ${accessesAt(wrapped).join("\n")}`),
      { input: noisyPage() },
    );
  });

  test("a loop writes everything up to the end of memory before it traps", () =>
    expectSameAsV8(
      watKernel(`(local $at i32)
        (local.set $at ${ownRecord(4)})
        (loop $again
          (i32.store (local.get $at) (i32.add (local.get $at) (i32.const 1)))
          (local.set $at (i32.add (local.get $at) (i32.const 256)))
          (br_if $again (i32.lt_u (local.get $at) (i32.const 70000))))`),
      { items: 64, traps: true },
    ));
});

describe("memory is as large as the bound buffer", () => {
  /** The invocations write across three pages; the module declares two. */
  const spread = () =>
    watKernel(`(i32.store ${ownRecord(1024)} (i32.add (memory.size) (global.get $id)))`, {
      pages: 2,
    });

  test("larger than declared", () =>
    expectSameAsV8(spread(), { items: 192, memoryBytes: 3 * PAGE_BYTES }));

  test("smaller than declared", () =>
    expectSameAsV8(spread(), { items: 192, memoryBytes: PAGE_BYTES, traps: true }));

  test("a constant address within the declared size but beyond the buffer", () =>
    expectSameAsV8(
      watKernel(`${mark(0)} (i32.store (i32.const 100000) (i32.const 7)) ${mark(1)}`, { pages: 2 }),
      { items: 64, memoryBytes: PAGE_BYTES, traps: true },
    ));

  test("not a whole number of pages", () => {
    const wasm = watKernel(`(i32.store ${ownRecord(4)} (i32.add (global.get $id) (i32.const 1)))`);
    const expected = new Uint8Array(Uint32Array.from(times(25, (n) => n + 1)).buffer);
    for (const device of DEVICES) {
      const flags = ["--device", device, "--abi", "single", "--items", "64"];
      const { memory, stderr } = runWithGasmc(wasm, { memoryBytes: 100, flags });
      assert.ok(memory, stderr);
      expectSameMemory(device, expected, memory);
    }
  });
});

test("run reports the kind, the function and the lowest invocation of a trap", () => {
  const wasm = watKernel(`(i32.store ${ownRecord(4)} (call $share (global.get $id)))`, {
    fields: `(func $share (param i32) (result i32)
      (i32.div_u (i32.const 9) (i32.lt_u (local.get 0) (i32.const 137))))`,
  });
  for (const device of DEVICES) {
    const outcome = gasmc(["run", wasm, "--device", device, "--items", "300"]);
    expectRefused(outcome, /divi\w+ by zero/, /share/, /\b137\b/);
  }
});

test("a trap in a callee that only computes ends the caller before its store", () =>
  expectSameAsV8(
    watKernel(`(i32.store ${ownRecord(4)} (i32.add (i32.const 5) (call $ratio (global.get $id))))`, {
      fields: `(func $ratio (param i32) (result i32) (i32.div_u (i32.const 1000) (local.get 0)))`,
    }),
    { items: 64, traps: true, flags: ["--no-optimize"] },
  ));
