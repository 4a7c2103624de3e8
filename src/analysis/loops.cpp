#include "analysis/loops.h"

#include <algorithm>

namespace gasmc::analysis {
namespace {

using namespace ir;

constexpr size_t kMaxTests = 4;

class LoopReader {
 public:
  LoopReader(const Body& body, const Jumps& jumps, Value loop)
      : body_(body), jumps_(jumps), loop_(loop) {}

  LoopShape read() {
    const Values initial = body_.operands(loop_);
    for (size_t slot = 0; slot < initial.size(); ++slot) {
      if (const Value step = stepOf(slot))
        shape_.inductions.push_back({loop_ + 1 + slot, initial[slot], step});
    }
    if (!shape_.inductions.empty()) findTests();
    return std::move(shape_);
  }

 private:
  Value stepOf(size_t slot) const {
    const Value param = loop_ + 1 + slot;
    Value step;
    bool agrees = body_.typeOf(param) == Type::I32;
    jumps_.each(loop_, Op::Continue, [&](Value jump) {
      const Inst& next = body_[body_.operands(jump)[slot]];
      const Value added = next.op != Op::Add      ? Value{}
                          : next.args[0] == param ? next.args[1]
                          : next.args[1] == param ? next.args[0]
                                                  : Value{};
      agrees &= added && added < loop_ && (!step || step == added);
      step = added;
    });
    return agrees ? step : Value{};
  }

  /// Whether an arm of `branch`, between two markers, can only end by leaving the loop.
  bool leavesLoop(Value branch, Value begin, Value end) const {
    for (Value v = begin; v < end; ++v) {
      const Inst& inst = body_[v];
      if (inst.op == Op::Continue && inst.target() == loop_) return false;
      if (inst.op == Op::Exit && inst.target() > loop_ && inst.target() <= branch) return false;
    }
    return true;
  }

  /// Walks the code that every full iteration passes, up to the first continue.
  void findTests() {
    Value skippedUntil = loop_;
    // An arm that leaves and comes later in the code has passed none of the tests in the other.
    Value leavingUntil = loop_;
    for (Value v = loop_ + 1; v < body_[loop_].end(); ++v) {
      const Inst& inst = body_[v];
      if (inst.op == Op::Continue && inst.target() == loop_) return;
      if (inst.op == Op::Exit && inst.target() > loop_)
        skippedUntil = std::max(skippedUntil, body_[inst.target()].end());
      if (v <= skippedUntil || !has(inst.op, kOpens) || inst.op == Op::Block) continue;
      if (inst.op == Op::If && leavesLoop(v, v, inst.target())) {
        addTests(inst.args[0], false, std::max(inst.target(), leavingUntil), 0);
        v = inst.target();
      } else if (inst.op == Op::If && leavesLoop(v, inst.target(), inst.end())) {
        leavingUntil = std::max(leavingUntil, inst.end());
        addTests(inst.args[0], true, leavingUntil, 0);
      } else {
        skippedUntil = inst.end();
      }
    }
  }

  void addTests(Value condition, bool holds, Value passedFrom, int depth) {
    const Inst& inst = body_[condition];
    const auto [x, y, unused] = inst.args;
    if (depth > 4) return;
    if (inst.op == Op::Not) return addTests(x, !holds, passedFrom, depth + 1);
    if (inst.op == (holds ? Op::And : Op::Or)) {
      addTests(x, holds, passedFrom, depth + 1);
      return addTests(y, holds, passedFrom, depth + 1);
    }
    if (info(inst.op).rule != TypeRule::CompareIntegers || inst.op == (holds ? Op::Eq : Op::Ne))
      return;

    LoopTest test{.isSigned = inst.op == Op::LtS || inst.op == Op::LeS, .passedFrom = passedFrom};
    if (inst.op != Op::Eq && inst.op != Op::Ne) {
      const bool isStrict = (inst.op == Op::LtS || inst.op == Op::LtU) == holds;
      test.kind = isStrict ? LoopTest::Kind::Before : LoopTest::Kind::UpTo;
    }
    addTest(test, x, y, holds);
    addTest(test, y, x, !holds);
  }

  void addTest(LoopTest test, Value tested, Value limit, bool testedIsLower) {
    const BasePlusOffset parts = splitOffset(body_, tested);
    const auto counter = std::ranges::find(shape_.inductions, parts.base, &Induction::param);
    if (counter == shape_.inductions.end() || limit >= loop_ || !body_.isConstant(counter->step))
      return;
    const uint32_t step = body_.word(counter->step);
    test.descends = step >= Facts::kSignBit;
    if (step == 0 || (test.kind != LoopTest::Kind::NotEqual && test.descends == testedIsLower))
      return;
    test.counter = *counter;
    test.offset = parts.offset;
    test.limit = limit;
    test.stride = test.descends ? 0 - step : step;
    if (shape_.tests.size() < kMaxTests) shape_.tests.push_back(test);
  }

  const Body& body_;
  const Jumps& jumps_;
  Value loop_;
  LoopShape shape_;
};

}  // namespace

LoopShape describeLoop(const Body& body, const Jumps& jumps, Value loop) {
  return LoopReader(body, jumps, loop).read();
}

}  // namespace gasmc::analysis
