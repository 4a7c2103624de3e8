// Assertions about what the command line did.
import assert from "node:assert/strict";

/**
 * Bad input: status 1, no code, and a message that matches every pattern.
 * @param {import("./process.mjs").Outcome} outcome
 * @param {...RegExp} patterns
 */
export function expectRefused({ status, stdout, stderr }, ...patterns) {
  assert.equal(status, 1, stderr);
  assert.equal(stdout, "");
  for (const pattern of patterns) assert.match(stderr, pattern);
}

/** @param {import("./process.mjs").Outcome} outcome */
export const printedLines = ({ stdout }) => stdout.trimEnd().split("\n");
