// Calls, multiple values and globals.
import { test } from "node:test";

import { noiseWords } from "../support/memory_image.mjs";
import { expectSameAsV8 } from "../support/same_as_v8.mjs";
import { lines, ownRecord, watKernel } from "../support/wat_text.mjs";

const launch = { items: 128, input: noiseWords(2048) };
const own = ownRecord(64);
const word = (n) => `(i32.load offset=${4 * n} ${own})`;
const isOdd = "(i32.and (global.get $id) (i32.const 1))";

/** Stores its operands, which are on the stack. */
const KEEP = `(func $keep (param i32 i64 f32)
  (i32.store offset=32 ${own} (local.get 0))
  (i64.store offset=40 ${own} (local.get 1))
  (f32.store offset=48 ${own} (local.get 2)))`;

test("a function returns several values, from several places", () => {
  const churn = lines(
    30,
    (n) => `(local.set 0 (i32.add (i32.rotl (local.get 0) (i32.const ${n})) ${word(n % 8)}))`,
  );
  const fields = `${KEEP}
    (func $split (param i32 i64 f32) (result i32 i64 f32)
      (if (i32.and (local.get 0) (i32.const 1))
        (then (return (i32.const 7) (i64.mul (local.get 1) (local.get 1)) (local.get 2))))
      ${churn}
      (local.get 0) (i64.extend_i32_s (local.get 0)) (f32.neg (local.get 2)))`;
  const body = `${word(0)} (i64.load offset=8 ${own}) (f32.load offset=16 ${own})
    ${"call $split ".repeat(5)} call $keep`;
  return expectSameAsV8(watKernel(body, { fields }), launch);
});

test("blocks, ifs and br_table take and give several values", () =>
  expectSameAsV8(
    watKernel(
      `(block $outer (result i32 i64 f32)
         (block $inner (result i32 i64 f32)
           ${word(0)} ${word(1)}
           (if (param i32 i32) (result i32 i64) ${isOdd}
             (then i64.extend_i32_u)
             (else i32.sub (i64.const -5)))
           (f32.const 1.5)
           (br_if $outer (i32.and (global.get $id) (i32.const 2)))
           (br_table $inner $outer $inner (i32.shr_u (global.get $id) (i32.const 5))))
         (if (param f32) (result f32) (i32.and (global.get $id) (i32.const 4)) (then f32.neg)))
       call $keep`,
      { fields: KEEP },
    ),
    launch,
  ));

test("a loop's parameters change all at once", () =>
  expectSameAsV8(
    watKernel(`(local $a i32) (local $b i32) (local $c i32) (local $n i32)
      ${word(0)} ${word(1)} ${word(2)}
      (loop $rotate (param i32 i32 i32) (result i32 i32 i32)
        local.set $a local.set $b local.set $c
        (local.get $b) (local.get $a) (local.get $c)
        (br_if $rotate (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1)))
          (global.get $id))))
      local.set $a local.set $b local.set $c
      (i32.store ${own} (local.get $a))
      (i32.store offset=4 ${own} (local.get $b))
      (i32.store offset=8 ${own} (local.get $c))`),
    launch,
  ));

test("an operand keeps the value it had when it was pushed", () =>
  expectSameAsV8(
    watKernel(
      `(local $x i32)
       (local.set $x ${word(0)})
       (i32.store offset=16 ${own} (i32.sub (local.get $x) (local.tee $x ${word(1)})))
       (i32.store offset=20 ${own} (i32.sub ${word(2)} (call $overwrite)))
       (i32.store offset=24 ${own} (i32.sub (global.get $g) (call $overwrite)))`,
      {
        fields: `(global $g (mut i32) (i32.const 3))
          (func $overwrite (result i32)
            (global.set $g (i32.add (global.get $g) ${word(2)}))
            (i32.store offset=8 ${own} (global.get $g))
            (global.get $g))`,
      },
    ),
    launch,
  ));

test("a function with more parameters than WGSL allows", () => {
  const COUNT = 300;
  const fields = `(func $wide (param ${"i32 ".repeat(COUNT)}) (result i32)
    (i32.const 0) ${lines(COUNT, (n) => `(i32.const 31) i32.mul (local.get ${n}) i32.xor`)})`;
  const call = (salt) =>
    `(call $wide ${lines(COUNT, (n) => `(i32.add (local.get $x) (i32.const ${n * salt}))`)})`;
  const body = `(local $x i32) (local.set $x ${word(0)})
    ${lines(4, (n) => `(i32.store offset=${4 * n} ${own} ${call(n + 1)})`)}`;
  return expectSameAsV8(watKernel(body, { fields }), launch);
});

test("an expression longer than WGSL parsers can nest", () => {
  const chain = lines(
    2000,
    (n) => `(i32.add (global.get $id) (i32.const ${n})) ${n % 2 ? "i32.xor" : "i32.mul"}`,
  );
  return expectSameAsV8(watKernel(`${own} ${word(0)} ${chain} i32.store`), launch);
});

test("each invocation has its own globals, of every type", () => {
  const fields = `${KEEP}
    (global $count (mut i32) (i32.const -7))
    (global $wide (mut i64) (i64.const 0x1234567800000001))
    (global $float (mut f32) (f32.const -0x1.234p-130))
    (global $step i64 (i64.const 0xffffffff))
    (func $advance
      (global.set $count (i32.add (global.get $count) (i32.const 1)))
      (global.set $wide (i64.add (global.get $wide) (global.get $step)))
      (global.set $float (f32.neg (global.get $float))))`;
  const body = `(loop $again (call $advance)
    (br_if $again (i32.lt_s (global.get $count) (global.get $id))))
    (call $keep (global.get $count) (global.get $wide) (global.get $float))`;
  return expectSameAsV8(watKernel(body, { fields }), launch);
});

test("what the entry cannot reach may use anything", () =>
  expectSameAsV8(
    watKernel(`(i32.store ${own} (global.get $id))`, {
      imports: `(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))`,
      fields: `(table 1 funcref)
        (func $unused (export "unused") (param f64)
          (call $exit (memory.grow (i32.const 1)))
          (call_indirect (i32.const 0))
          (call $unused (f64.sqrt (local.get 0))))`,
    }),
    launch,
  ));
