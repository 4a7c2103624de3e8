#include "support/checked_claims.h"

#include "ir/rewriter.h"

namespace gasmc::testing {
namespace {

using namespace ir;

class ClaimChecker : public Rewriter {
 public:
  ClaimChecker(Builder& builder, const Body& input) : Rewriter(builder, input) {}

 private:
  void visit(Value v) override {
    const Inst& inst = in_[v];
    for (const Value operand : in_.operands(inst)) {
      if (!operand.isSymbol()) checkFacts(operand);
    }
    if (inst.op == Op::Store && (inst.flags & kAligned) != 0)
      requireBits(b_.op(Op::Add, map(inst.args[0]), inst.imm), inst.width() - 1, 0);
    copy(v);
  }

  void checkFacts(Value v) {
    const Facts facts = module_.facts(in_, v);
    if (facts == Facts{}) return;
    const Value word = in_.typeOf(v) == Type::Bool ? b_.op(Op::FromBool, map(v)) : map(v);
    require(b_.op(Op::LeU, b_.op(Op::Sub, word, facts.start), facts.span));
    requireBits(word, facts.zeros | facts.ones, facts.ones);
  }

  void requireBits(Value word, uint32_t mask, uint32_t bits) {
    require(b_.op(Op::Eq, b_.op(Op::And, word, mask), bits));
  }
  void require(Value condition) { b_.trapIf(b_.op(Op::Not, condition), TrapKind::Abort); }
};

}  // namespace

Module withCheckedClaims(Module module) {
  for (const FunctionId id : module.bottomUp())
    rewrite<ClaimChecker>(module, module.functions[id], BuildMode::Verbatim);
  return module;
}

}  // namespace gasmc::testing
