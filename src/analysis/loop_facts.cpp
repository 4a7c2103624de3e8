#include "analysis/loop_facts.h"

#include <algorithm>
#include <optional>

namespace gasmc::analysis {
namespace {

using namespace ir;

constexpr uint32_t kUnbounded = UINT32_MAX;
constexpr uint8_t kMostZeros = 4;

Facts plus(const Facts& facts, uint32_t offset) {
  return transfer(Op::Add, facts, Facts::exactly(offset));
}

/// From the first tested value to the limit, in the direction of the step.
Facts distanceToLimit(const Body& body, const LoopTest& test, const FactsBefore& before) {
  const BasePlusOffset from = splitOffset(body, test.counter.initial);
  const BasePlusOffset to = splitOffset(body, test.limit);
  const uint32_t offsets = to.offset - from.offset - test.offset;
  Facts distance =
      plus(transfer(Op::Sub, before(test.limit), before(test.counter.initial)), 0 - test.offset);
  if (from.base == to.base) {
    distance = Facts::exactly(offsets);
  } else if (to.base && body.is(to.base, Op::Add)) {
    // A pointer's end is its start plus a length.
    const auto [x, y, unused] = body[to.base].args;
    if (x == from.base || y == from.base)
      distance = intersect(distance, plus(before(x == from.base ? y : x), offsets));
  }
  return test.descends ? transfer(Op::Sub, Facts::exactly(0), distance) : distance;
}

bool meetsLimit(const Facts& distance, uint32_t stride) {
  if (distance.isConstant()) return distance.start % stride == 0;
  return std::has_single_bit(stride) && (distance.zeros & (stride - 1)) == stride - 1;
}

/// The least and greatest values that get tested, in the test's own order, if they never wrap.
std::optional<std::pair<uint32_t, uint32_t>> testedSpan(const Body& body, const LoopTest& test,
                                                        const FactsBefore& before) {
  const auto ordered = [&](const Facts& facts) {
    const Facts biased = plus(facts, test.isSigned ? Facts::kSignBit : 0);
    return test.descends ? transfer(Op::Xor, biased, Facts::exactly(~0U)) : biased;
  };
  const Facts first = ordered(plus(before(test.counter.initial), test.offset));
  const Facts limit = ordered(before(test.limit));
  if (test.kind == LoopTest::Kind::NotEqual) {
    if (first.maxU() > limit.minU() ||
        !meetsLimit(distanceToLimit(body, test, before), test.stride))
      return std::nullopt;
    return std::pair{first.minU(), limit.maxU()};
  }
  const uint64_t last =
      uint64_t{limit.maxU()} + test.stride - (test.kind == LoopTest::Kind::Before ? 1 : 0);
  if (last > UINT32_MAX) return std::nullopt;
  return std::pair{first.minU(), std::max(first.maxU(), static_cast<uint32_t>(last))};
}

Facts counterRange(const Body& body, const LoopTest& test, const FactsBefore& before) {
  const auto span = testedSpan(body, test, before);
  if (!span) return {};
  const uint32_t first = (span->first ^ test.orderMask()) - test.offset;
  const uint32_t last = (span->second ^ test.orderMask()) - test.offset;
  return test.descends ? Facts::between(last, first) : Facts::between(first, last);
}

}  // namespace

uint32_t mostContinues(const Body& body, const LoopTest& test, const FactsBefore& before) {
  if (test.kind == LoopTest::Kind::NotEqual) {
    const Facts distance = distanceToLimit(body, test, before);
    return meetsLimit(distance, test.stride) ? distance.maxU() / test.stride : kUnbounded;
  }
  const auto span = testedSpan(body, test, before);
  return span ? (span->second - span->first) / test.stride : kUnbounded;
}

/// Supposes that every parameter in a nest of loops is aligned, and gives up what the code refutes.
void LoopFacts::findAlignments(Value loop, const FactsBefore& before) {
  if (!alignedUntil_) trailingZeros_ = ValueMap<uint8_t>(body_, kMostZeros);
  alignedUntil_ = body_[loop].end();
  const auto capped = [](uint32_t zeros) {
    return static_cast<uint8_t>(std::min<uint32_t>(zeros, kMostZeros));
  };
  const auto zerosOf = [&](Value v) {
    return v < loop ? capped(before(v).trailingZeros()) : trailingZeros_[v];
  };
  const auto derive = [&](const Inst& inst) -> uint32_t {
    const auto [x, y, z] = inst.args;
    switch (inst.op) {
      case Op::Add:
      case Op::Sub:
      case Op::Or:
      case Op::Xor:
      case Op::MinS:
      case Op::MinU:
      case Op::MaxS:
      case Op::MaxU: return std::min(zerosOf(x), zerosOf(y));
      case Op::Select: return std::min(zerosOf(y), zerosOf(z));
      case Op::And: return std::max(zerosOf(x), zerosOf(y));
      case Op::Mul: return zerosOf(x) + zerosOf(y);
      case Op::Shl: return zerosOf(x) + (body_.isConstant(y) ? body_.word(y) % 32 : 0);
      default: return 0;
    }
  };

  constexpr int kPatientRounds = 6;
  bool changed = true;
  for (int round = 0; changed; ++round) {
    changed = false;
    for (Value v = loop; v < alignedUntil_; ++v) {
      const Inst& inst = body_[v];
      if (inst.op == Op::Loop || inst.op == Op::Continue ||
          (inst.op == Op::Exit && inst.target() > loop)) {
        Value receiver = inst.op == Op::Loop ? v + 1 : body_.receiver(inst);
        for (const Value passed : body_.operands(inst)) {
          const uint8_t zeros =
              round < kPatientRounds && body_.typeOf(passed) == Type::I32 ? zerosOf(passed) : 0;
          changed |= inst.op == Op::Continue && zeros < trailingZeros_[receiver];
          trailingZeros_[receiver] = std::min(trailingZeros_[receiver], zeros);
          ++receiver;
        }
      } else if (inst.op == Op::Call) {
        for (uint32_t i = body_.countRun(v + 1, Op::Result); i > 0; --i) trailingZeros_[v + i] = 0;
      } else if (inst.type == Type::I32 && !has(inst.op, kMarker)) {
        trailingZeros_[v] = capped(std::max(derive(inst), module_.facts(body_, v).trailingZeros()));
      }
    }
  }
}

std::vector<Facts> LoopFacts::ofParams(Value loop, const FactsBefore& before) {
  const Values initial = body_.operands(loop);
  std::vector<Facts> facts(initial.size());
  if (loop > alignedUntil_) findAlignments(loop, before);
  const auto add = [&](Value param, const Facts& more) {
    facts[param - loop - 1] = intersect(facts[param - loop - 1], more);
  };

  for (size_t slot = 0; slot < initial.size(); ++slot) {
    if (body_.typeOf(initial[slot]) != Type::I32) continue;
    Facts passed = before(initial[slot]);
    jumps_.each(loop, Op::Continue, [&](Value jump) {
      const Value next = body_.operands(jump)[slot];
      if (next != loop + 1 + slot) passed = unite(passed, module_.facts(body_, next));
    });
    facts[slot] = intersect(passed, Facts::multipleOfPowerOfTwo(trailingZeros_[loop + 1 + slot]));
  }

  const LoopShape shape = describeLoop(body_, jumps_, loop);
  uint32_t continues = kUnbounded;
  for (const LoopTest& test : shape.tests) {
    continues = std::min(continues, mostContinues(body_, test, before));
    add(test.counter.param, counterRange(body_, test, before));
  }
  for (const Induction& induction : shape.inductions) {
    const Facts travelled = transfer(Op::Mul, Facts::between(0, continues), before(induction.step));
    add(induction.param, transfer(Op::Add, before(induction.initial), travelled));
  }
  return facts;
}

}  // namespace gasmc::analysis
