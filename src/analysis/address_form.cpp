#include "analysis/address_form.h"

#include <algorithm>
#include <utility>

#include "analysis/loop_facts.h"

namespace gasmc::analysis {

using namespace ir;
using Kind = AddressForm::Term::Kind;

namespace {

constexpr size_t kMostTerms = 12;
constexpr int kMostSteps = 48;
/// A wider range says more about a value's type than about an array's length.
constexpr uint32_t kWidestUsefulRange = 1U << 26;

AddressForm::Term scaled(AddressForm::Term term, uint32_t by) {
  term.scale *= by;
  return term;
}

}  // namespace

const LoopShape& AddressForms::shapeOf(Value loop) {
  const auto found = shapes_.find(loop);
  return found != shapes_.end() ? found->second : shapes_[loop] = describeLoop(body_, jumps_, loop);
}

Value AddressForms::ownerOf(Value receiver) const {
  const Op op = body_[receiver].op;
  while (body_.is(receiver, op)) --receiver;
  return receiver;
}

std::optional<AddressForm> AddressForms::find(Value value, Value use, Value loop) {
  loop_ = loop;
  use_ = use;
  steps_ = 0;
  form_.terms.clear();
  return expand(value, {}) ? std::optional(form_) : std::nullopt;
}

bool AddressForms::add(Term term) {
  form_.terms.push_back(term);
  return form_.terms.size() <= kMostTerms;
}

bool AddressForms::expand(Value v, Term weight) {
  if (v < loop_) {
    weight.value = v;
    return add(weight);
  }
  const size_t mark = form_.terms.size();
  if (++steps_ < kMostSteps && expandOperation(v, weight)) return true;
  form_.terms.resize(mark);

  const Facts facts = module_.facts(body_, v);
  Term varying = weight;
  varying.kind = Kind::UpToLimit;
  varying.limit = facts.span;
  return facts.span < kWidestUsefulRange && add(scaled(weight, facts.start)) && add(varying);
}

bool AddressForms::expandOperation(Value v, Term weight) {
  const Inst& inst = body_[v];
  const auto [x, y, unused] = inst.args;
  switch (inst.op) {
    case Op::Add: return expand(x, weight) && expand(y, weight);
    case Op::Sub: return expand(x, weight) && expand(y, scaled(weight, ~0U));
    case Op::Shl: return body_.isConstant(y) && expand(x, scaled(weight, 1U << body_.word(y) % 32));
    case Op::Mul:
      if (body_.isConstant(y)) return expand(x, scaled(weight, body_.word(y)));
      if (weight.factor || std::min(x, y) >= loop_) return false;
      weight.factor = std::min(x, y);
      return expand(std::max(x, y), weight);
    case Op::And:
    case Op::MinU:
    case Op::RemU:
      weight.kind = Kind::UpToValue;
      weight.value = inst.op == Op::RemU ? y : std::min(x, y);
      weight.excludesLast = inst.op == Op::RemU;
      return weight.value < loop_ && !body_.isConstant(weight.value) && add(weight);
    case Op::Param: return expandInduction(v, weight);
    default: return false;
  }
}

bool AddressForms::expandInduction(Value param, Term weight) {
  const LoopShape& shape = shapeOf(ownerOf(param));
  const auto induction = std::ranges::find(shape.inductions, param, &Induction::param);
  if (induction == shape.inductions.end() || induction->step >= loop_) return false;

  Term count = weight;
  if (body_.isConstant(induction->step)) {
    count.scale *= body_.word(induction->step);
  } else if (std::exchange(count.factor, induction->step)) {
    return false;
  }
  count.kind = Kind::UpToLimit;
  count.limit = kWidestUsefulRange;
  for (const LoopTest& test : shape.tests) {
    const bool hasPassed = use_ > test.passedFrom;
    const uint32_t most =
        mostContinues(body_, test, [this](Value v) { return module_.facts(body_, v); });
    if (test.limit < loop_ && test.counter.initial < loop_ && count.kind != Kind::Iteration) {
      count.kind = Kind::Iteration;
      count.test = &test;
      count.excludesLast = hasPassed;
    } else if (count.kind != Kind::Iteration) {
      count.limit = std::min(count.limit, most - (hasPassed && most > 0 ? 1 : 0));
    }
  }
  return (count.kind == Kind::Iteration || count.limit < kWidestUsefulRange) && add(count) &&
         expand(induction->initial, weight);
}

bool AddressForms::findAlignmentRoots(Value value, Value loop, uint32_t alignment,
                                      std::vector<Value>& roots) {
  std::vector<Value> parts{value};
  const auto include = [&](Value part) {
    if (std::ranges::find(parts, part) == parts.end()) parts.push_back(part);
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    const Value v = parts[i];
    const Inst& inst = body_[v];
    if (module_.facts(body_, v).knowsBits(alignment - 1)) continue;
    if (parts.size() > kMostSteps) return false;
    if (v < loop) {
      if (splitOffset(body_, v).offset % alignment != 0) return false;
      roots.push_back(v);
    } else if (inst.op == Op::Add || inst.op == Op::Sub || inst.op == Op::Select) {
      for (const Value operand : body_.operands(inst).last(2)) include(operand);
    } else if (inst.op == Op::Param || (inst.op == Op::Result && body_.is(ownerOf(v), Op::End))) {
      const Value owner = ownerOf(v);
      bool staysAligned = true;
      const auto includePassed = [&](Value jump) {
        const Value passed = body_.operands(jump)[v - owner - 1];
        staysAligned &= splitOffset(body_, passed).offset % alignment == 0;
        include(passed);
      };
      if (inst.op == Op::Param) includePassed(owner);
      jumps_.each(inst.op == Op::Param ? owner : body_[owner].target(),
                  inst.op == Op::Param ? Op::Continue : Op::Exit, includePassed);
      if (!staysAligned) return false;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace gasmc::analysis
