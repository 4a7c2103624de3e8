#include "lower/memory.h"

#include <algorithm>
#include <map>
#include <optional>

#include "ir/rewriter.h"

namespace gasmc::lower {
namespace {

using namespace ir;

bool isAccess(const Inst& inst) { return inst.op == Op::Load || inst.op == Op::Store; }

/// Reads and writes the words of one array. A shift by `address << 3` wraps to the byte's position.
class WordArray {
 public:
  WordArray(Module& module, GlobalId array)
      : module_(module),
        array_(array),
        isAtomic_(!isScalar(module.types[module.globals[array].type].element)) {}

  Value read(Builder& b, Value index) const {
    return b.op(isAtomic_ ? Op::AtomicLoad : Op::Read, b.element(array_, index));
  }
  void write(Builder& b, Value index, Value word) const {
    b.op(isAtomic_ ? Op::AtomicStore : Op::Write, b.element(array_, index), word);
  }

  /// Replaces the bits under `mask` with those of `bits`.
  void writePart(Builder& b, Value index, Value mask, Value bits) {
    if (!isAtomic_) return write(b, index, blend(b, read(b, index), mask, bits));
    if (!writePart_) writePart_ = makeWritePart();
    b.call(writePart_, {index, mask, bits});
  }

  Value readUnaligned(Builder& b, Value address) {
    if (!readUnaligned_) readUnaligned_ = makeReadUnaligned();
    return b.call(readUnaligned_, {address})[0];
  }

  void writeUnaligned(Builder& b, Value address, Value mask, Value value) {
    if (!writeUnaligned_) writeUnaligned_ = makeWriteUnaligned();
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

using WordArrays = std::map<GlobalId, WordArray>;

class AccessLowering : public Rewriter {
 public:
  AccessLowering(Builder& builder, const Body& input, WordArrays& arrays)
      : Rewriter(builder, input), arrays_(arrays) {}

 private:
  /// Where an access lies if it is certain to stay inside one word.
  struct Position {
    Value index;
    Value shift;
  };

  std::optional<Position> locate(const Inst& access, Value base) {
    const Facts known = b_.facts(base);
    const bool isAligned = (access.flags & kAligned) != 0;
    if (known.knowsBits(3) || (isAligned && access.width() == 4 && access.imm % 4 == 0)) {
      // Adding the offset never wraps, so accesses from one base can share its index.
      const uint32_t offset = (known.ones & 3) + access.imm;
      if (offset % 4 + access.width() > 4) return std::nullopt;
      return Position{b_.op(Op::Add, b_.op(Op::ShrU, base, 2), offset / 4),
                      b_.i32(8 * (offset % 4))};
    }
    if (!isAligned && access.width() > 1) return std::nullopt;
    const Value address = b_.op(Op::Add, base, access.imm);
    return Position{b_.op(Op::ShrU, address, 2),
                    access.width() == 4 ? b_.i32(0) : b_.op(Op::Shl, address, 3)};
  }

  void visit(Value v) override {
    const Inst& inst = in_[v];
    if (!isAccess(inst)) return copy(v);
    const GlobalId id = in_[inst.args[1]].global();
    WordArray& array = arrays_.try_emplace(id, module_, id).first->second;
    const Value base = map(inst.args[0]);
    const Value mask = b_.i32(Facts::lowMask(8 * inst.width()));
    const std::optional<Position> at = locate(inst, base);

    if (inst.op == Op::Load) {
      const Value bits = at ? b_.op(Op::ShrU, array.read(b_, at->index), at->shift)
                            : array.readUnaligned(b_, b_.op(Op::Add, base, inst.imm));
      return bindSame(v, b_.op(Op::And, bits, mask), b_.body().end());
    }
    const Value value = map(inst.args[2]);
    if (!at) return array.writeUnaligned(b_, b_.op(Op::Add, base, inst.imm), mask, value);
    if (inst.width() == 4) return array.write(b_, at->index, value);
    const Value shiftedMask = b_.op(Op::Shl, mask, at->shift);
    array.writePart(b_, at->index, shiftedMask, b_.op(Op::Shl, value, at->shift));
  }

  WordArrays& arrays_;
};

bool storesPartOfWord(const Module& module, const Body& body) {
  return std::ranges::any_of(body.insts, [&](const Inst& inst) {
    return inst.op == Op::Store && body[inst.args[1]].global() == module.memory &&
           inst.flags != (4 | kAligned);
  });
}

}  // namespace

void lowerMemory(Module& module, bool isShared) {
  const std::vector<FunctionId> order = module.bottomUp();
  if (isShared && std::ranges::any_of(order, [&](FunctionId id) {
        return storesPartOfWord(module, module.functions[id].body);
      })) {
    module.globals[module.memory].type = module.types.array(module.types.atomic(Type::I32), 0);
  }
  WordArrays arrays;
  for (const FunctionId id : order) {
    Function& function = module.functions[id];
    if (function.body.uses(Op::Load) || function.body.uses(Op::Store))
      rewrite<AccessLowering>(module, function, BuildMode::Touching, arrays);
  }
}

}  // namespace gasmc::lower
