// Every i32 and i64 instruction is exact, on the values where WGSL and Wasm part ways.
import { describe, test } from "node:test";

import {
  A,
  B,
  C,
  expectExpressionsSameAsV8,
  expectInstructionsSameAsV8,
  withOneConstant,
} from "../support/expression_table.mjs";
import { noiseWords } from "../support/memory_image.mjs";
import { constant, INTEGER_EDGES, integerEdges, pairs, singly } from "../support/operands.mjs";
import { times } from "../support/wat_text.mjs";

const ARITHMETIC = [
  "add",
  "sub",
  "mul",
  "and",
  "or",
  "xor",
  "shl",
  "shr_s",
  "shr_u",
  "rotl",
  "rotr",
];
const DIVISIONS = ["div_s", "div_u", "rem_s", "rem_u"];
const COMPARISONS = ["eq", "ne", "lt_s", "lt_u", "gt_s", "gt_u", "le_s", "le_u", "ge_s", "ge_u"];
const UNARY = ["clz", "ctz", "popcnt", "extend8_s", "extend16_s"];

/** Pairs of every combination of lengths, which is what long division branches on. */
function pairsOfAllLengths(width) {
  const noise = new BigUint64Array(noiseWords(4 * width * width).buffer);
  const ofLength = (bits, length) => BigInt.asUintN(length + 1, bits) | (1n << BigInt(length));
  return pairs(times(width, Number)).map((lengths, row) =>
    lengths.map((length, side) => ofLength(noise[2 * row + side], length)),
  );
}

for (const [type, width] of [
  ["i32", 32],
  ["i64", 64],
]) {
  const { few } = INTEGER_EDGES[type];
  const edges = integerEdges(type);
  const typed = (operations) => operations.map((operation) => `${type}.${operation}`);

  describe(type, () => {
    for (const [name, operations, options] of [
      ["arithmetic", ARITHMETIC, {}],
      ["comparisons", COMPARISONS, { resultType: "i32" }],
      ["division", DIVISIONS, { traps: true }],
    ]) {
      test(`${name}: both operands from memory, and both constant`, () =>
        expectInstructionsSameAsV8({
          type,
          instructions: typed(operations),
          rows: pairs(edges),
          constantRows: pairs(few),
          ...options,
        }));

      test(`${name}: a constant on either side`, () =>
        expectExpressionsSameAsV8({
          type,
          expressions: withOneConstant(type, operations, few),
          rows: singly(edges),
          ...options,
        }));
    }

    test("division of numbers of every length", () =>
      expectExpressionsSameAsV8({
        type,
        expressions: typed(DIVISIONS).map((instruction) => `(${instruction} ${A} ${B})`),
        rows: pairsOfAllLengths(width),
      }));

    test("division by constants that invite shifts and multiplications", () =>
      expectExpressionsSameAsV8({
        type,
        expressions: typed(DIVISIONS).flatMap((instruction) =>
          [2n, -2n, 3n, 10n, 0x10000n, 2n ** 31n, 2n ** 32n - 2n].map(
            (divisor) => `(${instruction} ${A} ${constant(type, divisor)})`,
          ),
        ),
        rows: singly(edges),
      }));

    test("shifts and rotations by every constant count", () =>
      expectExpressionsSameAsV8({
        type,
        expressions: typed(["shl", "shr_s", "shr_u", "rotl", "rotr"]).flatMap((instruction) =>
          times(width + 1, (count) => `(${instruction} ${A} (${type}.const ${count}))`),
        ),
        rows: singly(edges.slice(-4)),
      }));

    test("bit counts and sign extension", () =>
      expectInstructionsSameAsV8({
        type,
        instructions: typed(type === "i64" ? [...UNARY, "extend32_s"] : UNARY),
        rows: singly(edges),
      }));

    test("select, and operators that WGSL will not mix without parentheses", () =>
      expectExpressionsSameAsV8({
        type,
        expressions: [
          `(select ${A} ${B} (${type}.eqz ${C}))`,
          `(select (result ${type}) ${A} (${type}.const -1) (${type}.lt_s ${B} ${C}))`,
          ...pairs(typed(["sub", "mul", "and", "or", "shl", "shr_s"])).flatMap(([outer, inner]) => [
            `(${outer} (${inner} ${A} ${B}) ${C})`,
            `(${outer} ${A} (${inner} ${B} ${C}))`,
          ]),
        ],
        rows: pairs(few).map((row, index) => [...row, edges[index % edges.length]]),
      }));
  });
}

test("i32.eqz, and comparisons as operands", () =>
  expectExpressionsSameAsV8({
    type: "i32",
    expressions: [
      `(i32.eqz ${A})`,
      `(i32.eqz (i32.eqz ${A}))`,
      `(i32.eqz (i32.const 0))`,
      `(i32.lt_s (i32.lt_s ${A} ${B}) ${A})`,
      `(i32.eq (i32.and ${A} (i32.const 1)) (i32.gt_u ${A} ${B}))`,
      `(i32.or (i32.and (i32.lt_s ${A} ${B}) (i32.eqz ${A})) (i32.gt_u ${A} ${B}))`,
      `(i32.sub (i32.const 0) (i32.sub (i32.const 0) (i32.ne ${A} ${B})))`,
    ],
    rows: pairs(INTEGER_EDGES.i32.few),
  }));

test("i32 to i64", () =>
  expectInstructionsSameAsV8({
    type: "i32",
    resultType: "i64",
    instructions: ["i64.extend_i32_s", "i64.extend_i32_u"],
    rows: singly(integerEdges("i32")),
  }));

test("i64 to i32", () =>
  expectInstructionsSameAsV8({
    type: "i64",
    resultType: "i32",
    instructions: ["i32.wrap_i64", "i64.eqz"],
    rows: singly(integerEdges("i64")),
  }));

test("i64 operations on widened operands, of which one half is used", () =>
  expectExpressionsSameAsV8({
    type: "i32",
    expressions: ["add", "sub", "mul", "shl", "shr_s", "rotl"].flatMap((operation) =>
      pairs(["s", "u"]).flatMap(([left, right]) => {
        const wide = `(i64.${operation} (i64.extend_i32_${left} ${A})
          (i64.extend_i32_${right} ${B}))`;
        return [`(i32.wrap_i64 ${wide})`, `(i32.wrap_i64 (i64.shr_u ${wide} (i64.const 32)))`];
      }),
    ),
    rows: pairs(INTEGER_EDGES.i32.few),
  }));
