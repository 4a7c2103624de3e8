// Loads and stores of every width at every alignment, and invocations that share words.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { compile, runWithGasmc } from "../support/gasmc.mjs";
import { wat } from "../support/guests.mjs";
import { noiseWords, PAGE_BYTES } from "../support/memory_image.mjs";
import { DEVICES, expectSameAsV8, runWithTint } from "../support/same_as_v8.mjs";
import { ladder, ownRecord, times, watKernel } from "../support/wat_text.mjs";
import { countMatches } from "../support/wgsl_text.mjs";

const LOADS = [
  "i32.load8_s",
  "i32.load8_u",
  "i32.load16_s",
  "i32.load16_u",
  "i32.load",
  "f32.load",
  "i64.load8_s",
  "i64.load8_u",
  "i64.load16_s",
  "i64.load16_u",
  "i64.load32_s",
  "i64.load32_u",
  "i64.load",
];
const STORES = [
  "i32.store8",
  "i32.store16",
  "i32.store",
  "f32.store",
  "i64.store8",
  "i64.store16",
  "i64.store32",
  "i64.store",
];
const RECORD_BYTES = 32;
const input = noiseWords(PAGE_BYTES / 4);
const typeOf = (instruction) => instruction.slice(0, 3);
const atRecord = (bytes) => `(i32.add ${ownRecord(RECORD_BYTES)} ${bytes})`;

/** Copies between the first half of a record, at `place`, and its aligned last eight bytes. */
const copies = (place) => [
  ...LOADS.map(
    (load) => `(${typeOf(load)}.store offset=24 ${ownRecord(RECORD_BYTES)} (${load} ${place}))`,
  ),
  ...STORES.map(
    (store) => `(${store} ${place} (${typeOf(store)}.load offset=24 ${ownRecord(RECORD_BYTES)}))`,
  ),
];

/** Runs each case in `repeats` neighbouring invocations. */
function expectCases(cases, repeats) {
  const selector = `(i32.div_u (global.get $id) (i32.const ${repeats}))`;
  const wasm = watKernel(
    ladder(
      selector,
      [...cases, ""].map((code) => `${code} (br $done)`),
    ),
  );
  const caseAt = (address) => cases[Math.floor(address / RECORD_BYTES / repeats)];
  return expectSameAsV8(wasm, { items: cases.length * repeats, input, describe: caseAt });
}

// With no `align=`, an access claims its natural alignment, which here is mostly a lie.
describe("every width at every alignment", () => {
  const misalignment = "(i32.and (global.get $id) (i32.const 7))";

  test("known only at run time", () =>
    expectCases(
      [...copies(atRecord(misalignment)), ...copies(`offset=3 align=1 ${atRecord(misalignment)}`)],
      8,
    ));

  test("known from the offset", () =>
    expectCases(
      times(8, (offset) => copies(`offset=${offset} ${ownRecord(RECORD_BYTES)}`)).flat(),
      1,
    ));

  test("known to be even, or odd, and no more", () => {
    const even = atRecord("(i32.and (global.get $id) (i32.const 6))");
    return expectCases([...copies(even), ...copies(`offset=1 ${even}`)], 8);
  });
});

test("a load sees earlier stores that overlap it", () => {
  const place = (offset) => `offset=${offset} ${ownRecord(RECORD_BYTES)}`;
  const cases = ["i64.store8", "i64.store16", "i64.store32", "i64.store"].flatMap((store) =>
    times(
      8,
      (offset) => `
      (i32.store ${place(4)} (i32.const 0x11223344))
      (i32.store ${place(20)} (i32.load ${place(4)}))
      (${store} ${place(offset)} (i64.load ${place(24)}))
      (i32.store ${place(16)} (i32.load ${place(4)}))
      (i64.store ${place(24)} (i64.load16_s ${place(offset)}))`,
    ),
  );
  return expectCases(cases, 1);
});

test("a load in a loop sees stores through a pointer that only may be the same", () =>
  expectSameAsV8(
    watKernel(`(local $own i32) (local $other i32) (local $n i32) (local $sum i32)
      (local.set $own ${ownRecord(RECORD_BYTES)})
      (local.set $other
        ${atRecord("(i32.and (i32.load offset=28 (local.get $own)) (i32.const 7))")})
      (loop $again
        (local.set $sum (i32.add (local.get $sum) (i32.load (local.get $own))))
        (i32.store (local.get $other) (i32.mul (local.get $sum) (i32.const 31)))
        (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1)))
          (i32.const 5))))
      (i32.store offset=16 (local.get $own) (local.get $sum))`),
    { items: 128, input },
  ));

describe("neighbouring invocations that write parts of one word lose nothing", () => {
  for (const [store, stride, offset] of [
    ["i64.store8", 1, 0],
    ["i64.store16", 2, 0],
    ["i64.store16", 3, 1],
    ["i64.store32", 4, 1],
    ["i64.store", 9, 0],
  ]) {
    test(`${store} at ${stride} * id + ${offset}`, () => {
      const value = "(i64.mul (i64.extend_i32_u (global.get $id)) (i64.const 0x0123456789abcdef))";
      const wasm = watKernel(`(${store} offset=${offset} ${ownRecord(stride)} ${value})`);
      return expectSameAsV8(wasm, { items: 4096, input });
    });
  }

  test("from different workgroups", () =>
    expectSameAsV8(
      watKernel(`(i32.store8 (i32.or
        (i32.shl (i32.and (global.get $id) (i32.const 0x3fff)) (i32.const 2))
                                     (i32.shr_u (global.get $id) (i32.const 14)))
                             (i32.mul (global.get $id) (i32.const 37)))`),
      { items: 65536, input },
    ));
});

test("of racing writes to one byte, one wins", async () => {
  // Each value is a single bit, so that a blend of two, or a lost write, is none of them.
  const BYTES = 61;
  const wasm = watKernel(`(i32.store8 (i32.rem_u (global.get $id) (i32.const ${BYTES}))
    (i32.shl (i32.const 1) (i32.and (global.get $id) (i32.const 7))))`);
  const launch = { items: 16384, memoryBytes: PAGE_BYTES };
  const memories = DEVICES.map((device) => {
    const flags = ["--device", device, "--items", `${launch.items}`];
    return runWithGasmc(wasm, { memoryBytes: launch.memoryBytes, flags }).memory;
  });
  if (DEVICES.includes("webgpu")) memories.push(await runWithTint(compile(wasm), launch));
  for (const memory of memories) {
    const written = [...memory.subarray(0, BYTES)];
    assert.deepEqual(
      written.filter((byte) => !Number.isInteger(Math.log2(byte))),
      [],
    );
    assert.ok(memory.subarray(BYTES).every((byte) => byte === 0));
  }
});

test("an aligned word access is one array index", async () => {
  const { code } = await expectSameAsV8(
    watKernel(
      `(i32.store offset=4096 ${ownRecord(4)} (i32.mul (i32.load ${ownRecord(4)}) (i32.const 3)))`,
    ),
    { items: 1024, input },
  );
  assert.equal(countMatches(code, /\bmemory\[/g), 2, code);
});

test("memory may be imported", () =>
  expectSameAsV8(
    wat(`(module (import "env" "memory" (memory 1)) (data (i32.const 64) "imported")
      (func (export "main") (i64.store (i32.const 0) (i64.load (i32.const 64)))))`),
  ));

test("a load keeps its value when a later store changes part of the word", () =>
  expectSameAsV8(
    watKernel(`(local $old i32)
      (local.set $old (i32.load ${ownRecord(RECORD_BYTES)}))
      (i32.store8 ${ownRecord(RECORD_BYTES)} (i32.const 7))
      (i32.store offset=8 ${ownRecord(RECORD_BYTES)} (local.get $old))`),
    { items: 64, input },
  ));

test("bytes that branches choose are stored as one word, with no atomics", async () => {
  const storeChosen = (byte) => `(i32.store8 offset=${byte} ${ownRecord(4)}
    (if (result i32) (i32.and (global.get $id) (i32.const ${1 << byte}))
      (then (i32.div_u (global.get $id) (i32.const 3))) (else (i32.const ${byte}))))`;
  const wasm = watKernel(times(4, storeChosen).join(" "));
  const { code } = await expectSameAsV8(wasm, { items: 64, input });
  assert.doesNotMatch(code, /atomic/);
});
