#include "lower/shields.h"

#include "ir/rewriter.h"

namespace gasmc::lower {
namespace {

using namespace ir;

constexpr uint32_t kLongRun = 8;

class Shielder : public Rewriter {
 public:
  Shielder(Builder& builder, const Body& input)
      : Rewriter(builder, input), earlyJumps_(input), shields_(input) {
    countJumps();
  }

  bool isNeeded() const { return isNeeded_; }

 private:
  void countJumps() {
    std::vector<Value> open;
    for (Value v = Body::begin(); v < in_.end(); ++v) {
      const Inst& inst = in_[v];

      if (has(inst.op, kOpens)) open.push_back(v);
      if (inst.op == Op::End) open.pop_back();
      const bool breaksSwitch =
          inst.op == Op::Exit && inst.target() != open.back() && !in_.is(inst.target(), Op::Loop);
      if (inst.op != Op::Continue && !breaksSwitch) continue;
      for (auto region = open.rbegin(); *region != inst.target(); ++region) {
        if (in_.is(*region, Op::Switch)) count(*region, 1);
      }
      // One break is enough for every case to count.
      count(inst.target(),
            in_.is(inst.target(), Op::Switch) ? casesOf(inst.target(), kLongRun).size() : 1);
    }
  }

  void count(Value region, size_t jumps) {
    isNeeded_ |= (earlyJumps_[region] += jumps) >= kLongRun;
  }

  std::vector<Value> casesOf(Value opener, size_t most = SIZE_MAX) const {
    std::vector<Value> cases;
    for (Value v = in_[opener].target(); in_.is(v, Op::Case) && cases.size() < most;
         v = in_[v].target())
      cases.push_back(v);
    return cases;
  }

  /// No binding is empty, but a driver does not know that.
  Value beginShield() {
    const Value loop = b_.beginLoop({});
    b_.when(b_.op(Op::Eq, b_.symbol(Op::MemoryWords), 0), [&] { b_.continueLoop(loop); });
    return loop;
  }

  void begin() override { visitOnly({}); }

  void emitTree(Value rank, std::span<const Value> cases, size_t first) {
    if (cases.size() == 1) return visitRange(cases[0] + 1, in_[cases[0]].target());
    const size_t half = cases.size() / 2;
    b_.beginIf(b_.op(Op::LtU, rank, first + half));
    emitTree(rank, cases.first(half), first);
    b_.beginElse();
    emitTree(rank, cases.subspan(half), first + half);
    b_.end();
  }

  void shieldSwitch(Value v) {
    const std::vector<Value> cases = casesOf(v);
    const LocalId rank = b_.addLocal({});
    b_.beginSwitch(map(in_[v].args[0]));
    for (size_t i = 0; i < cases.size(); ++i) {
      copy(cases[i]);
      b_.set(rank, b_.i32(i));
    }
    b_.end();
    shields_[v] = beginShield();
    emitTree(b_.get(rank), cases, 0);
    b_.end();
    skipTo(in_[v].end() + 1);
  }

  void visit(Value v) override {
    const Inst& inst = in_[v];
    if (has(inst.op, kOpens) && earlyJumps_[v] >= kLongRun) {
      if (inst.op == Op::Switch) return shieldSwitch(v);
      if (inst.op == Op::Loop) copy(v);
      shields_[v] = beginShield();
      return;
    }
    const bool namesRegion = inst.op == Op::Exit || inst.op == Op::Continue || inst.op == Op::End;
    if (!namesRegion || !shields_[inst.target()]) return copy(v);
    const bool isLoop = in_.is(inst.target(), Op::Loop);
    if (inst.op != Op::End)
      return isLoop == (inst.op == Op::Continue) ? b_.exit(shields_[inst.target()]) : copy(v);
    b_.end();
    if (!isLoop) return;
    b_.continueLoop(map(inst.target()));
    b_.end();
  }

  ValueMap<uint32_t> earlyJumps_;
  ValueMap<Value> shields_;
  bool isNeeded_ = false;
};

}  // namespace

bool addShields(Module& module, Function& function) {
  Builder builder(module, BuildMode::Verbatim);
  Shielder shielder(builder, function.body);
  if (!shielder.isNeeded()) return false;
  shielder.run();
  function.body = builder.finish();
  return true;
}

}  // namespace gasmc::lower
