import { bitWidth, constant, i32 } from "./code.mjs";

/** Zeros, subnormals, infinities, NaNs, and the floats around the ends of each integer range. */
const FLOAT_EDGE_BITS = [
  0x00000000, 0x00000001, 0x007fffff, 0x00800000, 0x3f000000, 0x3f7fffff, 0x3f800000, 0x3fc00000,
  0x4b7fffff, 0x4effffff, 0x4f000000, 0x4f000001, 0x4f7fffff, 0x4f800000, 0x5effffff, 0x5f000000,
  0x5f7fffff, 0x5f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff,
];

export function edgeFloat(random) {
  const bits = random.pick(FLOAT_EDGE_BITS) + random.pick([0, 0x80000000]);
  return ["f32.reinterpret_i32", i32(bits)];
}

/** A number near where something overflows: a byte, a half, a sign bit or the whole type. */
export function boundary(random, type) {
  const exponents = type === "i64" ? [8, 16, 31, 32, 32, 63, 64] : [7, 8, 15, 16, 31, 31, 32];
  return (1n << BigInt(random.pick(exponents))) * random.pick([1n, 1n, 1n, -1n]);
}

/** A run of ones, mostly at the low end. */
export function maskValue(random, type) {
  const length = random.chance(0.5) ? random.between(1, 8) : random.between(1, bitWidth(type));
  const shift = random.chance(0.6) ? 0 : random.between(0, bitWidth(type) - length);
  const run = ((1n << BigInt(length)) - 1n) << BigInt(shift);
  return random.chance(0.15) ? ~run : run;
}

export function edgeValue(random, type) {
  return random.weighted([
    [4, () => BigInt(random.between(-4, 17))],
    [3, () => boundary(random, type) + BigInt(random.between(-2, 1))],
    [1, () => 1n << BigInt(random.between(0, bitWidth(type) - 1))],
    [2, () => maskValue(random, type)],
    [2, () => (BigInt(random.bits()) << 32n) | BigInt(random.bits())],
  ])();
}

export function anyConstant(random, type) {
  if (type !== "f32") return constant(type, edgeValue(random, type));
  return random.chance(0.6) ? edgeFloat(random) : constant(type, random.between(-40, 40) / 4);
}

export function shiftCount(random, type) {
  const width = bitWidth(type);
  const edges = [0, 1, 8, 16, 24, 31, 32, 33, width - 1, width, width + 1, -1];
  return constant(type, random.chance(0.4) ? random.pick(edges) : random.between(1, width - 1));
}
