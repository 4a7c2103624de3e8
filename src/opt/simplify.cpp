#include "opt/simplify.h"

#include "analysis/liveness.h"
#include "analysis/loop_facts.h"
#include "ir/rewriter.h"
#include "opt/known_memory.h"

namespace gasmc::opt {

namespace {

using namespace ir;

class Simplifier : public Rewriter {
 public:
  Simplifier(Builder& builder, const Body& input);

 private:
  void visit(Value v) override;
  void mapPassed(Value v, std::vector<Value>& operands) override;
  void bindReceived(Value v, Values values) override;
  void beginLoop(Value loop);
  bool isCheapArm(Value branch, Value begin, Value end) const;
  bool convertToSelects(Value branch);

  analysis::Jumps jumps_;
  ValueMap<uint8_t> live_;
  analysis::LoopFacts loopFacts_;
 KnownMemory memory_{b_};
};

Simplifier::Simplifier(Builder& builder, const Body& input)
    : Rewriter(builder, input),
      jumps_(input),
      live_(analysis::findLive(module_, input, jumps_)),
      loopFacts_(module_, input, jumps_) {}

void Simplifier::visit(Value v) {
  const Inst& inst = in_[v];
  if (live_[v] == 0 && !has(inst.op, kEndsArm)) {
    if (has(inst.op, kOpens)) skipTo(inst.end() + 1);
    return;
  }
  if (has(inst.op, kPure)) return copy(v);
  if (inst.op == Op::Load) return bindSame(v, memory_.load(mapInst(v)), b_.body().end());
  if (inst.op == Op::Store) return memory_.store(mapInst(v));
  if (inst.op == Op::Bounds) return memory_.check(mapInst(v));
  if (inst.op == Op::If && convertToSelects(v)) return;

  if ((module_.effects(inst) & kWritesMemory) != 0) memory_.forgetContents();
  if (inst.op == Op::Loop) memory_.forgetStoredIn(in_, v);
  if (has(inst.op, kEndsArm)) memory_.leaveArm();
  if (has(inst.op, kOpens | kEndsArm) && inst.op != Op::End) memory_.enterArm();
  inst.op == Op::Loop ? beginLoop(v) : copy(v);
}

void Simplifier::mapPassed(Value v, std::vector<Value>& operands) {
  const Inst& inst = in_[v];
  if (inst.op == Op::Call || inst.op == Op::Return) return Rewriter::mapPassed(v, operands);
  Value receiver = inst.op == Op::Loop ? v + 1 : in_.receiver(inst);
  for (const Value passed : in_.operands(inst)) {
    if (live_[receiver] != 0) operands.push_back(map(passed));
    ++receiver;
  }
}

void Simplifier::bindReceived(Value v, Values values) {
  if (in_.is(v, Op::Call)) return Rewriter::bindReceived(v, values);
  for (const Value value : values) {
    do {
      ++v;
    } while (live_[v] == 0);
    bindReceiver(v, value, values.size());
  }
}

void Simplifier::beginLoop(Value loop) {
  const Values initial = in_.operands(loop);
  const auto before = [this](Value v) {
    return v.isSymbol() || live_[v] != 0 ? b_.facts(map(v)) : inputFacts(v);
  };
  const std::vector<Facts> facts = loopFacts_.ofParams(loop, before);

  for (size_t slot = 0; slot < initial.size(); ++slot) {
    const Value param = loop + 1 + slot;
    if (live_[param] == 0) continue;
    bool changes = false;
    jumps_.each(loop, Op::Continue, [&](Value jump) {
      const Value next = in_.operands(jump)[slot];
      changes |= next != param && next != initial[slot];
    });
    if (changes && !facts[slot].isConstant()) continue;
    bind(param, map(initial[slot]));
    live_[param] = 0;
  }

  if (jumps_.count(loop, Op::Continue) == 0) return bind(loop, b_.beginBlock());
  copy(loop);
  for (size_t slot = 0; slot < initial.size(); ++slot) {
    const Value param = loop + 1 + slot;
    if (live_[param] == 0) continue;
    b_.learn(map(param), facts[slot]);
    bindSame(param, map(param), b_.body().end());
  }
}

bool Simplifier::isCheapArm(Value branch, Value begin, Value end) const {
  constexpr int kMostOperations = 3;
  int operations = 0;
  for (Value v = begin + 1; v < end - 1; ++v) {
    const Op op = in_[v].op;
    if (live_[v] == 0 && !has(op, kOpens)) continue;
    if (!has(op, kEvaluable) && op != Op::Select) return false;
    if (has(op, kCostly) || ++operations > kMostOperations) return false;
  }
  return in_.is(end - 1, Op::Exit) && in_[end - 1].target() == branch;
}

bool Simplifier::convertToSelects(Value branch) {
  constexpr uint32_t kMostResults = 4;
  const Value middle = in_[branch].target();
  const Value end = in_[branch].end();
  if (!isCheapArm(branch, branch, middle) || !isCheapArm(branch, middle, end)) return false;
  const Values ifTrue = in_.operands(middle - 1);
  const Values ifFalse = in_.operands(end - 1);
  uint32_t results = 0;
  for (size_t slot = 0; slot < ifTrue.size(); ++slot) results += live_[end + 1 + slot];
  if (results > kMostResults) return false;

  for (Value v = branch + 1; v < end; ++v) {
    if (live_[v] != 0 && has(in_[v].op, kPure)) copyMoved(v);
  }
  const Value condition = map(in_[branch].args[0]);
  for (size_t slot = 0; slot < ifTrue.size(); ++slot) {
    if (live_[end + 1 + slot] == 0) continue;
    const Value mark = b_.body().end();
    bindSame(end + 1 + slot, b_.op(Op::Select, condition, map(ifTrue[slot]), map(ifFalse[slot])),
             mark);
  }
  skipTo(end + 1);
  return true;
}

}  // namespace

void simplify(Module& module, Function& function) {
  if (function.body.isSimplified) return;
  rewrite<Simplifier>(module, function, BuildMode::Touching);
  function.body.isSimplified = true;
}

}  // namespace gasmc::opt
