// Where things are in a checkout.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const repositoryRoot = resolve(import.meta.dirname, "../..");

/** @param {...string} parts */
export const inRepository = (...parts) => resolve(repositoryRoot, ...parts);

export const gasmcProgram = process.env.GASMC ?? inRepository("build/gasmc");

/** @type {string | undefined} */
let scratchRoot;

/** A new empty folder, removed when the process ends unless GASMC_KEEP_SCRATCH is set. */
export function scratchFolder() {
  if (scratchRoot === undefined) {
    const root = mkdtempSync(join(tmpdir(), "gasmc-test-"));
    if (!process.env.GASMC_KEEP_SCRATCH) {
      process.on("exit", () => rmSync(root, { recursive: true, force: true }));
    }
    scratchRoot = root;
  }
  return mkdtempSync(join(scratchRoot, "case-"));
}

/**
 * Writes a file, alone in a new scratch folder, and returns its path.
 * @param {string} name
 * @param {string | Uint8Array} content
 */
export function scratchFile(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}
