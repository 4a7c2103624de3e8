// Runs clang-tidy on every C++ file of a finished build. A file that passed is not checked again
// until its object file is rebuilt, which Ninja does when the file or any of its headers changes.
import { execFile } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { relative, resolve } from "node:path";
import { promisify } from "node:util";

const root = resolve(import.meta.dirname, "..");
const buildFolder = resolve(root, "build");

/** @param {string} file */
const modifiedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function staleUnits() {
  /** @type {{directory: string, command: string, file: string}[]} */
  const commands = JSON.parse(readFileSync(resolve(buildFolder, "compile_commands.json"), "utf8"));
  const configuredAt = modifiedAt(resolve(root, ".clang-tidy"));
  return commands
    .filter(({ file }) => file.endsWith(".cpp") && !file.startsWith(`${buildFolder}/`))
    .flatMap(({ directory, command, file }) => {
      const object = resolve(directory, command.split(" -o ")[1].split(" ")[0]);
      const stamp = `${object}.tidy`;
      const changedAt = Math.max(configuredAt, modifiedAt(object), modifiedAt(file));
      return modifiedAt(stamp) > changedAt ? [] : [{ file, stamp }];
    });
}

/** @param {{file: string, stamp: string}} unit */
async function check({ file, stamp }) {
  try {
    await promisify(execFile)("clang-tidy-19", ["--quiet", "-p", buildFolder, file], {
      maxBuffer: Infinity,
    });
    writeFileSync(stamp, "");
  } catch (error) {
    const { stdout, message } = /** @type {Error & {stdout?: string}} */ (error);
    console.error(`${relative(root, file)}:\n${stdout || message}`);
    process.exitCode = 1;
  }
}

const units = staleUnits();
console.log(`${units.length} files to check`);
const unchecked = units.values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const unit of unchecked) await check(unit);
  }),
);
