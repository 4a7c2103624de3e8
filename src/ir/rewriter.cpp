#include "ir/rewriter.h"

namespace gasmc::ir {

void Rewriter::copyParams() {
  for (Value v = Body::begin(); in_.is(v, Op::Param); ++v) bindSame(v, b_.param(in_.typeOf(v)), v);
}

void Rewriter::run() {
  copyParams();
  begin();
  visitRange(Body::begin(), in_.end());
}

void Rewriter::run(Values arguments) {
  for (Value v = Body::begin(); in_.is(v, Op::Param); ++v) {
    bind(v, arguments[v.index]);
    b_.suggestName(arguments[v.index], in_[v].name);
  }
  visitRange(Body::begin(), in_.end());
}

void Rewriter::visitRange(Value begin, Value end) {
  const Value resume = next_;
  for (Value v = begin; v < end; v = next_) {
    const Inst& inst = in_.insts[v.index];
 next_ = v + 1;
    if (!b_.reachable() && !has(inst.op, kEndsArm)) {
      if (has(inst.op, kOpens)) next_ = inst.end() + 1;
    } else if (inst.op > Op::Result) {
      if (inst.offset != 0) b_.setOffset(inst.offset);
      visit(v);
    }
  }
  next_ = resume;
}

void Rewriter::bindSame(Value from, Value to, Value mark) {
  b_.suggestName(to, in_[from].name);
  bool isAlike = b_[to].op == in_[from].op;
  if (b_.mode() != BuildMode::Verbatim && !in_.facts.empty()) {
    const Facts& before = in_.facts[from.index];
    if (to >= mark && b_.facts(to) != before) b_.learn(to, before);
    isAlike &= b_.facts(to) == before;
  }
  mapped_[from] = {to, isAlike};
}

LocalId Rewriter::mapLocal(LocalId local) {
  if (!locals_[local]) locals_[local] = b_.addLocal(in_.locals[local]);
  return locals_[local];
}

Inst Rewriter::mapInst(Value v) {
  Inst inst = in_[v];
  for (size_t i = 0; i < info(inst.op).operands; ++i) inst.args[i] = map(inst.args[i]);
  if (inst.op >= Op::LocalGet && inst.op <= Op::LocalPtr) inst.imm = mapLocal(inst.local()).index;
  return inst;
}

void Rewriter::mapPassed(Value v, std::vector<Value>& operands) {
  for (const Value operand : in_.operands(v)) operands.push_back(map(operand));
}

void Rewriter::bindReceiver(Value from, Value to, size_t count) {
  // A dissolved block hands back values that were made earlier, under fewer assumptions.
  const bool isReceiver = b_[to].op == in_[from].op && b_[b_.body().end() - 1].op == in_[from].op;
  bindSame(from, to, b_.body().end() - (isReceiver ? static_cast<int64_t>(count) : 0));
}

void Rewriter::bindReceived(Value v, Values values) {
  for (const Value value : values) bindReceiver(++v, value, values.size());
}

Values Rewriter::passed(Value v) {
  operands_.clear();
  mapPassed(v, operands_);
  return operands_;
}

void Rewriter::copyMoved(Value v) {
  const Value copied = b_.emit(mapInst(v));
  bind(v, copied);
  b_.suggestName(copied, in_[v].name);
}

void Rewriter::copy(Value v) {
  const Inst& inst = in_.insts[v.index];
  const OpInfo& op = info(inst.op);
  if (op.operands == kVariadic || (op.traits & kMarker) != 0) return copyStructure(v);
  // The builder acts on traps, and may now know that an access is aligned.
  const bool isAccess = inst.op == Op::Load || inst.op == Op::Store;
  bool isAlike = trustsInput_ && (inst.op < Op::Trap || inst.op > Op::LeaveIf) && (!isAccess || (inst.flags & kAligned) != 0);
  for (size_t i = 0; i < op.operands; ++i) isAlike &= mapping(inst.args[i]).isAlike;

  const Value mark = b_.body().end();
  if (!isAlike) {
    const Value copied = b_.emit(mapInst(v));
    if (inst.type != Type::Void) bindSame(v, copied, mark);
    return;
  }
  static constexpr Facts kNothing;
  const bool namesLocal = inst.op >= Op::LocalGet && inst.op <= Op::LocalPtr;
  Inst& copied = b_.appendCopy(inst, in_.facts.empty() ? kNothing : in_.facts[v.index]);
  for (size_t i = 0; i < op.operands; ++i) copied.args[i] = mapped_[inst.args[i]].value;
  if (namesLocal) copied.imm = mapLocal(inst.local()).index;
  mapped_[v] = {mark, true};
}

void Rewriter::copyStructure(Value v) {
  const Inst& inst = in_[v];
  switch (inst.op) {
    case Op::Block: return bind(v, b_.beginBlock());
    case Op::If: return bind(v, b_.beginIf(map(inst.args[0])));
    case Op::Switch: return bind(v, b_.beginSwitch(map(inst.args[0])));
    case Op::Else: return b_.beginElse();
    case Op::Loop: {
      const Value loop = b_.beginLoop(passed(v));
      bind(v, loop);
      operands_.clear();
      for (Value param = loop + 1; param < b_.body().end(); ++param) operands_.push_back(param);
      return bindReceived(v, operands_);
    }
    case Op::End: {
      const Values results = b_.end();
      if (b_.reachable()) bindReceived(v, results);
      return;
    }
    case Op::Exit: return b_.exit(map(inst.target()), passed(v));
    case Op::Continue: return b_.continueLoop(map(inst.target()), passed(v));
    case Op::Return: return b_.ret(passed(v));
    case Op::Call:
      return bindReceived(
          v, b_.call(inst.callee(), passed(v), module_.functions[inst.callee()].results));
    default: break;
  }
  operands_.clear();
  Rewriter::mapPassed(v, operands_);
  if (inst.op == Op::Case) return b_.beginCase(operands_, inst.flags == kDefaultCase);
  bind(v, b_.construct(inst.type, operands_));
}

namespace {

class InlineCopier : public Rewriter {
 public:
  InlineCopier(Builder& builder, const Body& input, Value block)
      : Rewriter(builder, input), block_(block) {
    // The caller may pass here again, and locals start at zero on every call.
    for (LocalId local{0}; local.index < in_.locals.size(); ++local.index) {
      b_.set(mapLocal(local), b_.constant(in_.locals[local].type, 0));
    }
  }

 private:
  void visit(Value v) override {
    if (!in_.is(v, Op::Return)) return copy(v);
    std::vector<Value> results;
    mapPassed(v, results);
    b_.exit(block_, results);
  }

  Value block_;
};

}  // namespace

std::vector<Value> emitInline(Builder& builder, const Body& body, Values arguments) {
  InlineCopier(builder, body, builder.beginBlock()).run(arguments);
  const Values results = builder.end();
  return {results.begin(), results.end()};
}

}  // namespace gasmc::ir
