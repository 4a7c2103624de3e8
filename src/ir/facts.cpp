#include "ir/facts.h"

namespace gasmc::ir {
namespace {

constexpr uint64_t kCircle = uint64_t{1} << 32;

Facts withArc(Facts facts, uint32_t start, uint64_t span) {
  if (span < kCircle - 1) {
    facts.start = start;
    facts.span = static_cast<uint32_t>(span);
  }
  return facts.tightened();
}

/// Cuts a's arc down to the part inside b's, or takes the shorter where they meet twice.
inline void intersectArc(Facts& a, uint32_t start, uint32_t span) {
  const uint32_t bFromA = start - a.start;
  const uint32_t aFromB = a.start - start;
  const bool bStartsInside = bFromA <= a.span;
  const bool aStartsInside = aFromB <= span;
  if (bStartsInside && aStartsInside) {
    if (span >= a.span) return;
    a.start = start;
    a.span = span;
  } else if (bStartsInside) {
    a.span = std::min(span, a.span - bFromA);
    a.start = start;
  } else if (aStartsInside) {
    a.span = std::min(a.span, span - aFromB);
  }
}

Facts add(const Facts& a, const Facts& b, uint32_t carry) {
  if (a.isUnknown() || b.isUnknown()) return {};
  const uint32_t largest = ~a.zeros + ~b.zeros + carry;
  const uint32_t smallest = a.ones + b.ones + carry;
  const uint32_t carryKnown = ~(largest ^ a.zeros ^ b.zeros) | (smallest ^ a.ones ^ b.ones);
  const uint32_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & carryKnown;
  return withArc({~largest & known, smallest & known}, a.start + b.start + carry,
                 uint64_t{a.span} + b.span);
}

Facts complement(const Facts& a) { return {a.ones, a.zeros, ~(a.start + a.span), a.span}; }

Facts multiply(const Facts& a, const Facts& b) {
  const Facts bits{.zeros = Facts::lowMask(a.trailingZeros() + b.trailingZeros())};
  if (b.isConstant()) {
    if (b.start < Facts::kSignBit)
      return withArc(bits, a.start * b.start, uint64_t{a.span} * b.start);
    return withArc(bits, (a.start + a.span) * b.start, uint64_t{a.span} * (0 - b.start));
  }
  const auto [least, most] =
      std::minmax({int64_t{a.minS()} * b.minS(), int64_t{a.minS()} * b.maxS(),
                   int64_t{a.maxS()} * b.minS(), int64_t{a.maxS()} * b.maxS()});
  return withArc(bits, static_cast<uint32_t>(least), static_cast<uint64_t>(most - least));
}

Facts shift(Op op, const Facts& a, const Facts& count) {
  if (!count.knowsBits(31)) {
    if (op == Op::Shl) {
      const uint64_t most = uint64_t{a.maxU()} << std::min(count.maxU(), 31U);
      return withArc({.zeros = Facts::lowMask(a.trailingZeros())}, 0, most);
    }
    if (op == Op::ShrU) return Facts::between(0, a.maxU());
    return Facts::between(std::min(a.minS(), 0), std::max(a.maxS(), 0));
  }
  const uint32_t by = count.ones & 31;
  if (op == Op::Shl) {
    return withArc({(a.zeros << by) | Facts::lowMask(by), a.ones << by}, a.start << by,
                   uint64_t{a.span} << by);
  }
  if (op == Op::ShrU) {
    return withArc({~(~a.zeros >> by), a.ones >> by}, a.minU() >> by,
                   (a.maxU() >> by) - (a.minU() >> by));
  }
  const auto extend = [by](uint32_t x) {
    return static_cast<uint32_t>(static_cast<int32_t>(x) >> by);
  };
  return withArc({extend(a.zeros), extend(a.ones)}, extend(a.minS()),
                 extend(a.maxS()) - extend(a.minS()));
}

Facts decide(bool alwaysTrue, bool alwaysFalse) {
  return alwaysTrue || alwaysFalse ? Facts::exactly(alwaysTrue ? 1 : 0) : Facts::anyBool();
}

bool disjoint(const Facts& a, const Facts& b) {
  return (a.zeros & b.ones) != 0 || (a.ones & b.zeros) != 0 ||
         (b.start - a.start > a.span && a.start - b.start > b.span);
}

Facts divideSigned(Op op, const Facts& a, const Facts& b) {
  if (a.isNonNegative() && b.isNonNegative()) {
    return transfer(op == Op::DivS ? Op::DivU : Op::RemU, a, b);
  }
  if (b.minS() <= 0) return {};
  if (op == Op::RemS) return Facts::between(1 - b.maxS(), b.maxS() - 1);
  return Facts::between(std::min(a.minS() / b.minS(), 0), std::max(a.maxS() / b.minS(), 0));
}

}  // namespace

Facts Facts::tightened() const {
  if (isUnknown()) return {};
  if (span == ~0U) return {zeros, ones, ones, ~zeros - ones};
  Facts facts = *this;
  if ((zeros | ones) != 0) intersectArc(facts, ones, ~zeros - ones);

  const uint32_t lowKnown = lowMask(std::countr_one(zeros | ones));
  const uint32_t skipped = (ones - facts.start) & lowKnown;
  if (skipped <= facts.span) {
    facts.start += skipped;
    facts.span = (facts.span - skipped) & ~lowKnown;
  }
  if (!facts.wrapsUnsigned()) {
    const uint32_t same = ~lowMask(std::bit_width(facts.start ^ (facts.start + facts.span)));
    facts.zeros = (facts.zeros & ~same) | (~facts.start & same);
    facts.ones = (facts.ones & ~same) | (facts.start & same);
  }
  return facts;
}

Facts intersect(const Facts& a, const Facts& b) {
  if (a.isUnknown()) return b;
  if (b.isUnknown() || a == b || disjoint(a, b)) return a;
  Facts both{a.zeros | b.zeros, a.ones | b.ones, a.start, a.span};
  intersectArc(both, b.start, b.span);
  return both.tightened();
}

Facts unite(const Facts& a, const Facts& b) {
  if (a.isUnknown() || b.isUnknown()) return {};
  const uint64_t fromA = std::max<uint64_t>(a.span, uint64_t{b.start - a.start} + b.span);
  const uint64_t fromB = std::max<uint64_t>(b.span, uint64_t{a.start - b.start} + a.span);
  return withArc({a.zeros & b.zeros, a.ones & b.ones}, fromA <= fromB ? a.start : b.start,
                 std::min(fromA, fromB));
}

Facts transfer(Op op, const Facts& a, const Facts& b) {
  switch (op) {
    case Op::Add: return add(a, b, 0);
    case Op::Sub: return add(a, complement(b), 1);
    case Op::Mul: return a.isConstant() ? multiply(b, a) : multiply(a, b);
    case Op::DivU:
      if (b.minU() == 0) return Facts::between(0, a.maxU());
      return Facts::between(a.minU() / b.maxU(), a.maxU() / b.minU());
    case Op::RemU: return Facts::between(0, std::min(a.maxU(), std::max(b.maxU(), 1U) - 1));
    case Op::DivS:
    case Op::RemS: return divideSigned(op, a, b);
    case Op::And:
      return withArc({a.zeros | b.zeros, a.ones & b.ones}, 0, std::min(a.maxU(), b.maxU()));
    case Op::Or: return Facts{a.zeros & b.zeros, a.ones | b.ones}.tightened();
    case Op::Xor:
      if (b == Facts::exactly(~0U)) return complement(a);
      return Facts{(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)}
          .tightened();
    case Op::Not: return decide(a.maxU() == 0, a.minU() == 1);
    case Op::FromBool: return a;
    case Op::Shl:
    case Op::ShrS:
    case Op::ShrU: return shift(op, a, b);
    case Op::Clz: return Facts::between(std::countl_zero(a.maxU()), std::countl_zero(a.minU()));
    case Op::Ctz: return Facts::between(0, a.contains(0) ? 32 : 31);
    case Op::Popcnt: return Facts::between(std::popcount(a.ones), std::popcount(~a.zeros));
    case Op::MinU:
      return Facts::between(std::min(a.minU(), b.minU()), std::min(a.maxU(), b.maxU()));
    case Op::MaxU:
      return Facts::between(std::max(a.minU(), b.minU()), std::max(a.maxU(), b.maxU()));
    case Op::MinS:
      return Facts::between(std::min(a.minS(), b.minS()), std::min(a.maxS(), b.maxS()));
    case Op::MaxS:
      return Facts::between(std::max(a.minS(), b.minS()), std::max(a.maxS(), b.maxS()));
    case Op::Eq: return decide(a.isConstant() && a == b, disjoint(a, b));
    case Op::Ne: return decide(disjoint(a, b), a.isConstant() && a == b);
    case Op::LtU: return decide(a.maxU() < b.minU(), a.minU() >= b.maxU());
    case Op::LeU: return decide(a.maxU() <= b.minU(), a.minU() > b.maxU());
    case Op::LtS: return decide(a.maxS() < b.minS(), a.minS() >= b.maxS());
    case Op::LeS: return decide(a.maxS() <= b.minS(), a.minS() > b.maxS());
    default: return {};
  }
}

}  // namespace gasmc::ir
