// Runs test/passes/*.ir; docs/ir.md describes the files.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "gasmc/compile.h"
#include "ir/text.h"
#include "support/checked_claims.h"
#include "support/files.h"
#include "support/modules.h"
#include "support/passes.h"

namespace gasmc::testing {
namespace {

constexpr std::string_view kExpectedMarker = "// expected:\n";

/// The rest of each line that starts with `prefix`.
std::vector<std::string> directives(const std::string& text, std::string_view prefix) {
  std::vector<std::string> found;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix)) found.push_back(line.substr(prefix.size()));
  }
  return found;
}

std::vector<uint64_t> parseArguments(const std::string& text, const std::vector<ir::Type>& params) {
  std::vector<uint64_t> arguments;
  std::istringstream words(text);
  for (const ir::Type type : params) {
    std::string word;
    words >> word;
    const ValueType as = type == ir::Type::F32   ? ValueType::F32
                         : type == ir::Type::I64 ? ValueType::I64
                                                 : ValueType::I32;
    arguments.push_back(parseValue(word, as).value());
  }
  return arguments;
}

std::string printFunctions(const ir::Module& module) {
  std::string text;
  for (const ir::FunctionId id : module.bottomUp()) text += ir::printFunction(module, id);
  return text;
}

class PassFile : public ::testing::TestWithParam<std::string> {};

TEST_P(PassFile, GivesTheExpectedCodeAndKeepsItsMeaning) {
  const std::filesystem::path path = inRepository("test/passes") / (GetParam() + ".ir");
  const std::string text = readText(path);
  const std::string source = text.substr(0, text.find(kExpectedMarker));
  const std::vector<std::string> passes = directives(source, "// passes:");
  const std::vector<std::string> runs = directives(source, "// run:");
  ASSERT_EQ(passes.size(), 1U);
  ASSERT_FALSE(runs.empty());

  const ir::Module input = parseVerified(source);
  const ir::Module output = afterPasses(input, passes[0]);
  const ir::Module checked = withCheckedClaims(output);
  for (const std::string& run : runs) {
    const auto arguments = parseArguments(run, input.functions[rootOf(input)].params);
    ASSERT_EQ(observe(input, arguments), observe(checked, arguments)) << "run:" << run;
  }

  const std::string actual = fmt::format("{}{}{}", source, kExpectedMarker, printFunctions(output));
  if (std::getenv("GASMC_UPDATE") != nullptr) {
    std::ofstream(path) << actual;
  } else {
    EXPECT_EQ(text.substr(source.size()), actual.substr(source.size()))
        << "If the new code is right, run again with GASMC_UPDATE=1.";
  }
}

std::vector<std::string> passFileNames() {
  std::vector<std::string> names;
  for (const auto& file : filesIn("test/passes", ".ir")) names.push_back(file.stem());
  return names;
}

INSTANTIATE_TEST_SUITE_P(Passes, PassFile, ::testing::ValuesIn(passFileNames()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gasmc::testing
