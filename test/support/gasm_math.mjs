// gasm:math M0 in JavaScript, from the definitions in the WGSL specification.

/** @typedef {(...operands: number[]) => number} MathFunction */

/** @type {MathFunction} */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** @type {MathFunction} */
function roundTiesToEven(x) {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

/** @type {MathFunction} */
function smoothstep(low, high, x) {
  const t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

const {
  abs, acos, acosh, asin, asinh, atan, atanh, atan2, ceil, cos, cosh, exp, floor, log, log2,
  max, min, pow, sign, sin, sinh, sqrt, tan, tanh, trunc,
} = Math;

/** @type {Record<"f32" | "i32" | "u32", Record<string, MathFunction>>} */
export const MATH_BY_TYPE = {
  f32: {
    abs, acos, acosh, asin, asinh, atan, atanh, atan2, ceil, clamp, cos, cosh, exp, floor, log,
    log2, max, min, pow, sign, sin, sinh, smoothstep, sqrt, tan, tanh, trunc,
    exp2: (x) => 2 ** x,
    fma: (a, b, c) => a * b + c,
    fract: (x) => x - floor(x),
    inverseSqrt: (x) => 1 / sqrt(x),
    mix: (a, b, t) => a * (1 - t) + b * t,
    round: roundTiesToEven,
    saturate: (x) => clamp(x, 0, 1),
    step: (edge, x) => (edge <= x ? 1 : 0),
  },
  i32: { abs, clamp, max, min, sign },
  u32: {
    clamp: (x, low, high) => clamp(x >>> 0, low >>> 0, high >>> 0),
    max: (a, b) => max(a >>> 0, b >>> 0),
    min: (a, b) => min(a >>> 0, b >>> 0),
  },
};

/** Every function under every name by which it can be imported. */
export const MATH_IMPORTS = { ...MATH_BY_TYPE.f32 };
for (const [type, functions] of Object.entries(MATH_BY_TYPE)) {
  for (const [name, definition] of Object.entries(functions)) {
    MATH_IMPORTS[`${name}_${type}`] = definition;
  }
}
