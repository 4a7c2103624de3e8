// gasm:math M0: WGSL's built-in functions as imports.
import { test } from "node:test";

import { A, B, C, expectExpressionsSameAsV8 } from "../support/expression_table.mjs";
import { MATH_BY_TYPE } from "../support/gasm_math.mjs";
import { constant, f32Bits, INTEGER_EDGES, pairs } from "../support/operands.mjs";

/** WGSL promises sin and cos to 2^-11, and builds others on them. */
const floatTolerance = 2e-3;

/** In each row -1 < A < 1 < B < C. */
const ROWS = [
  [-0.9, 1.1, 1.25],
  [-0.5, 1.5, 2.5],
  [-0.125, 2, 3],
  [0.25, 1.3, 2.75],
  [0.5, 2.5, 2.9],
  [0.875, 1.01, 2],
];

const BETWEEN_EDGES = [
  [A, C, B],
  [A, B, C],
  [B, C, A],
];
/** Operands within each function's domain, in orders that would show a swap. */
const OPERANDS = {
  acos: [[A]],
  asin: [[A]],
  atanh: [[A]],
  tan: [[A]],
  acosh: [[B]],
  inverseSqrt: [[B]],
  log: [[B]],
  log2: [[B]],
  sqrt: [[B]],
  atan2: [
    [A, B],
    [B, A],
  ],
  max: [
    [A, B],
    [C, B],
  ],
  min: [
    [A, B],
    [C, B],
  ],
  step: [
    [A, B],
    [B, A],
    [A, A],
  ],
  pow: [
    [B, A],
    [C, B],
  ],
  clamp: [
    [A, B, C],
    [B, A, C],
    [C, A, B],
  ],
  fma: BETWEEN_EDGES,
  mix: BETWEEN_EDGES,
  smoothstep: BETWEEN_EDGES,
};
const operandsOf = (name) => OPERANDS[name] ?? [[A], [B], [C]];

function importAll(mathType, suffix) {
  const type = mathType === "f32" ? "f32" : "i32";
  const imports = Object.keys(MATH_BY_TYPE[mathType]).map((name) => {
    const parameters = `${type} `.repeat(operandsOf(name)[0].length);
    return `(import "gasm" "${name}${suffix}"
      (func $${name} (param ${parameters}) (result ${type})))`;
  });
  return { type, imports: imports.join("\n") };
}

const call = (name, operands) => `(call $${name} ${operands.join(" ")})`;
const floatCalls = Object.keys(MATH_BY_TYPE.f32).flatMap((name) =>
  operandsOf(name).map((operands) => call(name, operands)),
);
const floatConstant = (value) => constant("f32", f32Bits(value));

for (const suffix of ["", "_f32"]) {
  test(`f32 functions imported as sin${suffix}`, () =>
    expectExpressionsSameAsV8({
      ...importAll("f32", suffix),
      expressions: floatCalls,
      floatTolerance,
      rows: ROWS.map((row) => row.map(f32Bits)),
    }));
}

test("f32 functions of constants", () => {
  const [a, b, c] = ROWS[1].map(floatConstant);
  const expressions = floatCalls.map((text) =>
    text.replaceAll(A, a).replaceAll(B, b).replaceAll(C, c),
  );
  return expectExpressionsSameAsV8({ ...importAll("f32", ""), expressions, floatTolerance });
});

// The results are up to the device, but spelt literally these would not be valid WGSL at all.
test("constants outside a function's domain are accepted", () => {
  const calls = [
    ["acos", 2],
    ["asin", -2],
    ["acosh", 0],
    ["atanh", 1],
    ["log", 0],
    ["log2", -1],
    ["sqrt", -1],
    ["inverseSqrt", 0],
    ["exp", 1000],
    ["exp2", 1000],
    ["sinh", 1000],
    ["cosh", 1000],
    ["pow", -2, 0.5],
    ["pow", 0, -1],
    ["fma", 3e38, 3e38, 0],
    ["sin", Infinity],
    ["min", A, NaN],
    ["clamp", A, 2, 1],
    ["smoothstep", 1, 1, A],
    ["smoothstep", 2, 1, A],
  ];
  const spell = (operand) => (operand === A ? A : floatConstant(operand));
  return expectExpressionsSameAsV8({
    ...importAll("f32", ""),
    expressions: calls.map(([name, ...operands]) => call(name, operands.map(spell))),
    outliers: Infinity,
  });
});

for (const mathType of ["i32", "u32"]) {
  test(`${mathType} functions`, () => {
    const { few } = INTEGER_EDGES.i32;
    const names = Object.keys(MATH_BY_TYPE[mathType]);
    const onOperands = (operands) =>
      names.map((name) => call(name, operands.slice(0, operandsOf(name)[0].length)));
    const [least, seven, minusOne] = [-(2n ** 31n), 7n, -1n].map((bits) => constant("i32", bits));
    return expectExpressionsSameAsV8({
      ...importAll(mathType, `_${mathType}`),
      // One of the two constant ranges is backwards, whichever the signedness.
      expressions: [
        [A, B, C],
        [A, seven, minusOne],
        [A, minusOne, seven],
        [least, seven, minusOne],
      ].flatMap(onOperands),
      rows: pairs(few).flatMap((row) => few.map((third) => [...row, third])),
    });
  });
}
