#include <gtest/gtest.h>

#include <future>

#include "gasmc/compile.h"
#include "gasmc/wat.h"

namespace gasmc::testing {
namespace {

// Reaches the helper library, loop versioning and byte stores.
constexpr std::string_view kKernel = R"((module
  (import "gasm" "global_invocation_id_x" (global $id i32))
  (memory (export "memory") 1)
  (func (export "main") (local $i i32)
    (loop $next
      (i64.store8 (i32.add (global.get $id) (local.get $i))
        (i64.div_s (i64.load (local.get $i)) (i64.load (i32.const 8))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $i) (i32.const 100)))))))";

TEST(Compile, GivesTheSameBytesOnSeveralThreadsAtOnce) {
  const auto wasm = assembleWat(kKernel);
  ASSERT_TRUE(wasm) << wasm.error().message;
  const auto compileOften = [&] {
    std::vector<std::string> codes(20);
    for (std::string& code : codes) code = compile(*wasm).code;
    return codes;
  };
  std::array<std::future<std::vector<std::string>>, 4> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, compileOften);

  const Compilation expected = compile(*wasm);
  ASSERT_TRUE(expected.ok);
  for (auto& thread : threads) {
    for (const std::string& code : thread.get()) ASSERT_EQ(code, expected.code);
  }
}

}  // namespace
}  // namespace gasmc::testing
