// Just enough of the binary format to take a module apart into sections and put it back together.

export const WASM_HEADER = Buffer.from([0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00]);

export const SectionId = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  memory: 5,
  global: 6,
  export: 7,
  code: 10,
  data: 11,
};

/** @typedef {{id: number, body: Buffer}} Section */

/** @param {number} value */
export function leb128(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) | 128);
  return Buffer.from([...bytes, value]);
}

/**
 * The number at the start of `bytes`, and what follows it.
 * @param {Buffer} bytes
 */
export function readLeb128(bytes) {
  const length = bytes.findIndex((byte) => byte < 128) + 1;
  const value = bytes.subarray(0, length).reduceRight((sum, byte) => sum * 128 + (byte & 127), 0);
  return { value, rest: bytes.subarray(length) };
}

/**
 * A name or a body, after its length.
 * @param {string | Uint8Array} content
 */
export function sized(content) {
  const bytes = Buffer.from(content);
  return Buffer.concat([leb128(bytes.length), bytes]);
}

/** @param {Uint8Array[]} items */
export const vector = (items) => Buffer.concat([leb128(items.length), ...items]);

/** @param {Buffer} wasm */
export function splitSections(wasm) {
  /** @type {Section[]} */
  const sections = [];
  for (let unread = wasm.subarray(WASM_HEADER.length); unread.length > 0;) {
    const { value: size, rest } = readLeb128(unread.subarray(1));
    sections.push({ id: unread[0], body: rest.subarray(0, size) });
    unread = rest.subarray(size);
  }
  return sections;
}

/** @param {Section[]} sections */
export const joinSections = (sections) =>
  Buffer.concat([WASM_HEADER, ...sections.flatMap(({ id, body }) => [Buffer.of(id), sized(body)])]);
