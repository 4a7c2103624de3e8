#include <fmt/core.h>
#include <gtest/gtest.h>

#include <future>

#include "gasmc/compile.h"
#include "gasmc/threads.h"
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

TEST(Compile, GivesTheSameBytesWithThreadsLentToIt) {
  std::string wat = R"((module (memory 1) (global $sp (mut i32) (i32.const 4096)))";
  std::string calls;
  for (int n = 0; n < 1500; ++n) {
    wat += fmt::format(R"((func $f{0} (param $x i32) (local $frame i32)
      (local.set $frame (i32.sub (global.get $sp) (i32.const 16)))
      (block $out (loop $outer (loop $inner
        (i32.store8 (i32.add (local.get $frame) (i32.and (local.get $x) (i32.const 15))) (i32.const {0}))
        (br_if $out (i32.load (local.get $frame)))
        (br_if $inner (local.tee $x (i32.load offset={0} (local.get $x)))))
        (br_if $outer (i32.load (i32.const 8)))))))",
                       n);
    calls += fmt::format("(call $f{} (i32.load (i32.const 0)))", n);
  }
  const auto wasm = assembleWat(wat + "(func (export \"main\") " + calls + "))");
  ASSERT_TRUE(wasm) << wasm.error().message;

  size_t timesLent = 0;
  CompileOptions options;
  options.forEachInParallel = [&](size_t count, const std::function<void(size_t)>& work) {
    ++timesLent;
    forEachOnAllCores(count, work);
  };
  const Compilation shared = compile(*wasm, options);
  ASSERT_TRUE(shared.ok);
  EXPECT_GT(timesLent, 0U);
  EXPECT_TRUE(shared.code == compile(*wasm).code);
}

}  // namespace
}  // namespace gasmc::testing
