// Pieces of ordinary C, each with random sizes, constants and expressions. A piece updates
// `uint32_t key`, and may use `count` and `context`.

/** @typedef {import("../../test/generator/random.mjs").Random} Random */
/** @typedef {(random: Random) => string} Fragment */

export const DECLARATIONS = `
  #include "gasm.h"

  enum { CONTEXTS = 256, ITEMS = 64, TEXT_BYTES = 256 };
  typedef struct { float x, y, z; } Vector;
  typedef struct {
    Vector position, velocity;
    float mass;
    uint16_t flags;
    uint8_t kind, age;
  } Particle;
  typedef struct Node { struct Node* child[2]; uint32_t key, value; } Node;
  typedef struct {
    uint64_t seed, total;
    uint32_t status, length;
    Node* root;
    int32_t numbers[ITEMS];
    float samples[ITEMS];
    int16_t audio[ITEMS];
    uint8_t text[TEXT_BYTES], output[TEXT_BYTES];
    Particle particles[ITEMS];
  } Context;

  uint32_t next_random(Context* context);
  void append_byte(Context* context, uint8_t byte);
  uint32_t sum_words(const uint32_t* words, uint32_t count);
  void normalize(Vector* v);`;

/** Helpers that are called from all over, as a library's would be. */
export const DEFINITIONS = `
  GASM_EXPORT Context contexts[CONTEXTS];

  uint32_t next_random(Context* context) {
    context->seed = context->seed * 6364136223846793005u + 1442695040888963407u;
    return context->seed >> 33;
  }
  void append_byte(Context* context, uint8_t byte) {
    if (context->length < TEXT_BYTES) context->output[context->length++] = byte;
  }
  uint32_t sum_words(const uint32_t* words, uint32_t count) {
    uint32_t sum = 0;
    while (count--) sum += *words++;
    return sum;
  }
  void normalize(Vector* v) {
    float scale = gasm_inverse_sqrt(v->x * v->x + v->y * v->y + v->z * v->z);
    *v = (Vector){v->x * scale, v->y * scale, v->z * scale};
  }`;

/** @param {Random} random */
const real = (random) => `${(random.between(1, 4000) / 1000).toFixed(3)}f`;

/**
 * @param {Random} random
 * @param {string[]} operands
 * @returns {string}
 */
function integer(random, operands, depth = 2) {
  if (depth === 0) return random.pick(operands);
  const part = () => integer(random, operands, random.between(0, depth - 1));
  return random.weighted([
    [6, () => `(${part()} ${random.pick(["+", "-", "^", "+", "|", "*"])} ${part()})`],
    [3, () => `(${part()} ${random.pick(["+", "*", "^"])} ${random.between(2, 999)})`],
    [2, () => `(${part()} ${random.pick(["<<", ">>"])} ${random.between(1, 15)})`],
    [1, () => `(${part()} ${random.pick(["/", "%"])} ${random.between(3, 99)})`],
    [1, () => `(${part()} < ${part()} ? ${part()} : ${part()})`],
  ])();
}

/** @type {Fragment} */
const reduceNumbers = (random) => `
  for (uint32_t i = ${random.between(0, 2)}; i < count && i < ITEMS; i++) {
    int32_t number = context->numbers[i];
    if (number ${random.pick(["<", ">", "=="])} ${random.between(-50, 50)})
      ${random.pick(["continue", "break"])};
    key += ${integer(random, ["key", "number", "i"])};
  }`;

/** @type {Fragment} */
function sortLocally(random) {
  const length = random.between(9, 40);
  return `
  uint32_t items[${length}];
  uint32_t used = count % ${length} + 1;
  for (uint32_t i = 0; i < used; i++) {
    uint32_t item = ${integer(random, ["key", "i", "context->numbers[i]"])}, slot = i;
    for (; slot > 0 && items[slot - 1] ${random.pick(["<", ">"])} item; slot--)
      items[slot] = items[slot - 1];
    items[slot] = item;
  }
  key ^= ${random.pick(["items[used / 2]", "sum_words(items, used)"])};`;
}

/** @type {Fragment} */
function countBytes(random) {
  const bins = random.pick([8, 16, 32]);
  return `
  ${random.pick(["uint8_t", "uint16_t", "uint32_t"])} bins[${bins}] = {0};
  for (uint32_t i = 0; i < count % TEXT_BYTES; i++)
    bins[${integer(random, ["context->text[i]"], 1)} & ${bins - 1}]++;
  uint32_t best = 0;
  for (uint32_t i = 1; i <= key % ${bins}; i++) if (bins[i] > bins[best]) best = i;
  key += best * ${random.between(3, 99)};`;
}

/** @type {Fragment} */
const parseNumber = (random) => `
  const uint8_t* at = context->text + key % ${random.between(20, 200)};
  while (*at == ' ' || *at == ${random.between(9, 13)}) at++;
  int negative = *at == '-';
  ${random.pick(["int32_t", "int64_t"])} value = 0;
  for (at += negative; *at >= '0' && *at <= '${random.pick([7, 9])}'; at++)
    value = value * ${random.pick([8, 10])} + (*at - '0');
  if (*at != ${random.between(33, 47)}) return ${random.between(1, 99)};
  context->total += negative ? -value : value;`;

/** @type {Fragment} */
const writeVarint = (random) => `
  ${random.pick(["uint32_t", "uint64_t"])} rest = context->total;
  rest += ${integer(random, ["key", "count"])};
  for (; rest >= 128; rest >>= 7) append_byte(context, rest | 128);
  append_byte(context, rest);`;

/** @type {Fragment} */
const translateText = (random) => `
  for (uint32_t i = 0; i < count % TEXT_BYTES; i++) {
    uint8_t byte = context->text[i];
    if (byte >= ${random.between(48, 97)} && byte <= ${random.between(98, 126)})
      byte = ${integer(random, ["byte", "key"], 1)};
    context->output[i] = byte;
  }`;

/** @type {Fragment} */
function interpretBytes(random) {
  const step = () => `${random.pick(["a", "b", "key"])} = ${integer(random, ["a", "b", "key"])};`;
  const action = () =>
    random.weighted([
      [5, step],
      [1, () => `if (a > b) pc += ${random.between(1, 4)};`],
      [1, () => `context->numbers[a % ITEMS] = b; ${step()}`],
      [1, () => "a += next_random(context);"],
    ])();
  const ending = () => (random.chance(0.85) ? "break;" : "");
  const cases = random.several(4, 16, (n) => `case ${n}: ${action()} ${ending()}`);
  return `
  uint32_t a = key, b = count;
  for (uint32_t pc = 0; pc < count % TEXT_BYTES; pc++) {
    switch (context->text[pc]) {
      ${cases.join("\n")}
      default: context->status = pc;
    }
  }
  key += a ^ b;`;
}

/** @type {Fragment} */
const hashWide = (random) => `
  uint64_t hash = context->seed;
  for (uint32_t i = 0; i < count % ${random.between(9, 30)}; i++) {
    uint64_t word;
    __builtin_memcpy(&word, context->text + ${random.pick([8, 8, 5])} * i, sizeof word);
    hash = (hash ^ word) * ${(BigInt(random.bits()) << 32n) | BigInt(random.bits()) | 1n}u;
    hash ${random.pick(["^=", "+="])} hash >> ${random.between(17, 47)};
  }
  context->total ^= hash;
  key += hash >> 32;`;

/** @type {Fragment} */
const moveParticles = (random) => `
  for (Particle* p = context->particles; p < context->particles + count % ITEMS; p++) {
    if (!(p->flags & ${1 << random.between(0, 15)}) || p->kind == ${random.between(0, 9)}) continue;
    p->velocity.${random.pick(["x", "y", "z"])} -= ${real(random)} / p->mass;
    p->position.x += p->velocity.x * ${real(random)};
    p->position.y += p->velocity.y * ${real(random)};
    p->position.z += p->velocity.z * ${real(random)};
    if (p->position.y < ${real(random)}) { p->velocity.y *= -${real(random)}; p->age++; }
  }`;

/** @type {Fragment} */
const shadeParticle = (random) => `
  Particle* p = &context->particles[key % ITEMS];
  Vector v = {p->position.x - ${real(random)}, p->position.y * ${real(random)},
              p->position.z + count};
  normalize(&v);
  float angle = v.x * ${real(random)} + v.y * v.z;
  float light = gasm_${random.pick(["sin", "exp", "sqrt", "fract"])}(angle);
  key += (int32_t)(gasm_clamp(light, 0, 1) * ${random.between(100, 999)});`;

/** @type {Fragment} */
function filterSamples(random) {
  const taps = random.several(2, 6, (n) => `context->samples[i + ${n}] * ${real(random)}`);
  const keep = random.pick([
    "context->samples[i] = level;",
    "context->audio[i] = level > 32767 ? 32767 : level < -32768 ? -32768 : level;",
  ]);
  return `
  for (uint32_t i = 0; i + ${taps.length} < count % ITEMS; i++) {
    float level = ${taps.join(" + ")};
    ${keep}
  }`;
}

/** @type {Fragment} */
const searchTree = (random) => `
  uint32_t wanted = ${integer(random, ["key", "count"])};
  Node* node = context->root;
  while (node && node->key != wanted) node = node->child[node->key < wanted];
  if (node) key = node->value += ${integer(random, ["key", "count"], 1)};
  else context->status |= ${1 << random.between(0, 30)};`;

/** @type {Fragment} */
function editDistance(random) {
  const length = random.between(20, 48);
  return `
  uint32_t row[${length + 1}], width = key % ${length} + 1;
  for (uint32_t j = 0; j <= width; j++) row[j] = j;
  for (uint32_t i = 0; i < count % TEXT_BYTES; i++) {
    uint32_t diagonal = row[0]++;
    for (uint32_t j = 1; j <= width; j++) {
      uint32_t gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + ${random.between(1, 4)};
      uint32_t swap = diagonal + (context->text[i] != context->output[j]) * ${random.between(1, 4)};
      diagonal = row[j];
      row[j] = gap < swap ? gap : swap;
    }
  }
  key += row[width];`;
}

/** @type {Fragment} */
function lookUp(random) {
  const entries = random.several(6, 24, () => random.between(0, 60000));
  return `
  static const uint16_t table[] = {${entries.join(", ")}};
  key = ${integer(random, ["key", "count"], 1)} + table[key % ${entries.length}];
  context->particles[key % ITEMS] = context->particles[count % ITEMS];`;
}

/** @type {Fragment} */
function checkFields(random) {
  const field = () => `context->numbers[${random.between(0, 63)}]`;
  const limit = () => integer(random, ["key", "count", field()], 1);
  const check = () => `
  if (${field()} ${random.pick(["<", ">=", "!="])} ${limit()}) {
    ${field()} = ${integer(random, ["key", field()])};
    ${random.pick(["", "key++;", `return ${random.between(1, 99)};`, "append_byte(context, key);"])}
  }`;
  return random.several(2, 6, check).join(random.pick(["", " else"]));
}

const FRAGMENTS = [
  reduceNumbers,
  sortLocally,
  countBytes,
  parseNumber,
  writeVarint,
  translateText,
  interpretBytes,
  hashWide,
  moveParticles,
  shadeParticle,
  filterSamples,
  searchTree,
  editDistance,
  lookUp,
  checkFields,
];

/**
 * @param {Random} random
 * @param {string} callee
 */
function call(random, callee) {
  const statement = `key += ${callee}(context, ${integer(random, ["key", "count"], 1)}, count);`;
  return random.pick([
    statement,
    `if (key & ${1 << random.between(0, 9)}) ${statement}`,
    `for (uint32_t round = 0; round < count % ${random.between(3, 9)}; round++) ${statement}`,
  ]);
}

/**
 * The statements of a function that calls each of `callees`. Most are short and a few are long.
 * @param {Random} random
 * @param {string[]} callees
 */
export function functionBody(random, callees) {
  const most = random.chance(0.1) ? 14 : 4;
  const work = random.several(1, most, () => random.pick(FRAGMENTS)(random));
  const pieces = random.shuffled([...work, ...callees.map((callee) => call(random, callee))]);
  return `${pieces.map((piece) => `\n{${piece}\n}`).join("")}\nreturn key;\n`;
}
