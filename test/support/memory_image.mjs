// The contents of linear memory before a run.

export const PAGE_BYTES = 65536;

/**
 * @typedef {ArrayBufferView | Record<string, ArrayBufferView>} Input
 *   Bytes for address 0, or bytes by address or exported symbol.
 * @typedef {{address: number, bytes: Uint8Array}} Piece
 */

/** @param {ArrayBufferView} view */
export const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/**
 * @param {Input} input
 * @param {(symbol: string) => number} addressOf
 * @returns {Piece[]}
 */
export function inputPieces(input, addressOf) {
  const byPlace = ArrayBuffer.isView(input) ? { 0: input } : input;
  return Object.entries(byPlace).map(([place, view]) => ({
    address: /^\d/.test(place) ? Number(place) : addressOf(place),
    bytes: bytesOf(view),
  }));
}

/**
 * @param {Uint8Array<ArrayBuffer>} memory
 * @param {Piece[]} pieces
 */
export function writePieces(memory, pieces) {
  for (const { address, bytes } of pieces) memory.set(bytes, address);
  return memory;
}

/**
 * Well-mixed words that are the same on every run.
 * @param {number} count
 */
export function noiseWords(count, seed = 1) {
  return Uint32Array.from({ length: count }, (_, index) => {
    const stirred = Math.imul(index + seed, 0x9e3779b1);
    const mixed = Math.imul(stirred ^ (stirred >>> 15), 0x85ebca6b);
    return mixed ^ (mixed >>> 13);
  });
}
