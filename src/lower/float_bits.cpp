#include "lower/float_bits.h"

#include <utility>

#include "ir/rewriter.h"
#include "lower/float_operations.h"

namespace gasmc::lower {
namespace {

using namespace ir;

bool isFragile(uint32_t bits) {
  const uint32_t exponent = bits & kFloatInfinity;
  return bits != 0 && (exponent == 0 || exponent == kFloatInfinity);
}

bool changesOnlySign(Op op) { return op == Op::FNeg || op == Op::FAbs || op == Op::Copysign; }

/// Follows f32 values through the instructions that only move them.
class Moves {
 public:
  Moves(const Module& module, const Body& body)
      : isExact_(body), isSeen_(body), firstOut_(body, kNoLink), firstIn_(body, kNoLink) {
    std::vector<Value> exact;
    std::vector<Value> seen;
    for (Value v = Body::begin() - std::ssize(body.symbols); v < body.end(); ++v) {
      const Inst& inst = body[v];
      if (inst.type == Type::F32 && bringsBits(body, v)) exact.push_back(v);
      if (inst.op == Op::Call) {
        const Function& callee = module.functions[inst.callee()];
        for (size_t i = 0; i < callee.results.size(); ++i) {
          if (body.typeOf(v + 1 + i) != callee.results[i]) exact.push_back(v + 1 + i);
        }
      }
      const Values operands = body.operands(inst);
      for (size_t i = 0; i < operands.size(); ++i) {
        if (body.typeOf(operands[i]) != Type::F32) continue;
        if (const Value to = destination(body, v, i)) link(operands[i], to);
        if (showsBits(module, inst, i)) seen.push_back(operands[i]);
      }
    }
    spread(exact, isExact_, firstOut_, &Link::nextOut, &Link::to);
    spread(seen, isSeen_, firstIn_, &Link::nextIn, &Link::from);
  }

  bool needsBits(Value v) const { return isExact_[v] != 0 && isSeen_[v] != 0; }

 private:
  static constexpr uint32_t kNoLink = UINT32_MAX;
  struct Link {
    Value from;
    Value to;
    uint32_t nextOut = kNoLink;
    uint32_t nextIn = kNoLink;
  };

  static bool bringsBits(const Body& body, Value v) {
    const Op op = body[v].op;
    if (op == Op::Const) return isFragile(body.word(v));
    if (op == Op::Param)
      return v - Body::begin() < static_cast<int32_t>(body.countRun(Body::begin(), Op::Param));
    return op == Op::Bitcast || op == Op::LocalGet || op == Op::GlobalGet || changesOnlySign(op);
  }

  static bool showsBits(const Module& module, const Inst& inst, size_t operand) {
    if (inst.op == Op::Call) return module.functions[inst.callee()].params[operand] == Type::I32;
    return inst.op == Op::Bitcast || inst.op == Op::Return || inst.op == Op::LocalSet ||
           inst.op == Op::GlobalSet || (inst.op == Op::Copysign && operand == 1);
  }

  static Value destination(const Body& body, Value v, size_t operand) {
    const Inst& inst = body[v];
    if (inst.op == Op::Loop) return v + 1 + operand;
    if (inst.op == Op::Exit || inst.op == Op::Continue) return body.receiver(inst) + operand;
    return inst.op == Op::Select || changesOnlySign(inst.op) ? v : Value{};
  }

  void link(Value from, Value to) {
    links_.push_back({from, to, firstOut_[from], firstIn_[to]});
    firstOut_[from] = firstIn_[to] = static_cast<uint32_t>(links_.size() - 1);
  }

  void spread(std::vector<Value>& pending, ValueMap<uint8_t>& marks,
              const ValueMap<uint32_t>& first, uint32_t Link::* next, Value Link::* far) {
    while (!pending.empty()) {
      const Value v = pending.back();
      pending.pop_back();
      if (std::exchange(marks[v], 1) != 0) continue;
      for (uint32_t i = first[v]; i != kNoLink; i = links_[i].*next)
        pending.push_back(links_[i].*far);
    }
  }

  ValueMap<uint8_t> isExact_;
  ValueMap<uint8_t> isSeen_;
  ValueMap<uint32_t> firstOut_;
  ValueMap<uint32_t> firstIn_;
  std::vector<Link> links_;
};

/// An f32 maps to a float or to its bits, and is cast wherever the other is wanted.
class FloatLowering : public Rewriter {
 public:
  FloatLowering(Builder& builder, const Body& input, Function& function, FunctionId& opaque)
      : Rewriter(builder, input),
        function_(function),
        opaque_(opaque),
        moves_(module_, input),
        rounds_(findDeliberateRounding(input)),
        locals_(input.locals.size()) {
    if (function.linkage == Linkage::Library) return;
    for (size_t i = 0; i < function.params.size(); ++i)
      function.params[i] = carrier(Body::begin() + i);
    for (const Inst& inst : in_.insts) {
      for (size_t i = 0; inst.op == Op::Return && i < function.results.size(); ++i) {
        if (moves_.needsBits(in_.operands(inst)[i])) function.results[i] = Type::I32;
      }
    }
  }

 private:
  Type carrier(Value v) const { return moves_.needsBits(v) ? Type::I32 : in_.typeOf(v); }
  Value as(Type type, Value v) {
    return b_[map(v)].type == type ? map(v) : b_.convert(Op::Bitcast, type, map(v));
  }
  Value bits(Value v) { return as(Type::I32, v); }

  void copyParams() override {
    for (Value v = Body::begin(); in_.is(v, Op::Param); ++v)
      bindSame(v, b_.param(function_.params[v.index]), v);
  }

  void mapPassed(Value v, std::vector<Value>& operands) override {
    const Inst& inst = in_[v];
    for (const Value operand : in_.operands(inst)) {
      const size_t i = operands.size();
      if (inst.op == Op::Call) {
        operands.push_back(as(module_.functions[inst.callee()].params[i], operand));
      } else if (inst.op == Op::Return) {
        operands.push_back(as(function_.results[i], operand));
      } else {
        operands.push_back(
            as(carrier((inst.op == Op::Loop ? v + 1 : in_.receiver(inst)) + i), operand));
      }
    }
  }

  void visit(Value v) override {
    const Inst& inst = in_[v];
    const uint8_t count = info(inst.op).operands;
    const bool takesFloat =
        count != 0 && count != kVariadic && in_.typeOf(inst.args[0]) == Type::F32;
    if (inst.type != Type::F32 && !takesFloat) return copy(v);
    const Value lowered = lower(v, inst);
    if (lowered) bindSame(v, lowered, b_.body().end());
  }

  LocalId bitsLocal(LocalId local) {
    if (!locals_[local]) locals_[local] = b_.addLocal({Type::I32, in_.locals[local].name});
    return locals_[local];
  }

  Value lower(Value v, const Inst& inst) {
    const auto [x, y, z] = inst.args;
    switch (inst.op) {
      case Op::LocalGet: return b_.get(bitsLocal(inst.local()));
      case Op::GlobalGet: return b_.get(inst.global());
      case Op::LocalSet: b_.set(bitsLocal(inst.local()), bits(x)); return {};
      case Op::GlobalSet: b_.set(inst.global(), bits(x)); return {};
      case Op::Bitcast: return as(inst.type, x);
      case Op::Select:
        return b_.emit({.op = Op::Select, .args = {map(x), as(carrier(v), y), as(carrier(v), z)}});
      case Op::IsNan: return isNanBits(b_, bits(x));
      case Op::FitsS:
      case Op::FitsU: return fitsBits(b_, bits(x), inst.op == Op::FitsS, inst.imm);
      case Op::SaturateS:
      case Op::SaturateU: {
        const Value number = as(Type::F32, x);
        return saturateFloat(b_, number, bits(x), inst.op == Op::SaturateS);
      }
      case Op::Copysign: {
        const Value magnitude = b_.op(Op::And, bits(x), ~kFloatSign);
        return b_.op(Op::Or, magnitude, b_.op(Op::And, bits(y), kFloatSign));
      }
      case Op::FNeg:
        return moves_.needsBits(v) ? b_.op(Op::Xor, bits(x), kFloatSign) : arithmetic(v);
      case Op::FAbs:
        return moves_.needsBits(v) ? b_.op(Op::And, bits(x), ~kFloatSign) : arithmetic(v);
      default: return arithmetic(v);
    }
  }

  Value arithmetic(Value v) {
    Inst inst = in_[v];
    for (size_t i = 0; i < info(inst.op).operands; ++i)
      inst.args[i] = as(in_.typeOf(inst.args[i]), inst.args[i]);
    const Value result = b_.emit(inst);
    if (rounds_[v] == 0 || result.isSymbol()) return result;
    if (!opaque_) opaque_ = addOpaqueIdentity(module_);
    return b_.call(opaque_, {result})[0];
  }

  Function& function_;
  FunctionId& opaque_;
  Moves moves_;
  ValueMap<uint8_t> rounds_;
  IdTable<LocalId, LocalId> locals_;
};

}  // namespace

void lowerFloats(Module& module) {
  for (Global& global : module.globals) {
    if (global.type == Type::F32) global.type = Type::I32;
  }
  FunctionId opaque;
  for (const FunctionId id : module.bottomUp()) {
    Function& function = module.functions[id];
    if (function.body.uses(Type::F32))
      rewrite<FloatLowering>(module, function, BuildMode::Touching, function, opaque);
  }
}

}  // namespace gasmc::lower
