#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <ranges>

#include "ir/text.h"
#include "opt/random_loops.h"
#include "support/checked_claims.h"
#include "support/modules.h"
#include "support/passes.h"

namespace gasmc::testing {
namespace {

constexpr uint32_t kMostWords = 128;

/// The largest memory that is too small, where a guard that is one access short shows.
uint32_t wordsJustTooFew(const ir::Module& module, std::span<const uint64_t> arguments) {
  const auto isTooFew = [&](uint32_t words) {
    return observe(module, arguments, words).trap == ir::TrapKind::OutOfBounds;
  };
  if (isTooFew(kMostWords)) return kMostWords;
  const auto sizes = std::views::iota(2U, kMostWords);
  return 1 + (std::ranges::partition_point(sizes, isTooFew) - sizes.begin());
}

size_t countLoops(const ir::Module& module) {
  return std::ranges::count(module.functions[rootOf(module)].body.insts, ir::Op::Loop,
                            &ir::Inst::op);
}

void checkRandomLoops(std::string_view passes, uint32_t cases) {
  for (uint32_t seed = 0; seed < caseCount(cases); ++seed) {
    RandomLoops program(seed);
    const ir::Module input = parseVerified(program.text());
    const ir::Module output = afterPasses(input, passes);
    const ir::Module checked = withCheckedClaims(output);
    for (int run = 0; run < 10; ++run) {
      const std::vector<uint64_t> arguments = program.arguments();
      const uint32_t tooFew = wordsJustTooFew(input, arguments);
      for (const uint32_t words : {tooFew, kMostWords}) {
        ASSERT_EQ(observe(input, arguments, words), observe(checked, arguments, words))
            << fmt::format("seed {}, {} words, arguments {:#x}\n{}{}", seed, words,
                           fmt::join(arguments, ", "), ir::printModule(input),
                           ir::printModule(output));
      }
    }
  }
}

TEST(Loops, FactsHoldInEveryIteration) { checkRandomLoops("simplify simplify", 800); }

TEST(Loops, VersioningKeepsTrapsAndStores) {
  checkRandomLoops("simplify simplify version-loops", 2000);
}

TEST(Loops, AllMemoryPassesInARowKeepThem) {
  checkRandomLoops("simplify simplify hoist version-loops merge-stores control-flow", 400);
}

TEST(Loops, ManyOfTheRandomOnesAreVersioned) {
  int versioned = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const ir::Module plain =
        afterPasses(parseVerified(RandomLoops(seed).text()), "simplify simplify");
    if (countLoops(afterPasses(plain, "version-loops")) > countLoops(plain)) ++versioned;
  }
  EXPECT_GT(versioned, 50);
}

}  // namespace
}  // namespace gasmc::testing
