// Random kernels for differential tests. Each ends, and leaves the same memory in whatever order
// its invocations run. scope.mjs explains how the generators fit together, layout.mjs the memory.

import { PAGE_BYTES } from "../support/memory_image.mjs";
import { constant, flatten, i32, nothing, replaceableParts, sequence, toWat } from "./code.mjs";
import { edgeValue } from "./constants.mjs";
import { makeCallee, makeEntry } from "./functions.mjs";
import { INPUT_BYTES, MEMORY_BYTES, WORKGROUP_SIZE, pickLayout } from "./layout.mjs";
import { pickProfile } from "./profile.mjs";
import { Random } from "./random.mjs";
import { pickTypes } from "./scope.mjs";

/** The imports that give the invocation's id, in either of their forms, and the code to read it. */
function pickIdSource(random) {
  const isGlobal = random.chance(0.5);
  const read = (name) => [isGlobal ? "global.get" : "call", `$${name}`];
  const declare = (name) => [
    "import",
    '"gasm"',
    `"${name}"`,
    isGlobal ? ["global", `$${name}`, "i32"] : ["func", `$${name}`, ["result", "i32"]],
  ];
  if (random.chance(0.8)) {
    return { imports: [declare("global_invocation_id_x")], id: read("global_invocation_id_x") };
  }
  const groupStart = ["i32.mul", read("workgroup_id_x"), i32(WORKGROUP_SIZE)];
  return {
    imports: ["workgroup_id_x", "local_invocation_id_x"].map(declare),
    id: ["i32.add", groupStart, read("local_invocation_id_x")],
  };
}

function inputSegment(random, address) {
  const words = BigUint64Array.from({ length: INPUT_BYTES / 8 }, () =>
    random.chance(0.4)
      ? edgeValue(random, "i64")
      : (BigInt(random.bits()) << 32n) | BigInt(random.bits()),
  );
  const escaped = Buffer.from(words.buffer).toString("hex").replace(/../g, "\\$&");
  return ["data", i32(address), `"${escaped}"`];
}

/** The entry and what it still calls. Callees come before their callers. */
function reachable(functions) {
  const called = new Set(["$main"]);
  return functions.toReversed().filter(({ name, body }) => {
    if (!called.has(name)) return false;
    flatten(body)
      .flat(Infinity)
      .forEach((atom) => called.add(atom));
    return true;
  });
}

/**
 * The kernel of a seed, to be run by `layout.items` invocations. Changing the `code` of one of its
 * `parts()` changes what `wat()` gives next.
 */
export function generateKernel(seed) {
  const random = new Random(seed);
  const profile = pickProfile(random);
  const layout = pickLayout(random, profile);
  const { imports, id } = pickIdSource(random);
  const globals = pickTypes({ random, profile }, 3).map((type, index) => ({
    name: `$global${index}`,
    type,
  }));

  let callees = [];
  const shared = { random, profile, layout, globals, id };
  for (let index = 0; index < profile.calleeCount; index++) {
    callees = [...callees, makeCallee({ ...shared, callees }, `$callee${index}`)];
  }
  const functions = [...callees, makeEntry({ ...shared, callees })];

  const declareGlobal = (name, type, value) => [
    "global",
    name,
    ["mut", type],
    constant(type, value),
  ];
  const declarations = sequence(
    ...imports,
    ["memory", ["export", '"memory"'], MEMORY_BYTES / PAGE_BYTES],
    profile.frameShare > 0 ? declareGlobal("$stack_pointer", "i32", layout.stackEnd) : nothing,
    declareGlobal("$checksum", "i32", 0),
    ...globals.map(({ name, type }) => declareGlobal(name, type, random.between(-9, 9))),
    inputSegment(random, layout.input),
  );
  return {
    layout,
    wat: () =>
      toWat(["module", declarations, ...reachable(functions).map(({ define }) => define())]),
    parts: () => replaceableParts(reachable(functions).map(({ body }) => body)),
  };
}
