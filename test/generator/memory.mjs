// Loads and stores: single ones, and the groups that forwarding and merging look for.

import {
  anyPointer,
  isIndexable,
  isWritable,
  place,
  pointerInto,
  regionAt,
  regionsOf,
} from "./addresses.mjs";
import { constant, get, i32, nothing, plus, removable, sequence, set } from "./code.mjs";
import { expression, varyingUpTo } from "./expressions.mjs";
import { extend, pickIntegerType, pickType } from "./scope.mjs";
import { absorb, statement, statements } from "./statements.mjs";

const fullBytes = (type) => (type === "i64" ? 8 : 4);

/** A type, and how many of its bytes are in memory. */
function pickAccess(scope, type = pickType(scope)) {
  const { random, profile } = scope;
  const isNarrow = type !== "f32" && random.chance(profile.narrowShare);
  const narrow = type === "i64" ? [1, 2, 4] : [1, 1, 2];
  return { type, bytes: isNarrow ? random.pick(narrow) : fullBytes(type) };
}

/** The hint is chosen with no regard to the address, as Wasm allows. */
function immediates(random, bytes, offset) {
  return sequence(
    offset > 0 ? `offset=${offset}` : nothing,
    bytes > 1 && random.chance(0.2) ? "align=1" : nothing,
  );
}

export function loadAt({ random }, { type, bytes }, { base, offset }) {
  const suffix = bytes < fullBytes(type) ? `${8 * bytes}_${random.pick(["s", "u"])}` : "";
  return [`${type}.load${suffix}`, immediates(random, bytes, offset), base];
}

export function storeAt({ random }, { type, bytes }, { base, offset }, value) {
  const suffix = bytes < fullBytes(type) ? 8 * bytes : "";
  return [`${type}.store${suffix}`, immediates(random, bytes, offset), base, value];
}

const pickRegion = (scope, bytes, test) => scope.random.pickRecent(regionsOf(scope, bytes, test));

export function load(scope, type, depth) {
  const access = pickAccess(scope, type);
  const region = pickRegion(scope, access.bytes);
  return loadAt(scope, access, place(scope, region, access.bytes, { depth }));
}

export function store(scope) {
  const access = pickAccess(scope);
  const where = place(scope, pickRegion(scope, access.bytes, isWritable), access.bytes);
  return storeAt(scope, access, where, expression(scope, access.type));
}

/** A load of anything, whose value is kept. */
export function keptLoad(scope) {
  const type = pickType(scope);
  return absorb(scope, type, load(scope, type, 1));
}

/** The same address, with more of it in the code and less in the offset, or the reverse. */
function respelled({ random }, { base, offset }, shift) {
  const moved = random.pick([0, 0, shift, offset + shift]);
  return { base: plus(base, moved), offset: offset + shift - moved };
}

export function readModifyWrite(scope) {
  const access = pickAccess(scope, pickIntegerType(scope));
  const region = pickRegion(scope, access.bytes, isWritable);
  const where = place(scope, region, access.bytes, { depth: 0 });
  const old = loadAt(scope, access, respelled(scope, where, 0));
  const operation = `${access.type}.${scope.random.pick(["add", "xor", "sub"])}`;
  return storeAt(scope, access, where, [operation, old, expression(scope, access.type, 1)]);
}

/** Accesses of mixed widths within a few bytes, with code between them that may write there too. */
export function overlappingAccesses(scope) {
  const { random, profile } = scope;
  const windowBytes = random.pick([8, 8, 12]);
  const region = pickRegion(scope, windowBytes, isWritable);
  const window = place(scope, region, windowBytes, { depth: 0 });
  const step = () => {
    const access = pickAccess(scope);
    const unit = random.chance(profile.misalignedShare) ? 1 : Math.min(access.bytes, 4);
    const shift = unit * random.between(0, Math.floor((windowBytes - access.bytes) / unit));
    const where = respelled(scope, window, shift);
    return removable(
      random.weighted([
        [3, () => storeAt(scope, access, where, expression(scope, access.type, 1))],
        [3, () => absorb(scope, access.type, loadAt(scope, access, where))],
        [1, () => store({ ...scope, regions: [...scope.regions, region] })],
        [1, () => statement(scope)],
      ])(),
    );
  };
  return sequence(...random.several(3, 6, step));
}

/** Neighbouring narrow stores in any order, at times with a gap or an interruption. */
export function adjacentStores(scope) {
  const { random, func } = scope;
  const type = pickIntegerType(scope);
  const access = { type, bytes: random.pick([1, 1, 1, 2]) };
  const count = random.pick(access.bytes === 1 ? [2, 3, 4, 4, 4, 5, 8] : [2, 2, 4]);
  const bytes = count * access.bytes;
  const region = pickRegion(scope, bytes, isWritable);
  const first = place(scope, region, bytes, { unit: random.pick([1, 4, 4]), depth: 0 });
  const source = func.newLocal(type, "whole");
  const piece = random.pick([
    (index) => [`${type}.shr_u`, get(source), constant(type, 8 * access.bytes * index)],
    () => constant(type, random.between(0, 300)),
    () => expression(scope, type, 1),
  ]);

  const inOrder = Array.from({ length: count }, (_, index) => index);
  const order = random.chance(0.6) ? inOrder : random.shuffled(inOrder);
  const steps = order.map((index) => {
    const where = respelled(scope, first, index * access.bytes);
    return removable(
      random.weighted([
        [20, () => storeAt(scope, access, where, piece(index))],
        [1, () => absorb(scope, type, loadAt(scope, access, first))],
        [1, () => sequence(statement(scope), storeAt(scope, access, where, piece(index)))],
      ])(),
    );
  });
  return sequence(set(source, expression(scope, type)), ...steps);
}

export function bulkOperation(scope) {
  const { random, profile } = scope;
  const unit = profile.narrowShare > 0 ? random.pick([1, 4]) : 4;
  const most = random.pick([4, 8, 12, 16, 28]);
  const target = pickRegion(scope, most, isWritable);
  const source = random.chance(0.5) ? target : pickRegion(scope, most);
  const length =
    [target, source].every(isIndexable) && random.chance(0.5)
      ? varyingUpTo(scope, most - unit)
      : i32(most - unit * random.between(0, 1));
  const pointer = (region) => pointerInto(scope, region, most, { unit });
  return random.chance(0.4)
    ? ["memory.fill", pointer(target), expression(scope, "i32", 0), length]
    : ["memory.copy", pointer(target), pointer(source), length];
}

/** Statements that reach memory through a second pointer, which aliases some other region. */
export function throughAlias(scope) {
  const bytes = scope.random.pick([16, 32]);
  const local = scope.func.newLocal("i32", "alias");
  const pointer = anyPointer(scope, bytes);
  const inner = extend(scope, { regions: [regionAt(local, bytes)] });
  return sequence(
    set(local, pointer),
    removable(store(inner)),
    statements(inner),
    removable(keptLoad(inner)),
  );
}
