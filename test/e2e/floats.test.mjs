// f32 arithmetic is the device's own, so it is compared loosely and on ordinary values. Whatever
// only moves bits, and every conversion to an integer, is exact.
import { describe, test } from "node:test";

import {
  A,
  B,
  expectExpressionsSameAsV8,
  expectInstructionsSameAsV8,
  withOneConstant,
  withOnlyConstants,
} from "../support/expression_table.mjs";
import {
  constant,
  f32Bits,
  f32FromBits,
  integerEdges,
  ORDINARY_FLOATS,
  pairs,
  singly,
  SPECIAL_FLOATS,
} from "../support/operands.mjs";

const type = "f32";
const ARITHMETIC = ["add", "sub", "mul", "div", "min", "max"];
const COMPARISONS = ["eq", "ne", "lt", "gt", "le", "ge"];
const FEW_ORDINARY = [1, -1, 0.1, 2.5, -123456.5].map(f32Bits);
const ALL_FLOATS = [...ORDINARY_FLOATS, ...SPECIAL_FLOATS];
/** WGSL allows a division 2.5 units in the last place. */
const floatTolerance = 4 * 2 ** -23;

const typed = (operations) => operations.map((operation) => `f32.${operation}`);

describe("on ordinary values", () => {
  for (const [name, operations, options] of [
    ["arithmetic", ARITHMETIC, { floatTolerance }],
    ["comparisons", COMPARISONS, { resultType: "i32" }],
  ]) {
    test(`${name}: both operands from memory, and both constant`, () =>
      expectInstructionsSameAsV8({
        type,
        instructions: typed(operations),
        rows: pairs(ORDINARY_FLOATS),
        constantRows: pairs(FEW_ORDINARY),
        ...options,
      }));

    test(`${name}: a constant on either side`, () =>
      expectExpressionsSameAsV8({
        type,
        expressions: withOneConstant(type, operations, FEW_ORDINARY),
        rows: singly(ORDINARY_FLOATS),
        ...options,
      }));
  }

  test("square root", () =>
    expectInstructionsSameAsV8({
      type,
      instructions: ["f32.sqrt"],
      floatTolerance,
      rows: singly(ORDINARY_FLOATS.filter((bits) => f32FromBits(bits) > 0)),
    }));

  test("rounding is exact, but for the sign of zero", () =>
    expectInstructionsSameAsV8({
      type,
      instructions: typed(["ceil", "floor", "trunc", "nearest"]),
      rows: singly(ORDINARY_FLOATS),
      floatTolerance: 0,
    }));

  test("adding and subtracting 2^23 rounds", () => {
    const rounded = (magic) => `(f32.sub (f32.add ${A} (f32.const ${magic})) (f32.const ${magic}))`;
    return expectExpressionsSameAsV8({
      type,
      expressions: [
        rounded(2 ** 23),
        rounded(1.5 * 2 ** 23),
        `(f32.add (f32.add ${A} (f32.const 0x1p23)) (f32.const -0x1p23))`,
        `(f32.sub ${A} ${rounded(2 ** 23)})`,
      ],
      rows: singly([0.25, 0.75, 1.3, 2.7, 1000.4, 99999.9].map(f32Bits)),
      floatTolerance: 0,
    });
  });
});

describe("on NaNs, infinities and subnormals", () => {
  test("neg and abs keep every bit", () =>
    expectInstructionsSameAsV8({
      type,
      instructions: typed(["neg", "abs"]),
      rows: singly(ALL_FLOATS),
    }));

  test("load, store, select, copysign and reinterpret keep every bit", () =>
    expectExpressionsSameAsV8({
      type,
      expressions: [
        A,
        `(f32.copysign ${A} ${B})`,
        `(f32.neg (f32.abs (f32.neg ${A})))`,
        `(select ${A} ${B} (i32.and (global.get $id) (i32.const 1)))`,
        `(if (result f32) (i32.and (global.get $id) (i32.const 1)) (then ${A})
          (else (f32.neg ${B})))`,
        `(f32.reinterpret_i32 (i32.xor (i32.reinterpret_f32 ${A}) (i32.reinterpret_f32 ${B})))`,
      ],
      rows: pairs(ALL_FLOATS),
    }));

  test("constants keep every bit", () =>
    expectExpressionsSameAsV8({
      type,
      expressions: [
        ...ALL_FLOATS.flatMap((bits) => [
          constant(type, bits),
          `(f32.reinterpret_i32 ${constant("i32", bits)})`,
          `(f32.reinterpret_i32
            (i32.add (i32.reinterpret_f32 ${constant(type, bits)}) (i32.const 1)))`,
          `(select ${constant(type, bits)} ${A} (i32.and (global.get $id) (i32.const 1)))`,
        ]),
        ...withOneConstant(type, ["copysign"], SPECIAL_FLOATS),
      ],
      rows: singly([1.5, -2].map(f32Bits)),
    }));

  test("x != x finds NaNs", () =>
    expectExpressionsSameAsV8({
      type,
      resultType: "i32",
      expressions: [
        `(f32.ne ${A} ${A})`,
        `(f32.eq ${A} ${A})`,
        `(if (result i32) (f32.ne ${A} ${A}) (then (i32.const 5)) (else (i32.const 6)))`,
      ],
      rows: singly(ALL_FLOATS),
    }));

  test("constant arithmetic that overflows or divides by zero gives infinity", () =>
    expectExpressionsSameAsV8({
      type,
      expressions: [
        ...withOnlyConstants(
          type,
          ["f32.div"],
          [
            [1, 0],
            [-1, 0],
            [1, -0],
          ].map((row) => row.map(f32Bits)),
        ),
        ...withOnlyConstants(
          type,
          typed(["add", "mul"]),
          [
            [3e38, 3e38],
            [-Infinity, 2],
          ].map((row) => row.map(f32Bits)),
        ),
      ],
    }));

  // The results are up to the device, but spelt literally these would not be valid WGSL at all.
  test("such constants are accepted as operands of arithmetic", () =>
    expectExpressionsSameAsV8({
      type,
      expressions: [
        ...withOneConstant(type, ARITHMETIC, SPECIAL_FLOATS),
        ...withOneConstant(type, COMPARISONS, [Infinity, NaN].map(f32Bits)).map(
          (comparison) => `(f32.convert_i32_u ${comparison})`,
        ),
        ...withOnlyConstants(type, typed(["sqrt", "floor", "nearest"]), singly(SPECIAL_FLOATS)),
        "(f32.div (f32.const 0) (f32.const 0))",
        "(f32.sub (f32.const inf) (f32.const inf))",
      ],
      rows: [[f32Bits(2)]],
      outliers: Infinity,
    }));
});

describe("conversions", () => {
  const limits = [1, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64].flatMap((limit) => [limit, -limit]);
  const aroundLimits = limits.map(f32Bits).flatMap((bits) => [bits - 1n, bits, bits + 1n]);
  const rows = singly([...ALL_FLOATS, ...aroundLimits, ...[5e9, -7e12, 3e17].map(f32Bits)]);

  for (const integer of ["i32", "i64"]) {
    test(`saturating f32 to ${integer} is exact`, () =>
      expectInstructionsSameAsV8({
        type,
        resultType: integer,
        rows,
        instructions: [`${integer}.trunc_sat_f32_s`, `${integer}.trunc_sat_f32_u`],
      }));

    test(`f32 to ${integer} is exact, or traps`, () =>
      expectInstructionsSameAsV8({
        type,
        resultType: integer,
        rows,
        traps: true,
        instructions: [`${integer}.trunc_f32_s`, `${integer}.trunc_f32_u`],
      }));

    test(`${integer} to f32 gives a neighbour`, () =>
      expectInstructionsSameAsV8({
        type: integer,
        resultType: type,
        rows: singly(integerEdges(integer)),
        instructions: [`f32.convert_${integer}_s`, `f32.convert_${integer}_u`],
        floatTolerance: 2 ** -23,
      }));
  }
});
