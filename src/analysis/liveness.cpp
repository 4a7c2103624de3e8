#include "analysis/liveness.h"

namespace gasmc::analysis {
namespace {

using namespace ir;

class Marker {
 public:
  Marker(const Module& module, const Body& body, const Jumps& jumps)
      : module_(module), body_(body), jumps_(jumps), live_(body), owner_(body) {}

  ValueMap<uint8_t> run() {
    markRoots();
    while (!pending_.empty()) {
      const Value v = pending_.back();
      pending_.pop_back();
      propagate(v);
    }
    return std::move(live_);
  }

 private:
  void mark(Value v) {
    if (!v || live_[v] != 0) return;
    live_[v] = 1;
    if (!v.isSymbol()) pending_.push_back(v);
  }

  void markRoots() {
    IdTable<LocalId, bool> isRead(body_.locals.size());
    std::vector<Value> open{Value{}};
    Value producer;
    for (Value v = Body::begin(); v < body_.end(); ++v) {
      const Inst& inst = body_[v];
      const bool isReceived = inst.op == Op::Param || inst.op == Op::Result;
      owner_[v] = isReceived ? producer : open.back();
      if (!isReceived) producer = v;
      if (has(inst.op, kOpens)) open.push_back(v);
      if (inst.op == Op::End) open.pop_back();
      if (inst.op == Op::LocalGet || inst.op == Op::LocalPtr) isRead[inst.local()] = true;
      if ((module_.effects(inst) & kSideEffects) != 0 || inst.op == Op::Return) mark(v);
    }
    for (Value v = Body::begin(); body_.uses(Op::LocalSet) && v < body_.end(); ++v) {
      if (body_.is(v, Op::LocalSet) && isRead[body_[v].local()]) mark(v);
    }
  }

  void markPassed(Value region, Op jumpOp, int32_t slot) {
    jumps_.each(region, jumpOp, [&](Value jump) { mark(body_.operands(jump)[slot]); });
  }

  void propagate(Value v) {
    const Inst& inst = body_[v];
    const Value owner = owner_[v];
    mark(owner);
    if (inst.op == Op::Param && owner) {
      mark(body_.operands(owner)[v - owner - 1]);
      markPassed(owner, Op::Continue, v - owner - 1);
    } else if (inst.op == Op::Result && body_.is(owner, Op::End)) {
      markPassed(body_[owner].target(), Op::Exit, v - owner - 1);
    } else if (has(inst.op, kOpens)) {
      jumps_.each(v, Op::Exit, [&](Value jump) { mark(jump); });
      if (inst.op == Op::Loop) jumps_.each(v, Op::Continue, [&](Value jump) { mark(jump); });
    }
    if (inst.op == Op::Loop || inst.op == Op::Exit || inst.op == Op::Continue) return;
    for (const Value operand : body_.operands(inst)) mark(operand);
  }

  const Module& module_;
  const Body& body_;
  const Jumps& jumps_;
  ValueMap<uint8_t> live_;
  /// Of a Param or Result, the Loop, End or Call before it; of others, the enclosing region.
  ValueMap<Value> owner_;
  std::vector<Value> pending_;
};

}  // namespace

ValueMap<uint8_t> findLive(const Module& module, const Body& body, const Jumps& jumps) {
  return Marker(module, body, jumps).run();
}

}  // namespace gasmc::analysis
