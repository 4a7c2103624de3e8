// Data segments reach the device, and are never silently lost.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { expectSameMemory } from "../support/compare_memory.mjs";
import { runOnDawn } from "../support/dawn.mjs";
import { expectRefused } from "../support/expect_cli.mjs";
import { dataSegments, gasmc, gasmcChecked } from "../support/gasmc.mjs";
import { buildGuestText } from "../support/guests.mjs";
import { PAGE_BYTES, writePieces } from "../support/memory_image.mjs";
import { scratchFolder } from "../support/paths.mjs";
import { expectSameAsV8 } from "../support/same_as_v8.mjs";
import { skipWithout } from "../support/tools.mjs";
import { runOnV8 } from "../support/v8_oracle.mjs";
import { ownRecord, watKernel } from "../support/wat_text.mjs";

const items = 64;
const TEXT = "Sphinx of black quartz, judge my vow";

/** Changes its data in place, so the data cannot be a constant of the shader. */
const updatesItsData = () =>
  watKernel(
    `(i32.store8 offset=101 (global.get $id)
      (i32.add (i32.load8_u offset=101 (global.get $id)) (i32.const 1)))`,
    {
      fields: `(data (i32.const 101) "${TEXT}")`,
    },
  );

const readsATable = () =>
  buildGuestText(
    ".c",
    `#include "gasm.h"
    static const char kText[] = "${TEXT}";
    GASM_EXPORT uint32_t out[${items}];
    GASM_ENTRY void run(void) {
      uint32_t id = gasm_global_invocation_id_x();
      out[id % ${items}] = kText[id % 32] * id;
    }`,
  );

test("segments that are unaligned, overlap, are empty or end with memory", () =>
  expectSameAsV8(
    watKernel(`(i32.store offset=4096 ${ownRecord(4)} (i32.load (global.get $id)))`, {
      fields: `(data (i32.const 3) "${TEXT}") (data (i32.const 10) "\\00\\00\\ff")
        (data (i32.const 50) "")
        (data (i32.const ${PAGE_BYTES - 3}) "end")`,
    }),
    { items },
  ));

test("data that the kernel changes", () => expectSameAsV8(updatesItsData(), { items }));

test("a table in C", () => expectSameAsV8(readsATable(), { items }));

test("data is no constant, since the host may replace it", () =>
  expectSameAsV8(
    watKernel(`(i32.store offset=64 ${ownRecord(4)} (i32.load (i32.const 8)))`, {
      fields: `(data (i32.const 8) "\\01\\02\\03\\04")`,
    }),
    { items, input: { 8: Uint32Array.of(77) } },
  ));

describe("compile -o", () => {
  function compileIntoFolder(wasm) {
    const folder = scratchFolder();
    const { stderr } = gasmcChecked(["compile", wasm, "-o", join(folder, "kernel.wgsl")]);
    return { folder, files: readdirSync(folder).sort(), stderr };
  }

  test("writes the manifest beside the code, unasked, when there is data", () => {
    const { folder, files, stderr } = compileIntoFolder(updatesItsData());
    assert.deepEqual(files, ["kernel.manifest.json", "kernel.wgsl"]);
    assert.match(stderr, /kernel\.manifest\.json/);
    const manifest = JSON.parse(readFileSync(join(folder, files[0]), "utf8"));
    const memory = writePieces(Buffer.alloc(manifest.memory.size), dataSegments(manifest));
    assert.equal(memory.toString("latin1", 101, 101 + TEXT.length), TEXT);
  });

  test("writes only the code when there is none", () =>
    assert.deepEqual(
      compileIntoFolder(watKernel(`(i32.store ${ownRecord(4)} (i32.const 1))`)).files,
      ["kernel.wgsl"],
    ));
});

describe("compile to standard output", () => {
  test("embeds a read-only table", { skip: skipWithout("lavapipe") }, async () => {
    const wasm = readsATable();
    const { stdout } = gasmcChecked(["compile", wasm, "--verify-passes"]);
    const { memory, addressOf } = runOnV8(wasm, { items });
    const actual = await runOnDawn(stdout, new Uint8Array(memory.length), [1, 1, 1]);
    const output = (image) => image.subarray(addressOf("out"), addressOf("out") + 4 * items);
    expectSameMemory("Tint, with nothing uploaded", output(memory), output(actual));
  });

  test("refuses data that the kernel changes, with advice", () =>
    expectRefused(gasmc(["compile", updatesItsData()]), /data/, /-o\b|manifest/));
});
