// Compares two images of linear memory, and says readably where they differ.
import assert from "node:assert/strict";

const DIFFERENCES_SHOWN = 12;

/**
 * @typedef {object} Comparison
 * @property {number} [floatTolerance] Words may differ by this much as f32: relatively above 1,
 *   absolutely below.
 * @property {number} [byteTolerance] Each byte may differ by this much, as in rounded pixels.
 * @property {(address: number) => boolean} [isInexact] Where the tolerances apply; else everywhere.
 * @property {number} [outliers] This many words may differ freely, as on the edges of a shape.
 * @property {(address: number) => string} [describe] Names the case that a word belongs to.
 */

/**
 * @param {number} expected
 * @param {number} actual
 * @param {number} tolerance
 */
function floatsAreClose(expected, actual, tolerance) {
  // Small integers read as subnormal floats, which would all pass for one another.
  const largest = Math.max(Math.abs(expected), Math.abs(actual));
  if (largest > 0 && largest < 2 ** -126) return false;
  const allowed = tolerance * Math.max(1, Math.abs(expected));
  return Number.isFinite(expected) && Math.abs(expected - actual) <= allowed;
}

/**
 * @param {Buffer} expected
 * @param {Buffer} actual
 * @param {number} address
 * @param {Comparison} comparison
 */
function isTolerated(expected, actual, address, { floatTolerance, byteTolerance, isInexact }) {
  if (isInexact && !isInexact(address)) return false;
  if (byteTolerance !== undefined) {
    const word = expected.subarray(address, address + 4);
    return word.every((byte, index) => Math.abs(byte - actual[address + index]) <= byteTolerance);
  }
  return (
    floatTolerance !== undefined &&
    floatsAreClose(expected.readFloatLE(address), actual.readFloatLE(address), floatTolerance)
  );
}

/**
 * @param {Buffer} memory
 * @param {number} address
 */
function showWord(memory, address) {
  const hex = memory.readUInt32LE(address).toString(16).padStart(8, "0");
  return `0x${hex} (f32 ${memory.readFloatLE(address).toPrecision(7)})`;
}

/**
 * @param {string} label What produced `actualBytes`.
 * @param {Uint8Array} expectedBytes
 * @param {Uint8Array} actualBytes
 * @param {Comparison & {stackBegin?: number, stackEnd?: number}} [comparison]
 */
export function expectSameMemory(label, expectedBytes, actualBytes, comparison = {}) {
  const { stackBegin = 0, stackEnd = 0, outliers = 0, describe } = comparison;
  assert.equal(actualBytes.length, expectedBytes.length, `${label}: the size of memory`);
  const [expected, actual] = [expectedBytes, actualBytes].map((bytes) =>
    Buffer.from(bytes).fill(
      0,
      Math.min(stackBegin, bytes.length),
      Math.min(stackEnd, bytes.length),
    ),
  );
  const differing = [];
  for (let address = 0; address < expected.length; address += 4) {
    if (expected.readInt32LE(address) === actual.readInt32LE(address)) continue;
    if (!isTolerated(expected, actual, address, comparison)) differing.push(address);
  }
  const shown = differing.slice(0, DIFFERENCES_SHOWN).map((address) => {
    const values = `expected ${showWord(expected, address)}, got ${showWord(actual, address)}`;
    return `\n  at ${address}: ${values}${describe ? `  ${describe(address)}` : ""}`;
  });
  assert.ok(
    differing.length <= outliers,
    `${label}: ${differing.length} words differ${shown.join("")}`,
  );
}
