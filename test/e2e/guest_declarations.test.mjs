// Each language's declarations in guest/ import every id and every M0 function, with the types
// that gasmc expects.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { MATH_BY_TYPE } from "../support/gasm_math.mjs";
import { gasmcChecked } from "../support/gasmc.mjs";
import { ID_NAMES } from "../support/grid.mjs";
import { buildGuestText, skipWithoutCompilerFor } from "../support/guests.mjs";
import { lines } from "../support/wat_text.mjs";

const ARITY = {
  atan2: 2,
  max: 2,
  min: 2,
  pow: 2,
  step: 2,
  clamp: 3,
  fma: 3,
  mix: 3,
  smoothstep: 3,
};
const FUNCTIONS = [
  ...ID_NAMES.map((name) => ({ imported: name, type: "u32", arity: 0 })),
  ...Object.entries(MATH_BY_TYPE).flatMap(([type, functions]) =>
    Object.keys(functions).map((name) => ({
      imported: `${name}_${type}`,
      type,
      arity: ARITY[name] ?? 1,
    })),
  ),
];

const snakeCase = (imported) => imported.replace("_f32", "").replace("Sqrt", "_sqrt");
const camelCase = (imported) => imported.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** One statement for each function: `store` keeps the result of calling it on constants. */
const callAll = (rename, store) =>
  lines(FUNCTIONS.length, (n) => {
    const { imported, type, arity } = FUNCTIONS[n];
    const operands = [1, 2, 3]
      .slice(0, arity)
      .map((value) => `${value}${type === "f32" ? ".0" : ""}`);
    return store(`${rename(imported)}(${operands})`, type, 4 * (n + 1));
  });

const SOURCES = {
  ".c": `#include "gasm.h"
    GASM_ENTRY void run(void) {
      ${callAll(snakeCase, (call, _, at) => `*(volatile float*)${at} = gasm_${call};`)} }`,
  ".rs": `#![no_std]
    #[no_mangle] pub unsafe extern "C" fn main() {
      ${callAll(snakeCase, (call, type, at) => `*(${at} as *mut ${type}) = gasm::${call};`)} }`,
  ".zig": `const gasm = @import("gasm");
    export fn main() void {
      ${callAll(String, (call, type, at) => `@as(*${type}, @ptrFromInt(${at})).* = gasm.${call};`)} }`,
  ".ts": `import * as gasm from "../../../guest/assemblyscript/gasm";
    export function main(): void {
      ${ID_NAMES.map((name, n) => `store<u32>(${1024 + 4 * n}, gasm.${name});`).join("\n")}
      ${callAll(
        (imported) => (ID_NAMES.includes(imported) ? camelCase(imported) : imported),
        (call, type, at) => `store<${type}>(${at}, gasm.${call});`,
      )} }`,
};

for (const [extension, source] of Object.entries(SOURCES)) {
  test(extension, { skip: skipWithoutCompilerFor(`kernel${extension}`) }, () => {
    const wasm = buildGuestText(extension, source);
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(wasm)));
    assert.deepEqual(
      new Set(imports.map(({ module, name }) => `${module}.${name}`)),
      new Set(FUNCTIONS.map(({ imported }) => `gasm.${imported}`)),
    );
    gasmcChecked(["check", wasm]);
  });
}
