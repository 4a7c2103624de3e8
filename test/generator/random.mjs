/** A seeded source of choices. The same seed gives the same choices on every machine. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed >>> 0;
  }

  /** 32 random bits: a Weyl sequence through MurmurHash3's finaliser. */
  bits() {
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (mixed ^ (mixed >>> 16)) >>> 0;
  }

  /**
   * An integer from `low` to `high`, both included.
   * @param {number} low
   * @param {number} high
   */
  between(low, high) {
    return low + Math.floor((this.bits() / 2 ** 32) * (high - low + 1));
  }

  /** @param {number} probability */
  chance(probability) {
    return this.bits() < probability * 2 ** 32;
  }

  /**
   * @template T
   * @param {T[]} choices
   */
  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  /**
   * Picks from a list, favouring its end, where the innermost of nested things lie.
   * @template T
   * @param {T[]} choices
   */
  pickRecent(choices) {
    return this.chance(0.5) ? choices[choices.length - 1] : this.pick(choices);
  }

  /**
   * Picks from [weight, choice] pairs. A weight of 0 or false rules a choice out.
   * @template T
   * @param {[number, T][]} pairs
   */
  weighted(pairs) {
    const possible = pairs.filter(([weight]) => weight > 0);
    let point = (this.bits() / 2 ** 32) * possible.reduce((sum, [weight]) => sum + weight, 0);
    const found = possible.find(([weight]) => (point -= weight) < 0);
    return (found ?? possible[possible.length - 1])[1];
  }

  /**
   * A list of `low` to `high` results of `make`.
   * @template T
   * @param {number} low
   * @param {number} high
   * @param {(index: number) => T} make
   */
  several(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /**
   * @template T
   * @param {T[]} items
   */
  shuffled(items) {
    const keyed = items.map((item) => ({ item, key: this.bits() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
