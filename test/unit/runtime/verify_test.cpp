// The reference interpreter and the comparison, against results that are written out here.
#include "gasmc/verify.h"

#include <bit>

#include "gasmc/wat.h"
#include "support.h"

namespace gasmc::testing {
namespace {

Manifest kernelManifest() {
  return {.abi = Abi::Plan,
          .isKernel = true,
          .entryExport = "main",
          .dispatchInfo = {.workgroupSize = {2, 1, 1}}};
}

template <class T>
ObservedCall leaving(const std::vector<T>& memory, uint32_t items = 1) {
  return {.options = {.items = {{items, 1, 1}}}, .memory = bytesOf(memory)};
}

Verification check(const std::string& fields, const ObservedCall& call,
                   const Manifest& manifest = kernelManifest(), const VerifyOptions& options = {}) {
  return must(verify(must(assembleWat("(module " + fields + ")")), manifest, call, options));
}

TEST(Verify, GivesEachInvocationItsIdsAndFreshGlobals) {
  const std::string module = R"(
    (import "gasm" "global_invocation_id_x" (global $id i32))
    (import "gasm" "workgroup_id_x" (func $group (result i32)))
    (import "gasm" "num_workgroups_x" (func $groups (result i32)))
    (import "env" "memory" (memory 0))
    (import "env" "unused" (func))
    (global $sum (mut i32) (i32.const 100))
    (func (export "main")
      (global.set $sum (i32.add (global.get $sum) (i32.mul (call $group) (call $groups))))
      (i32.store (i32.shl (global.get $id) (i32.const 2)) (global.get $sum))))";
  EXPECT_TRUE(check(module, leaving<uint32_t>({100, 100, 102, 0}, 3)).agrees());

  const Verification wrong = check(module, leaving<uint32_t>({100, 100, 102, 102}, 3));
  ASSERT_EQ(wrong.different.count, 1U);
  EXPECT_EQ(wrong.different.first[0].place, 12U);

  Manifest withStack = kernelManifest();
  withStack.memory = {.stackBegin = 0, .stackEnd = 8};
  EXPECT_TRUE(check(module, leaving<uint32_t>({0, 0, 102, 0}, 3), withStack).agrees());
}

TEST(Verify, TrapsJustPastTheBuffer) {
  const std::string module = R"(
    (import "gasm" "global_invocation_id_x" (global $id i32)) (memory 1)
    (func (export "main") (i32.store (i32.shl (global.get $id) (i32.const 2)) (i32.const 7))))";
  ObservedCall call = leaving<uint32_t>({7, 7}, 4);
  EXPECT_FALSE(check(module, call).agrees());
  call.result.trap = Trap{{.kind = "out of bounds memory access"}, {3, 0, 0}};
  EXPECT_FALSE(check(module, call).agrees());
  call.result.trap = Trap{{.kind = "out of bounds memory access"}, {2, 0, 0}};
  EXPECT_TRUE(check(module, call).agrees());
}

TEST(Verify, KnowsWgslMath) {
  const std::string module = R"(
    (import "gasm" "step" (func $step (param f32 f32) (result f32)))
    (import "gasm" "round_f32" (func $round (param f32) (result f32)))
    (import "gasm" "min" (func $min (param i32 i32) (result i32)))
    (import "gasm" "min_u32" (func $minu (param i32 i32) (result i32))) (memory 1)
    (func (export "main")
      (f32.store (i32.const 0) (call $step (f32.const 1) (f32.const 2)))
      (f32.store (i32.const 4) (call $round (f32.const 2.5)))
      (i32.store (i32.const 8) (call $min (i32.const -1) (i32.const 1)))
      (i32.store (i32.const 12) (call $minu (i32.const -1) (i32.const 1)))))";
  EXPECT_TRUE(check(module, leaving<uint32_t>({0x3f800000, 0x40000000, 0xffffffff, 1})).agrees());
}

TEST(Verify, SetsNearbyFloatsApart) {
  const auto storing = [](const std::string& value) {
    return "(memory 1) (func (export \"main\") (f32.store (i32.const 0) " + value + "))";
  };
  const std::string sum = storing("(f32.add (f32.const 1) (f32.const 2))");
  const Verification near = check(sum, leaving<float>({3.00001F, 0}));
  EXPECT_TRUE(near.agrees());
  EXPECT_EQ(near.nearby.count, 1U);
  EXPECT_FALSE(check(sum, leaving<float>({3.00001F}), kernelManifest(), {.tolerance = 0}).agrees());
  EXPECT_FALSE(check(sum, leaving<float>({3.1F})).agrees());
  EXPECT_FALSE(check(storing("(f32.const 3)"), leaving<float>({3.00001F})).agrees());
  for (const uint32_t integer : {1U, 50'000'000U, 0xffffffffU}) {
    EXPECT_FALSE(check(sum, leaving<uint32_t>({std::bit_cast<uint32_t>(3.0F), integer})).agrees());
  }
}

TEST(Verify, ComparesResults) {
  const std::string module = R"((func (export "main") (param i64) (result i64) local.get 0))";
  Manifest program{.abi = Abi::Plan, .entryExport = "main", .results = {{.type = ValueType::I64}}};
  ObservedCall call{.options = {.arguments = {1ULL << 40}}, .result = {.results = {1ULL << 40}}};
  EXPECT_TRUE(check(module, call, program).agrees());
  call.result.results = {0};
  EXPECT_FALSE(check(module, call, program).agrees());
}

}  // namespace
}  // namespace gasmc::testing
