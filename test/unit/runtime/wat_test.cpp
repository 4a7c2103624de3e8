#include "gasmc/wat.h"

#include <string>

#include "support.h"

namespace gasmc::testing {
namespace {

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  for (size_t index = 0; index < count; ++index) result += text;
  return result;
}

/// One module for each way in which text nests.
std::vector<std::string> nestedModules(size_t depth) {
  const auto nest = [&](const char* open, const char* middle, const char* close, size_t count) {
    return "(module (func " + repeated(open, count) + middle + repeated(close, count) + " return))";
  };
  return {nest("block ", "", "end ", depth),
          nest("(loop ", "", ")", depth),
          nest("i32.const 1 if ", "", "end ", depth),
          nest("(if (i32.const 1) (then) (else ", "", "))", depth),
          nest("(i32.eqz ", "(i32.const 0)", ")", depth - 1),
          nest("(; ", "", ";)", depth)};
}

TEST(Wat, KeepsNames) {
  const std::vector<uint8_t> wasm = must(assembleWat("(module (func $blur (param $radius i32)))"));
  const std::string text(wasm.begin(), wasm.end());
  EXPECT_NE(text.find("blur"), std::string::npos);
  EXPECT_NE(text.find("radius"), std::string::npos);
}

TEST(Wat, ReadsTextAsWindowsSavesIt) {
  EXPECT_EQ(must(assembleWat("\xEF\xBB\xBF(module ;; café\r\n\t(; naïve ;)(func))\r\n;; end")),
            must(assembleWat("(module (func))")));
  EXPECT_EQ(assembleWat("\xFF\xFE(").error().message, "the text is UTF-16");
}

TEST(Wat, PointsAtErrors) {
  const Diagnostic syntax = assembleWat("(module\r\n  (func i32.cnost 1))\r\n").error();
  EXPECT_EQ(syntax.code, "wat-syntax");
  EXPECT_EQ(syntax.line, 2U);
  EXPECT_EQ(syntax.column, 9U);
  EXPECT_EQ(syntax.sourceLine, "  (func i32.cnost 1))");

  const Diagnostic type = assembleWat("(module (func\nf32.const 1\ni32.eqz\ndrop))").error();
  EXPECT_EQ(type.code, "wat-invalid");
  EXPECT_EQ(type.sourceLine, "i32.eqz");
}

TEST(Wat, RefusesWhatIsNoModule) {
  EXPECT_EQ(codeOf(assembleWat("")), "empty-input");
  EXPECT_EQ(codeOf(assembleWat(" ;; nothing\n(; here ;)")), "empty-input");
  for (const char* text : {"(module (func", "(module (data \"a\\", "(module) (; open", ")", "é"}) {
    EXPECT_EQ(codeOf(assembleWat(text)), "wat-syntax") << text;
  }
}

TEST(Wat, NestsUpToTheLimit) {
  for (const std::string& text : nestedModules(kMaxNesting)) {
    EXPECT_EQ(codeOf(assembleWat(text)), "no error") << text.substr(0, 40);
  }
  for (const std::string& text : nestedModules(kMaxNesting + 1)) {
    EXPECT_EQ(codeOf(assembleWat(text)), "nesting-too-deep") << text.substr(0, 40);
  }
}

TEST(Wat, CountsOnlyRealNesting) {
  const std::string many = repeated("block (", kMaxNesting + 1);
  EXPECT_TRUE(assembleWat("(module (memory 2) (data (i32.const 0) \"\\\"" + many + "\"))"));
  EXPECT_TRUE(assembleWat("(module) ;; " + many));
  EXPECT_TRUE(assembleWat("(module (func " + repeated("block end ", kMaxNesting + 1) + "))"));
}

}  // namespace
}  // namespace gasmc::testing
