// Compiled modules through the public API, on each device.
#include "gasmc/wat.h"
#include "support.h"

namespace gasmc::testing {
namespace {

class CompiledInstance : public ::testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override {
    const auto device = GetParam() == DeviceKind::Cpu ? openDevice(GetParam()) : sharedWebGpu();
    if (!device) GTEST_SKIP() << device.error().message;
    device_ = *device;
  }

  Instance instantiate(std::string_view text, uint64_t memoryBytes = 0) {
    const Compilation compilation = compile(must(assembleWat(text)), {.abi = Abi::Plan});
    return must(Instance::create(device_, compilation, memoryBytes));
  }

 private:
  std::shared_ptr<Device> device_;
};

TEST_P(CompiledInstance, CarriesGlobalsUntilReset) {
  Instance instance = instantiate(R"((module (global $sum (mut i64) (i64.const 5))
    (func (export "main") (param i64) (result i64)
      (global.set $sum (i64.add (global.get $sum) (local.get 0))) (global.get $sum))))");
  const CallOptions options{.arguments = {1ULL << 32}};
  EXPECT_EQ(must(instance.call(options)).results.at(0), (1ULL << 32) + 5);
  EXPECT_EQ(must(instance.call(options)).results.at(0), (2ULL << 32) + 5);
  must(instance.reset());
  EXPECT_EQ(must(instance.call(options)).results.at(0), (1ULL << 32) + 5);
  EXPECT_EQ(codeOf(instance.call()), "bad-arguments");
}

TEST_P(CompiledInstance, RunsExactlyTheItemsAndTrapsPastTheBuffer) {
  constexpr std::string_view kKernel = R"((module
    (import "gasm" "global_invocation_id_x" (global $id i32)) (memory 0)
    (func (export "main") (i32.store (i32.shl (global.get $id) (i32.const 2)) (i32.const 7)))))";
  Instance instance = instantiate(kKernel, 16);
  EXPECT_FALSE(must(instance.call({.items = {{3, 1, 1}}})).trap);
  EXPECT_EQ(readWords(instance, 0, 4), (std::vector<uint32_t>{7, 7, 7, 0}));

  const Trap trap = must(instance.call({.items = {{100, 1, 1}}})).trap.value_or(Trap{});
  EXPECT_EQ(trap.site.kind, "out of bounds memory access");
  EXPECT_EQ(trap.invocation[0], 4U);
}

INSTANTIATE_TEST_SUITE_P(Devices, CompiledInstance,
                         ::testing::Values(DeviceKind::Cpu, DeviceKind::WebGpu),
                         [](const auto& test) {
                           return test.param == DeviceKind::Cpu ? "cpu" : "webgpu";
                         });

}  // namespace
}  // namespace gasmc::testing
