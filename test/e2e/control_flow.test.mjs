// Any nest of block, loop, if and branches becomes structured WGSL of bounded depth.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { expectSameAsV8 } from "../support/same_as_v8.mjs";
import { ladder, lines, ownRecord, times, watKernel } from "../support/wat_text.mjs";
import { braceDepth, countMatches } from "../support/wgsl_text.mjs";

const MAX_BRACE_DEPTH = 60;

/** Folds a step into $path, which so records the way that an invocation took. */
const visit = (step) =>
  `(local.set $path (i32.add (i32.mul (local.get $path) (i32.const 31)) (i32.const ${step})))`;
const idBit = (bit) => `(i32.and (global.get $id) (i32.const ${1 << bit}))`;
const pathHas = (mask) => `(i32.eqz (i32.and (local.get $path) (i32.const ${mask})))`;
/** True a bounded number of times, so that every loop ends. */
const FUEL_LEFT =
  "(i32.gt_s (local.tee $fuel (i32.sub (local.get $fuel) (i32.const 1))) (i32.const 0))";

async function expectSamePaths(body, { items = 256, fuel = 40, cpuOnly = false } = {}) {
  const fields = `(func $walk (result i32) (local $path i32) (local $fuel i32)
    (local.set $path (global.get $id)) (local.set $fuel (i32.const ${fuel}))
    ${body} (local.get $path))`;
  const wasm = watKernel(`(i32.store ${ownRecord(4)} (call $walk))`, { fields });
  const { code } = await expectSameAsV8(wasm, { items, cpuOnly });
  assert.ok(braceDepth(code) <= MAX_BRACE_DEPTH, `braces nest ${braceDepth(code)} deep`);
  return code;
}

describe("exits across several levels", () => {
  test("to every one of eight blocks and loops", () => {
    const opening = lines(4, (n) => `block loop ${visit(n)}`);
    const exits = lines(
      8,
      (depth) =>
        `(br_if ${depth} (i32.and (i32.eq (i32.rem_u (local.get $path) (i32.const 11))
          (i32.const ${depth})) ${FUEL_LEFT}))`,
    );
    return expectSamePaths(`${opening} ${exits} ${lines(8, (n) => `${visit(10 + n)} end`)}`);
  });

  test("by a br_table that breaks, continues and returns", () =>
    expectSamePaths(`
      (block $out (loop $outer ${visit(1)}
        (block $next (loop $inner ${visit(2)}
          (br_if $out (i32.eqz ${FUEL_LEFT}))
          (block $leave (block $stay
            (br_table $inner $outer $next $stay $inner $outer $next $stay $stay $leave $out
              (i32.rem_u (local.get $path) (i32.const 11))))
            ${visit(3)} (br $inner))
          (return (i32.xor (local.get $path) (i32.const -1)))))
        ${visit(4)} (br $outer)))
      ${visit(5)}`));

  test("carrying a value, with others left on the stack", () =>
    expectSamePaths(`
      (local.set $path (block $out (result i32)
        (loop $outer (loop $inner
          ${visit(1)}
          (i32.const 99)
          (drop (br_if $out (i32.mul (local.get $path) (i32.const 3)) ${pathHas(7)}))
          drop
          (br_if $inner (i32.and ${pathHas(1)} ${FUEL_LEFT})))
          (br_if $outer ${FUEL_LEFT}))
        (i32.const -1)))`));

  test("an exit that was not taken in one iteration is not remembered in the next", () =>
    expectSamePaths(`
      (loop $again
        (block $skip
          (loop $outer (loop $inner ${visit(1)}
            (br_if $skip ${pathHas(3)})
            (br_if $inner (i32.and ${pathHas(4)} ${FUEL_LEFT})))
            (br_if $outer (i32.and ${pathHas(8)} ${FUEL_LEFT})))
          ${visit(2)})
        (br_if $again ${FUEL_LEFT}))`));
});

test("dead code, empty constructs and a loop that never ends", () =>
  expectSamePaths(`
    (block) (loop) (if ${idBit(0)} (then) (else)) nop
    (block (br 0) ${visit(1)} (loop (br 0)) i32.add drop)
    (block (br_table 0 0 0 (global.get $id)) unreachable)
    (if (i32.gt_u (global.get $id) (i32.const 5000)) (then (loop (br 0))))
    (if ${idBit(1)} (then (return (i32.const 3)) ${visit(2)}) (else ${visit(3)}))`));

test("a loop of more than 65,535 iterations runs to its end", () =>
  expectSamePaths(`(loop $again ${visit(1)} (br_if $again ${FUEL_LEFT}))`, {
    items: 4,
    fuel: 70000,
  }));

describe("no flag where no loop or switch is crossed", () => {
  const SHAPES = {
    "if and else, written as blocks": `
      (block $end (block $else (br_if $else ${idBit(0)}) ${visit(1)} (br $end)) ${visit(2)})`,
    "a chain of else-ifs": `
      (block $end ${lines(5, (n) => `(block (br_if 0 ${idBit(n)}) ${visit(n)} (br $end))`)}
        ${visit(9)})`,
    "an exit from nested ifs": `
      (block $end
        (if ${idBit(0)} (then ${visit(1)}
          (if ${idBit(1)} (then ${visit(2)} (br_if $end ${idBit(2)}) ${visit(3)}))))
        ${visit(4)})`,
    "break and continue inside ifs": `
      (block $break (loop $continue
        (br_if $break (i32.eqz ${FUEL_LEFT}))
        (if ${pathHas(1)} (then ${visit(1)} (if ${pathHas(6)} (then (br $break))) (br $continue)))
        ${visit(3)} (br $continue)))`,
  };
  for (const [name, body] of Object.entries(SHAPES)) {
    test(name, async () =>
      assert.doesNotMatch(await expectSamePaths(`${body} ${visit(99)}`), /\bexit_/),
    );
  }
});

describe("br_table ladders", () => {
  const BREAKS_AFTER = {
    "no fall-through": () => true,
    "fall-through in runs of three": (n) => n % 3 === 2,
    "fall-through all the way": () => false,
  };
  const expectLadder = (count, breaksAfter) => {
    const cases = times(count, (n) => `${visit(n * n)} ${breaksAfter(n) ? "(br $done)" : ""}`);
    return expectSamePaths(ladder("(global.get $id)", cases), { items: count + 24 });
  };

  for (const [name, breaksAfter] of Object.entries(BREAKS_AFTER)) {
    test(`1,000 cases with ${name} are one switch`, async () =>
      assert.equal(countMatches(await expectLadder(1000, breaksAfter), /\bswitch\b/g), 1));
  }

  test("3,000 cases, more than WGSL promises one switch", () => expectLadder(3000, () => true));

  test("an interpreter: a ladder in a loop", () => {
    const endings = [
      "(br $next)",
      "(br $done)",
      "",
      "(br_if $halt (i32.eqz (i32.and (local.get $path) (i32.const 48))))",
    ];
    const cases = times(100, (n) => `${visit(n)} ${endings[n % endings.length]}`);
    return expectSamePaths(`(block $halt (loop $next
      (br_if $halt (i32.eqz ${FUEL_LEFT}))
      ${ladder("(i32.rem_u (local.get $path) (i32.const 103))", cases)}
      ${visit(500)} (br $next)))`);
  });
});

describe("deep nests", () => {
  const ITEMS = 64;
  /** How each kind of level opens and closes. Invocations turn back at different depths. */
  const LEVELS = {
    if: (reached) => [`${reached} if`, "end"],
    block: (reached) => [`block (br_if 0 (i32.eqz ${reached}))`, "end"],
    loop: () => ["loop", `(br_if 0 (i32.and ${pathHas(1)} ${FUEL_LEFT})) end`],
  };

  for (const depth of [200, 9000]) {
    for (const kinds of [["if"], ["block"], ["loop"], ["if", "loop", "block"]]) {
      test(`${depth} levels of ${kinds.join(", ")}`, () => {
        const levels = times(depth, (n) => {
          const reached = `(i32.gt_u (global.get $id)
            (i32.const ${Math.floor((n * (ITEMS - 4)) / depth)}))`;
          return LEVELS[kinds[n % kinds.length]](reached);
        });
        const opening = levels.map(([open]) => open);
        const closing = levels.map(([, close], n) => `${visit(n)} ${close}`).reverse();
        return expectSamePaths([...opening, ...closing].join("\n"), {
          items: ITEMS,
          fuel: depth / 2,
          cpuOnly: depth > 200,
        });
      });
    }
  }
});
