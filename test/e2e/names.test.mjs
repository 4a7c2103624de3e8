// Names from the module reach the code only as safe identifiers, or in comments that they cannot
// close.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { compile } from "../support/gasmc.mjs";
import { buildGuest, wat } from "../support/guests.mjs";
import { scratchFile } from "../support/paths.mjs";
import { expectSameAsV8 } from "../support/same_as_v8.mjs";
import {
  joinSections,
  leb128,
  SectionId,
  sized,
  splitSections,
  vector,
} from "../support/wasm_binary.mjs";
import { lines, ownRecord } from "../support/wat_text.mjs";

const NameKind = { functions: 1, locals: 2, globals: 7 };

/** WGSL ends a line comment at any of these. */
const LINE_BREAKS = ["\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"];
const HOSTILE_NAMES = [
  "",
  "_",
  "__x",
  "9lives",
  "a b",
  "a.b",
  "a_b",
  "twin",
  "twin",
  "größe",
  "名前",
  "a\0b",
  "\u202eevil",
  "loop",
  "fn",
  "mod",
  "self",
  "target",
  "main",
  "memory",
  "i32",
  "u32",
  "select",
  "bitcast",
  "min",
  "arrayLength",
  "param_0",
  "func_1",
  "x".repeat(5000),
  "*/ injected /*",
  "} fn injected() {",
  ...LINE_BREAKS.map((lineBreak) => `a${lineBreak}injected!`),
];

/** One function and one global for each name; the functions are too costly to inline. */
function manyFunctions() {
  const count = HOSTILE_NAMES.length;
  const churn = (n) =>
    lines(
      20,
      (step) =>
        `(local.set 1 (i32.add (i32.rotl (local.get 1) (local.get 0)) (i32.const ${n * step})))`,
    );
  return wat(
    `(module (import "gasm" "global_invocation_id_x" (global $id i32)) (memory (export "memory") 1)
    ${lines(
      count,
      (n) => `(global $g${n} (mut i32) (i32.const ${n}))
      (func (param i32) (result i32) (local i32)
        (local.set 1 (i32.add (global.get $g${n}) (local.get 0)))
        (loop ${churn(n)} (br_if 0 (local.tee 0 (i32.shr_u (local.get 0) (i32.const 16)))))
        (global.set $g${n} (local.get 1))
        (select (local.get 1) (i32.load (i32.const 4096)) (local.get 1)))`,
    )}
    (func (export "main") ${ownRecord(4)} (global.get $id)
      ${lines(3 * count, (n) => `call ${n % count}`)} i32.store))`,
    { strip: true },
  );
}

function withNameSection(wasm, subsections) {
  const parts = subsections.flatMap(([kind, body]) => [Buffer.of(kind), sized(body)]);
  const section = { id: SectionId.custom, body: Buffer.concat([sized("name"), ...parts]) };
  return scratchFile("named.wasm", joinSections([...splitSections(readFileSync(wasm)), section]));
}

const byIndex = (entries) =>
  vector(entries.map((entry, index) => Buffer.concat([leb128(index), entry])));
const nameMap = (names) => byIndex(names.map(sized));

for (const flags of [[], ["--debug"], ["--minify"]]) {
  test(`hostile names ${flags}`, async () => {
    const wasm = withNameSection(manyFunctions(), [
      [NameKind.functions, nameMap(HOSTILE_NAMES)],
      [NameKind.locals, byIndex(HOSTILE_NAMES.map((name) => nameMap([name, name])))],
      [NameKind.globals, nameMap(["id", ...HOSTILE_NAMES])],
    ]);
    const { code } = await expectSameAsV8(wasm, { items: 64, flags });
    assert.doesNotMatch(code, /fn injected\(/);
  });
}

test("a malformed name section is ignored, as any custom section may be", () => {
  const claimsTooMany = Buffer.concat([
    leb128(2 ** 32 - 1),
    leb128(0),
    sized(Buffer.of(0xff, 0xfe)),
  ]);
  const wasm = buildGuest("examples/wat/primes.wat", { strip: true });
  return expectSameAsV8(withNameSection(wasm, [[NameKind.functions, claimsTooMany]]), {
    args: [100],
  });
});

test("ordinary names are kept", () =>
  assert.match(
    compile(buildGuest("examples/c/raymarch.c"), ["--no-optimize"]).code,
    /fn \w*distanceToShapes\w*\(/,
  ));
