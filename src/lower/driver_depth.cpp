#include "lower/driver_depth.h"

#include <algorithm>
#include <utility>

#include "ir/rewriter.h"

namespace gasmc::lower {
namespace {

using namespace ir;
using Depths = IdTable<FunctionId, uint32_t>;

/// Flags and the driver's own constructs add a little.
constexpr uint32_t kSafeDepth = 68;
constexpr uint32_t kLongRun = 8;
constexpr Value kFunction{-1};

uint32_t depthOf(const Body& body, const Depths& callees) {
  struct Region {
    Value loop = kFunction;  ///< The innermost, which may be this.
    uint32_t depthOutside = 0;
    uint32_t depthInside = 0;
    Value furthestJump{INT32_MAX};  ///< Of those that would nest.
    Value furthestBreak{INT32_MAX};
  };
  std::vector<Region> open(1);
  uint32_t depth = 0;
  uint32_t deepest = 0;
  const auto jumpTo = [&](Value target, bool isBreak) {
    Value& furthest =
        isBreak || target < open.back().loop ? open.back().furthestBreak : open.back().furthestJump;
    furthest = std::min(furthest, target);
  };
  for (Value v = Body::begin(); v < body.end(); ++v) {
    const Inst& inst = body.insts[v.index];
    if (inst.op > Op::Call) continue;
    if (has(inst.op, kOpens)) {
      const uint32_t outside =
          std::exchange(depth, depth + (inst.op == Op::If || inst.op == Op::Loop ? 1 : 2));
      open.push_back({inst.op == Op::Loop ? v : open.back().loop, outside, depth});
    } else if (inst.op == Op::End) {
      const Region closed = open.back();
      open.pop_back();
      if (closed.furthestBreak < inst.target())
        jumpTo(closed.furthestBreak, !closed.furthestBreak.isSymbol() &&
                                         body.is(closed.furthestBreak, Op::Loop) &&
                                         closed.loop != inst.target());
      if (closed.furthestJump < inst.target()) jumpTo(closed.furthestJump, false);
      const bool nests = closed.furthestJump < inst.target() ||
                         (closed.loop == inst.target() && closed.furthestBreak < inst.target() &&
                          closed.furthestBreak >= open.back().loop);
      depth = closed.depthOutside + (nests ? 1 : 0);
    } else if (has(inst.op, kEndsArm)) {
      depth = open.back().depthInside;
    } else if (inst.op == Op::Exit || inst.op == Op::Continue) {
      jumpTo(inst.target(), inst.op == Op::Exit && inst.target() == open.back().loop);
    } else if (inst.op == Op::Return || inst.op == Op::LeaveIf) {
      jumpTo(kFunction, false);
      if (inst.op == Op::LeaveIf && open.back().loop == kFunction) ++depth;
    }
    deepest = std::max(deepest, depth + (inst.op == Op::Call      ? callees[inst.callee()]
                                         : inst.op == Op::LeaveIf ? 1
                                                                  : 0));
  }
  return deepest;
}

class RunFlattener : public Rewriter {
 public:
  RunFlattener(Builder& builder, const Body& input)
      : Rewriter(builder, input), early_(input), shields_(input) {
    for (Value v = Body::begin(); v < in_.end(); ++v) {
      const Inst& inst = in_[v];
      if (inst.op == Op::Return || inst.op == Op::LeaveIf) ++returns_;
      if (inst.op != Op::Exit && inst.op != Op::Continue) continue;
      const bool isBreak = inst.op == Op::Exit && in_.is(inst.target(), Op::Loop);
      const bool endsOwnArm = in_.is(v + 1, Op::Case) && in_.is(inst.target(), Op::Switch);
      if (!isBreak && !endsOwnArm) ++early_[inst.target()];
    }
  }

  void finish() {
    if (returns_ >= kLongRun) b_.end();
  }

 private:
  Value beginShield() {
    const Value loop = b_.beginLoop({});
    b_.when(b_.op(Op::Eq, b_.symbol(Op::MemoryWords), 0), [&] { b_.continueLoop(loop); });
    return loop;
  }

  void begin() override {
    visitOnly({});
    if (returns_ >= kLongRun) beginShield();
  }

  void visit(Value v) override {
    const Inst& inst = in_[v];
    if (has(inst.op, kOpens) && early_[v] >= kLongRun) {
      if (inst.op == Op::Loop) copy(v);
      shields_[v] = beginShield();
      if (inst.op != Op::Loop) copy(v);
      return;
    }
    const bool namesRegion = inst.op == Op::Exit || inst.op == Op::Continue || inst.op == Op::End;
    if (!namesRegion || !shields_[inst.target()]) return copy(v);
    const bool isLoop = in_.is(inst.target(), Op::Loop);
    if (inst.op == Op::End) {
      const Values passed = b_.end();
      if (isLoop) b_.continueLoop(map(inst.target()), std::vector(passed.begin(), passed.end()));
    } else if (isLoop == (inst.op == Op::Continue)) {
      std::vector<Value> values;
      mapPassed(v, values);
      return b_.exit(shields_[inst.target()], values);
    }
    copy(v);
  }

  ValueMap<uint32_t> early_;
  ValueMap<Value> shields_;
  uint32_t returns_ = 0;
};

Body flattenRuns(Module& module, const Body& body) {
  Builder builder(module, BuildMode::Verbatim, body.size());
  RunFlattener flattener(builder, body);
  flattener.run();
  flattener.finish();
  return builder.finish();
}

}  // namespace

uint32_t driverDepth(const Module& module) {
  Depths depths(module.functions.size());
  for (const FunctionId id : module.bottomUp())
    depths[id] = depthOf(module.functions[id].body, depths);
  return depths.empty() ? 0 : std::ranges::max(depths);
}

void limitDriverDepth(Module& module) {
  // A callee that is safe alone may not be under its callers' own branches.
  IdTable<FunctionId, bool> isFlattened(module.functions.size());
  for (const uint32_t tolerated : {kSafeDepth, 2 * kLongRun}) {
    Depths depths(module.functions.size());
    for (const FunctionId id : module.bottomUp()) {
      Body& body = module.functions[id].body;
      depths[id] = depthOf(body, depths);
      if (depths[id] <= tolerated || isFlattened[id]) continue;
      body = flattenRuns(module, body);
      isFlattened[id] = true;
      depths[id] = depthOf(body, depths);
    }
    if (std::ranges::all_of(depths, [](uint32_t depth) { return depth <= kSafeDepth; })) return;
  }
}

}  // namespace gasmc::lower
