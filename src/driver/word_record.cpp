#include "driver/word_record.h"

#include <fmt/core.h>

#include <algorithm>

namespace gasmc::driver {

using namespace ir;

Slot WordRecord::add(const std::string& name, Type type, uint32_t alignment) {
  const uint32_t bytes = bitWidth(type) / 8;
  while (4 * words_.size() % std::max(alignment, bytes) != 0)
    words_.push_back({fmt::format("unused_{}", words_.size()), Type::I32});
  Slot slot{name,
            type == Type::I32   ? ValueType::I32
            : type == Type::I64 ? ValueType::I64
                                : ValueType::F32,
            static_cast<uint32_t>(4 * words_.size())};
  words_.push_back({bytes == 4 ? name : name + "_lo", Type::I32});
  if (bytes == 8) words_.push_back({name + "_hi", Type::I32});
  return slot;
}

void WordRecord::declare(Module& module, const std::string& name, BindingRole role) {
  constexpr uint32_t kMostMembers = 1023;
  if (words_.empty()) return;
  const auto count = static_cast<uint32_t>(words_.size());
  const bool isUniform = role == BindingRole::Arguments;
  const Type type = count <= kMostMembers ? module.types.structure(name + "_layout", words_)
                    : isUniform
                        ? module.types.array(module.types.vector(Type::I32, 4), (count + 3) / 4)
                        : module.types.array(Type::I32, count);
  global_ =
      module.globals.add({name, type, isUniform ? AddressSpace::Uniform : AddressSpace::Storage,
                          static_cast<uint32_t>(role)});
}

Value WordRecord::readWord(Builder& b, uint32_t offset) const {
  const TypeTable& types = b.module().types;
  if (isScalar(types[b.module().globals[global_].type].element))
    return b.op(Op::Read, b.element(global_, b.i32(offset / 4)));
  return b.op(Op::Read,
              b.op(Op::Access, b.element(global_, b.i32(offset / 16)), b.i32(offset / 4 % 4)));
}

Value WordRecord::read(Builder& b, const Slot& slot) const {
  const Value word = readWord(b, slot.offset);
  if (slot.type == ValueType::I64) return b.op(Op::Pair, word, readWord(b, slot.offset + 4));
  return slot.type == ValueType::F32 ? b.convert(Op::Bitcast, Type::F32, word) : word;
}

void WordRecord::write(Builder& b, const Slot& slot, Value value) const {
  const auto writeWord = [&](uint32_t offset, Value word) {
    b.op(Op::Write, b.element(global_, b.i32(offset / 4)), word);
  };
  if (slot.type == ValueType::I64) {
    writeWord(slot.offset, b.op(Op::Low, value));
    return writeWord(slot.offset + 4, b.op(Op::High, value));
  }
  writeWord(slot.offset,
            slot.type == ValueType::F32 ? b.convert(Op::Bitcast, Type::I32, value) : value);
}

}  // namespace gasmc::driver
