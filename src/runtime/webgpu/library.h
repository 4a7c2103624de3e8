// wgpu-native, loaded on first use so that compiling starts quickly and works without it.
#pragma once

#include <wgpu.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "gasmc/outcome.h"

namespace gasmc::runtime {

// clang-format off
#define GASMC_WGPU_FUNCTIONS(X) \
  X(CreateInstance) X(InstanceEnumerateAdapters) X(InstanceRelease) \
  X(AdapterGetInfo) X(AdapterGetLimits) X(AdapterHasFeature) X(AdapterInfoFreeMembers) \
  X(AdapterRequestDevice) X(AdapterRelease) \
  X(DeviceCreateBindGroup) X(DeviceCreateBindGroupLayout) X(DeviceCreateBuffer) \
  X(DeviceCreateCommandEncoder) X(DeviceCreateComputePipeline) X(DeviceCreatePipelineLayout) \
  X(DeviceCreateQuerySet) X(DeviceCreateShaderModule) X(DeviceGetQueue) X(DevicePoll) \
  X(DeviceRelease) \
  X(QueueGetTimestampPeriod) X(QueueSubmit) X(QueueWriteBuffer) X(QueueRelease) \
  X(BufferGetConstMappedRange) X(BufferMapAsync) X(BufferUnmap) X(BufferRelease) \
  X(CommandEncoderBeginComputePass) X(CommandEncoderClearBuffer) \
  X(CommandEncoderCopyBufferToBuffer) X(CommandEncoderFinish) X(CommandEncoderResolveQuerySet) \
  X(CommandEncoderRelease) \
  X(ComputePassEncoderDispatchWorkgroups) X(ComputePassEncoderEnd) \
  X(ComputePassEncoderSetBindGroup) X(ComputePassEncoderSetPipeline) X(ComputePassEncoderRelease) \
  X(BindGroupRelease) X(BindGroupLayoutRelease) X(CommandBufferRelease) X(ComputePipelineRelease) \
  X(PipelineLayoutRelease) X(QuerySetRelease) X(ShaderModuleRelease)
// clang-format on

struct WgpuLibrary {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define GASMC_DECLARE(name) decltype(&wgpu##name) name = nullptr;
  GASMC_WGPU_FUNCTIONS(GASMC_DECLARE)
#undef GASMC_DECLARE

  /// The folder whose lib/ held it, and may hold lavapipe. Empty for the system's library.
  std::filesystem::path prefix;
};

/// Looks relative to the executable, then in the configured prefix, then asks the system.
const Outcome<WgpuLibrary>& loadWgpu();

/// The library, for code that runs only once it has loaded.
inline const WgpuLibrary& wgpu() { return *loadWgpu(); }

/// A handle with the function that releases it.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

inline WGPUStringView toView(std::string_view text) { return {text.data(), text.size()}; }

inline std::string toString(WGPUStringView view) {
  if (!view.data) return {};
  return view.length == WGPU_STRLEN ? std::string(view.data) : std::string(view.data, view.length);
}

}  // namespace gasmc::runtime
