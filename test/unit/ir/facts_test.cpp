#include "ir/facts.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "ir/evaluate.h"
#include "support/random.h"

namespace gasmc::testing {
namespace {

using namespace ir;

/// A value, and something true about it.
struct Witness {
  uint32_t value = 0;
  Facts facts;
};

std::string show(const Facts& facts) {
  return fmt::format("{{zeros {:#x}, ones {:#x}, start {:#x}, span {:#x}}}", facts.zeros,
                     facts.ones, facts.start, facts.span);
}

std::string show(const Witness& witness) {
  return fmt::format("{:#x} in {}", witness.value, show(witness.facts));
}

/// The value lies at an end of the range more often than not, since that is where bounds go wrong.
Facts looseFactsAbout(uint32_t value, Random& random) {
  const uint32_t known = random.oneIn(2) ? 0 : random.word();
  const uint32_t span = random.oneIn(6) ? 0 : random.word();
  const uint32_t position = random.pick({0U, span, random.below(uint64_t{span} + 1)});
  return {~value & known, value & known, value - position, span};
}

Witness witnessOf(uint32_t value, Random& random) {
  return {value, looseFactsAbout(value, random).tightened()};
}

Witness boolWitness(Random& random) {
  const uint32_t value = random.below(2);
  return {value, random.oneIn(2) ? Facts::anyBool() : Facts::exactly(value)};
}

TEST(Facts, TighteningKeepsEveryValue) {
  Random random(1);
  for (uint32_t i = caseCount(100'000); i > 0; --i) {
    const uint32_t value = random.word();
    const Facts loose = looseFactsAbout(value, random);
    ASSERT_TRUE(loose.tightened().contains(value)) << show({value, loose});
  }
}

TEST(Facts, BoundsEncloseEveryValue) {
  Random random(2);
  for (uint32_t i = caseCount(100'000); i > 0; --i) {
    const Witness x = witnessOf(random.word(), random);
    const auto asSigned = static_cast<int32_t>(x.value);
    ASSERT_TRUE(x.facts.minU() <= x.value && x.value <= x.facts.maxU()) << show(x);
    ASSERT_TRUE(x.facts.minS() <= asSigned && asSigned <= x.facts.maxS()) << show(x);
  }
}

TEST(Facts, IntersectionKeepsWhatBothAllow) {
  Random random(3);
  for (uint32_t i = caseCount(100'000); i > 0; --i) {
    const Witness x = witnessOf(random.word(), random);
    const Witness y = witnessOf(x.value, random);
    ASSERT_TRUE(intersect(x.facts, y.facts).contains(x.value)) << show(x) << ", " << show(y);
  }
}

TEST(Facts, UnionKeepsWhatEitherAllows) {
  Random random(4);
  for (uint32_t i = caseCount(100'000); i > 0; --i) {
    const Witness x = witnessOf(random.word(), random);
    const Witness y = witnessOf(random.word(), random);
    const Facts either = unite(x.facts, y.facts);
    ASSERT_TRUE(either.contains(x.value) && either.contains(y.value)) << show(x) << ", " << show(y);
  }
}

void checkTransfer(Op op, Type type, const Witness& x, const Witness& y) {
  const auto value = static_cast<uint32_t>(evaluate(op, 0, type, type, {x.value, y.value}));
  const Facts facts = transfer(op, x.facts, y.facts);
  ASSERT_TRUE(facts.contains(value))
      << info(op).text << '(' << show(x) << ", " << show(y) << ") is not " << show(facts);
}

TEST(Facts, TransferAllowsWhatEvaluateGivesForWords) {
  Random random(5);
  for (size_t index = 0; index < kOps.size(); ++index) {
    const auto op = static_cast<Op>(index);
    const TypeRule rule = info(op).rule;
    if (rule != TypeRule::SameInteger && rule != TypeRule::CompareIntegers &&
        rule != TypeRule::Shift && (rule != TypeRule::SameBits || op == Op::Not))
      continue;
    for (uint32_t i = caseCount(20'000); i > 0 && !HasFailure(); --i) {
      const Witness x = witnessOf(random.word(), random);
      const uint32_t second = random.oneIn(4) ? x.value + random.within(1) : random.word();
      checkTransfer(op, Type::I32, x, witnessOf(second, random));
    }
  }
}

TEST(Facts, TransferAllowsWhatEvaluateGivesForBools) {
  Random random(6);
  for (const Op op : {Op::And, Op::Or, Op::Xor, Op::Not, Op::FromBool}) {
    for (int i = 0; i < 200; ++i) {
      const Witness x = boolWitness(random);
      checkTransfer(op, Type::Bool, x, boolWitness(random));
    }
  }
}

// Knowing nothing would pass every test above.
TEST(Facts, KnowTheRangeAndAlignmentOfAnAddress) {
  const Facts index = transfer(Op::And, {}, Facts::exactly(255));
  const Facts address =
      transfer(Op::Add, transfer(Op::Shl, index, Facts::exactly(2)), Facts::exactly(1024));
  EXPECT_EQ(address.minU(), 1024U);
  EXPECT_EQ(address.maxU(), 2044U);
  EXPECT_EQ(address.trailingZeros(), 2U);
}

TEST(Facts, KeepARangeAcrossZero) {
  const Facts facts = transfer(Op::Sub, Facts::between(0, 9), Facts::exactly(5));
  EXPECT_EQ(facts.minS(), -5);
  EXPECT_EQ(facts.maxS(), 4);
}

}  // namespace
}  // namespace gasmc::testing
