// Measures the text of a shader.

/** @param {string} code */
export const withoutComments = (code) => code.replace(/\/\/.*/g, "");

/**
 * @param {string} code
 * @param {RegExp} pattern With the g flag.
 */
export const countMatches = (code, pattern) => withoutComments(code).match(pattern)?.length ?? 0;

/** @param {string} code */
export function braceDepth(code) {
  let depth = 0;
  let deepest = 0;
  for (const [brace] of withoutComments(code).matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
