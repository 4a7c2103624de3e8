// Generated code is a tree that prints as folded WAT. An array is a parenthesised list, a string or
// number is an atom, and the two classes below have no text of their own.

const LINE_WIDTH = 100;

class Sequence {
  constructor(items) {
    this.items = items;
  }
}

/**
 * Code that may be swapped for any of its `alternatives` while the kernel stays valid, finite and
 * free of races. What those properties rest on, such as the mask of an address, is never inside one
 * of its own. `type` is set where the code leaves one value.
 */
class Replaceable {
  constructor(code, alternatives, type) {
    this.code = code;
    this.alternatives = alternatives;
    this.type = type;
  }
}

export const sequence = (...items) => new Sequence(items);
export const nothing = sequence();
export const removable = (code) => new Replaceable(code, [nothing]);
export const replaceableValue = (type, code, alternatives) =>
  new Replaceable(code, alternatives, type);

export const bitWidth = (type) => (type === "i64" ? 64 : 32);
export const get = (local) => ["local.get", local];
export const set = (local, value = nothing) => ["local.set", local, value];
export const constant = (type, value) => [
  `${type}.const`,
  type === "f32" ? value : BigInt.asIntN(bitWidth(type), BigInt(value)),
];
export const i32 = (value) => constant("i32", value);
export const plus = (code, addend) =>
  BigInt(addend) === 0n ? code : ["i32.add", code, i32(addend)];
export const when = (condition, ...body) => ["if", condition, ["then", ...body]];

/** A block's type, or a function's. */
export const signature = (params, results) =>
  sequence(
    params.length > 0 ? ["param", ...params] : nothing,
    results.length > 0 ? ["result", ...results] : nothing,
  );

/** Turns a value of any type into an i32 that depends on all of its bits. */
export function hashToI32(type, code) {
  if (type === "f32") return ["i32.reinterpret_f32", code];
  if (type === "i32") return code;
  const spread = ["i64.mul", code, constant("i64", 0x9e3779b97f4a7c15n)];
  return ["i32.wrap_i64", ["i64.shr_u", spread, constant("i64", 32)]];
}

function children(code) {
  if (code instanceof Replaceable) return [code.code];
  if (code instanceof Sequence) return code.items;
  return Array.isArray(code) ? code : [];
}

/** The replaceable parts that the code now holds, outermost first. */
export function replaceableParts(code) {
  const reached = new Set([code]);
  for (const part of reached) children(part).forEach((child) => reached.add(child));
  return [...reached].filter((part) => part instanceof Replaceable);
}

/** The code as a list of atoms and nested arrays. */
export function flatten(code) {
  if (typeof code !== "object") return [String(code)];
  const items = children(code).flatMap(flatten);
  return Array.isArray(code) ? [items] : items;
}

const oneLine = (item) => (Array.isArray(item) ? `(${item.map(oneLine).join(" ")})` : item);

function layOut(item, indent) {
  const line = oneLine(item);
  if (!Array.isArray(item) || indent.length + line.length <= LINE_WIDTH) return indent + line;
  const headLength = item.findIndex(Array.isArray);
  if (headLength < 0) return indent + line;
  const rest = item.slice(headLength).map((child) => layOut(child, `${indent} `));
  return `${indent}(${item.slice(0, headLength).join(" ")}\n${rest.join("\n")})`;
}

export const toWat = (code) =>
  flatten(code)
    .map((item) => `${layOut(item, "")}\n`)
    .join("");
