#include "lower/memory.h"

#include <algorithm>
#include <optional>

namespace gasmc::lower {
using namespace ir;

/// Reads and writes the words of one array. A shift by `address << 3` wraps to the byte's position.
class WordArray {
 public:
  WordArray(Module& module, GlobalId array)
      : module_(module),
        array_(array),
        isAtomic_(!isScalar(module.types[module.globals[array].type].element)) {
    // Interned now, while the table may still grow.
    module.types.pointer(module.globals[array].space,
                         module.types[module.globals[array].type].element);
  }

  void prepare(const Inst& access) {
    const bool isAligned = (access.flags & kAligned) != 0 || access.width() == 1;
    if (access.op == Op::Load) {
      if (!isAligned && !readUnaligned_) readUnaligned_ = makeReadUnaligned();
      return;
    }
    if (isAtomic_ && !writePart_) writePart_ = makeWritePart();
    if (!isAligned && !writeUnaligned_) writeUnaligned_ = makeWriteUnaligned();
  }

  Value read(Builder& b, Value index) const {
    return b.op(isAtomic_ ? Op::AtomicLoad : Op::Read, b.element(array_, index));
  }
  void write(Builder& b, Value index, Value word) const {
    b.op(isAtomic_ ? Op::AtomicStore : Op::Write, b.element(array_, index), word);
  }

  /// Replaces the bits under `mask` with those of `bits`.
  void writePart(Builder& b, Value index, Value mask, Value bits) const {
    if (!isAtomic_) return write(b, index, blend(b, read(b, index), mask, bits));
    b.call(writePart_, {index, mask, bits});
  }

  Value readUnaligned(Builder& b, Value address) const {
    return b.call(readUnaligned_, {address})[0];
  }

  void writeUnaligned(Builder& b, Value address, Value mask, Value value) const {
    b.call(writeUnaligned_, {address, mask, value});
  }

 private:
  static Value blend(Builder& b, Value old, Value mask, Value bits) {
    const Value kept = b.op(Op::And, old, b.op(Op::Xor, mask, ~0U));
    return b.op(Op::Or, kept, b.op(Op::And, bits, mask));
  }

  std::string named(std::string_view verb) const {
    return std::string(verb) + "_" + module_.globals[array_].name;
  }

  /// An and followed by an or would mix the bytes of two racing writers, and show a zero in
  /// between.
  FunctionId makeWritePart() {
    const std::vector<Member> params{
        {"index", Type::I32}, {"mask", Type::I32}, {"bits", Type::I32}};
    return addHelper(module_, named("store_bytes_in"), params, {}, [this](Builder& b, Values x) {
      const Value loop = b.beginLoop(std::array{read(b, x[0])});
      const Value old = loop + 1;
      b.suggestName(old, module_.names.add("old"));
      const Value blended = blend(b, old, x[1], x[2]);
      const Value outcome = b.op(Op::AtomicExchange, b.element(array_, x[0]), old, blended);
      b.when(b.extract(outcome, 1), [&] { b.ret(); });
      b.continueLoop(loop, {b.extract(outcome, 0)});
      b.end();
    });
  }

  FunctionId makeReadUnaligned() {
    return addHelper(
        module_, named("load_unaligned_from"), {{"address", Type::I32}}, {Type::I32},
        [this](Builder& b, Values x) {
          const Value index = b.op(Op::ShrU, x[0], 2);
          const Value first = read(b, index);
          const auto joined = [&] {
            const Value shift = b.op(Op::Shl, x[0], 3);
            const Value low = b.op(Op::ShrU, first, shift);
            const Value second = read(b, b.op(Op::Add, index, 1));
            return b.op(Op::Or, low, b.op(Op::Shl, second, b.op(Op::Sub, b.i32(0), shift)));
          };
          b.ret({b.choose(b.op(Op::Ne, b.op(Op::And, x[0], 3), 0), joined, [&] { return first; })});
        });
  }

  FunctionId makeWriteUnaligned() {
    const std::vector<Member> params{
        {"address", Type::I32}, {"mask", Type::I32}, {"value", Type::I32}};
    return addHelper(module_, named("store_unaligned_in"), params, {},
                     [this](Builder& b, Values x) {
                       const Value index = b.op(Op::ShrU, x[0], 2);
                       const Value shift = b.op(Op::Shl, x[0], 3);
                       const Value lowMask = b.op(Op::Shl, x[1], shift);
                       b.beginIf(b.op(Op::Eq, lowMask, ~0U));
                       write(b, index, x[2]);
                       b.beginElse();
                       writePart(b, index, lowMask, b.op(Op::Shl, x[2], shift));
                       const auto spill = [&](Value bits) {
                         const Value halved = b.op(Op::ShrU, bits, 1);
                         return b.op(Op::ShrU, halved, b.op(Op::Xor, shift, 31));
                       };
                       const Value highMask = spill(x[1]);
                       b.when(b.op(Op::Ne, highMask, 0), [&] {
                         const Value next = b.op(Op::Add, index, 1);
                         writePart(b, next, highMask, spill(x[2]));
                       });
                       b.end();
                     });
  }

  Module& module_;
  GlobalId array_;
  bool isAtomic_;
  FunctionId writePart_;
  FunctionId readUnaligned_;
  FunctionId writeUnaligned_;
};

namespace {

/// Where an access lies if it is certain to stay inside one word.
struct Position {
  Value index;
  Value shift;  ///< None for a whole word.
};

std::optional<Position> locate(Builder& b, const Inst& access) {
  const Value base = access.args[0];
  const Facts known = b.facts(base);
  const bool isAligned = (access.flags & kAligned) != 0;
  if (known.knowsBits(3) || (isAligned && access.width() == 4 && access.imm % 4 == 0)) {
    // Adding the offset never wraps, so accesses from one base can share its index.
    const uint32_t offset = (known.ones & 3) + access.imm;
    // An access that is flagged as aligned but is not lies in dead code, and has no helper.
    if (offset % 4 + access.width() > 4 && !isAligned) return std::nullopt;
    const Value index = b.op(Op::ShrU, base, 2);
    return Position{offset < 4 ? index : b.op(Op::Add, index, offset / 4),
                    access.width() == 4 ? Value{} : b.i32(8 * (offset % 4))};
  }
  if (!isAligned && access.width() > 1) return std::nullopt;
  const Value address = b.op(Op::Add, base, access.imm);
  return Position{b.op(Op::ShrU, address, 2),
                  access.width() == 4 ? Value{} : b.op(Op::Shl, address, 3)};
}

bool storesPartOfWord(const Module& module, const Body& body) {
  return std::ranges::any_of(body.insts, [&](const Inst& inst) {
    return inst.op == Op::Store && body[inst.args[1]].global() == module.memory &&
           inst.flags != (4 | kAligned);
  });
}

}  // namespace

void makeMemoryAtomicIfNeeded(Module& module) {
  if (std::ranges::any_of(module.bottomUp(), [&](FunctionId id) {
        return storesPartOfWord(module, module.functions[id].body);
      })) {
    module.globals[module.memory].type = module.types.array(module.types.atomic(Type::I32), 0);
  }
}

WordAccesses::WordAccesses() = default;
WordAccesses::~WordAccesses() = default;

void WordAccesses::prepare(Module& module, const Body& body, const Inst& access) {
  const GlobalId id = body[access.args[1]].global();
  if (id.index >= arrays_.size()) arrays_.resize(module.globals.size());
  if (!arrays_[id.index]) arrays_[id.index] = std::make_unique<WordArray>(module, id);
  arrays_[id.index]->prepare(access);
}

Value WordAccesses::emit(Builder& b, const Inst& access) const {
  const WordArray* array = arrays_[b[access.args[1]].global().index].get();
  const std::optional<Position> at = locate(b, access);
  const bool isWholeWord = at && access.width() == 4;
  if (isWholeWord && access.op == Op::Load) return array->read(b, at->index);

  const Value value = access.args[2];
  const auto mask = [&] { return b.i32(Facts::lowMask(8 * access.width())); };
  const auto address = [&] { return b.op(Op::Add, access.args[0], access.imm); };
  if (access.op == Op::Load) {
    const Value bits = at ? b.op(Op::ShrU, array->read(b, at->index), at->shift)
                          : array->readUnaligned(b, address());
    return b.op(Op::And, bits, mask());
  }
  if (isWholeWord) {
    array->write(b, at->index, value);
  } else if (at) {
    const Value shiftedMask = b.op(Op::Shl, mask(), at->shift);
    array->writePart(b, at->index, shiftedMask, b.op(Op::Shl, value, at->shift));
  } else {
    array->writeUnaligned(b, address(), mask(), value);
  }
  return {};
}

}  // namespace gasmc::lower
