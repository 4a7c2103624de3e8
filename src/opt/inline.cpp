#include "opt/inline.h"

#include <algorithm>

#include "ir/rewriter.h"

namespace gasmc::opt {

using namespace ir;

namespace {

constexpr size_t kTinySize = 16;
constexpr size_t kMostCopiedSize = 4000;
constexpr size_t kBaseBudget = 40'000;

}  // namespace

class Inliner::Pass : public Rewriter {
 public:
  Pass(Builder& builder, const Body& input, const ValueMap<uint8_t>& approved)
      : Rewriter(builder, input), approved_(approved) {}

 private:
  void begin() override { visitOnly({}); }

  void visit(Value v) override {
    if (approved_[v] == 0) return copy(v);
    std::vector<Value> arguments;
    mapPassed(v, arguments);
    for (const Value result : emitInline(b_, module_.functions[in_[v].callee()].body, arguments))
      bind(++v, result);
  }

  const ValueMap<uint8_t>& approved_;
};

void Inliner::prepare(const Module& module) {
  callSites_ = IdTable<FunctionId, uint32_t>(module.functions.size());
  budget_ = kBaseBudget;
  for (const FunctionId id : module.bottomUp()) {
    const Function& function = module.functions[id];
    budget_ += function.body.size() / 128;
    if (function.isRoot()) ++callSites_[id];
    for (const FunctionId callee : function.body.callees) ++callSites_[callee];
  }
}

bool Inliner::approve(const Module& module, FunctionId callee) {
  const Body& body = module.functions[callee].body;
  if (body.size() <= kTinySize) return true;
  const bool onlyComputes = (module.functions[callee].effects & ~kMayHang) == 0;
  if (onlyComputes || body.size() > budget_) return false;
  if (callSites_[callee] > 1 && body.size() * callSites_[callee] > kMostCopiedSize) return false;
  budget_ -= body.size();
  return true;
}

bool Inliner::inlineCalls(Module& module, Function& function) {
  const Body& body = function.body;
  if (!body.uses(Op::Call)) return false;
  ValueMap<uint8_t> approved(body);
  bool any = false;
  for (Value v = Body::begin(); v < body.end(); ++v) {
    if (!body.is(v, Op::Call) || !approve(module, body[v].callee())) continue;
    approved[v] = 1;
    function.hasInlinedCalls |= module.functions[body[v].callee()].body.uses(Op::End);
    any = true;
  }
  if (any) rewrite<Pass>(module, function, BuildMode::Folding, approved);
  return any;
}

}  // namespace gasmc::opt
