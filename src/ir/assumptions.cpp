// What the builder learns from a branch. It narrows the facts of values in place, and puts them
// back when the branch's arm ends, so that a finished body keeps only what holds where each value
// is made.

#include <utility>

#include "ir/builder.h"

namespace gasmc::ir {
namespace {

constexpr int kMaxDepth = 12;

/// Takes a value off an end of the range; one in the middle cannot be expressed.
Facts without(const Facts& facts, const Facts& excluded) {
  if (!excluded.isConstant() || facts.isConstant()) return facts;
  return Facts::between(excluded.start + 1, excluded.start - 1);
}

}  // namespace

void Builder::forgetAssumptions(size_t mark) {
  for (; factsBeforeAssumptions_.size() > mark; factsBeforeAssumptions_.pop_back()) {
    mutableFacts(factsBeforeAssumptions_.back().first) = factsBeforeAssumptions_.back().second;
  }
}

void Builder::refine(Value v, const Facts& known, int depth) {
  const Facts narrowed = intersect(facts(v), known);
  if (narrowed == facts(v) || depth > kMaxDepth) return;
  factsBeforeAssumptions_.emplace_back(v, facts(v));
  mutableFacts(v) = narrowed;

  const Inst& inst = body_[v];
  if (inst.type != Type::I32) return;
  const auto [x, y, unused] = inst.args;
  if (inst.op == Op::Add && facts(y).isConstant())
    refine(x, transfer(Op::Sub, narrowed, facts(y)), depth + 1);
  if (inst.op == Op::And && facts(y).isConstant()) {
    refine(x, Facts{narrowed.zeros & facts(y).ones, narrowed.ones}.tightened(), depth + 1);
  }
  if (inst.op == Op::Or || inst.op == Op::MaxU) {
    const Facts atMost = Facts::between(0, narrowed.maxU());
    const Facts part =
        inst.op == Op::Or ? intersect(atMost, Facts{narrowed.zeros}.tightened()) : atMost;
    refine(x, part, depth + 1);
    refine(y, part, depth + 1);
  }
}

/// That x is below y, or not above it.
void Builder::assumeOrder(Op op, Value x, Value y) {
  const bool isSigned = op == Op::LtS || op == Op::LeS;
  const uint32_t gap = op == Op::LtS || op == Op::LtU ? 1 : 0;
  const uint32_t least = isSigned ? Facts::kSignBit : 0;
  const uint32_t lowestX = isSigned ? facts(x).minS() : facts(x).minU();
  const uint32_t highestY = isSigned ? facts(y).maxS() : facts(y).maxU();
  if (!body_.isConstant(x) && highestY != least - 1)
    refine(x, Facts::between(least, highestY - gap));
  if (!body_.isConstant(y) && lowestX + gap != least)
    refine(y, Facts::between(lowestX + gap, least - 1));
}

void Builder::assume(Value condition, bool holds, int depth) {
  if (depth > kMaxDepth || facts(condition).isConstant()) return;
  factsBeforeAssumptions_.emplace_back(
      condition, std::exchange(mutableFacts(condition), Facts::exactly(holds ? 1 : 0)));
  const Inst& inst = body_[condition];
  const auto [x, y, unused] = inst.args;
  if (inst.op == Op::Not) return assume(x, !holds, depth + 1);
  if (inst.op == (holds ? Op::And : Op::Or)) {
    assume(x, holds, depth + 1);
    return assume(y, holds, depth + 1);
  }
  if (info(inst.op).rule != TypeRule::CompareIntegers || body_.typeOf(x) != Type::I32) return;
  switch (inst.op) {
    case Op::LtS: return holds ? assumeOrder(Op::LtS, x, y) : assumeOrder(Op::LeS, y, x);
    case Op::LtU: return holds ? assumeOrder(Op::LtU, x, y) : assumeOrder(Op::LeU, y, x);
    case Op::LeS: return holds ? assumeOrder(Op::LeS, x, y) : assumeOrder(Op::LtS, y, x);
    case Op::LeU: return holds ? assumeOrder(Op::LeU, x, y) : assumeOrder(Op::LtU, y, x);
    default: break;
  }
  if (holds != (inst.op == Op::Eq)) return refine(x, without(facts(x), facts(y)));
  refine(x, facts(y));
  refine(y, facts(x));
}

}  // namespace gasmc::ir
