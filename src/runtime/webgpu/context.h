#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/device.h"
#include "runtime/webgpu/library.h"

namespace gasmc::runtime {

struct Adapter {
  Owned<WGPUAdapter> handle;
  WGPUAdapterType type;
  WGPULimits limits;
  DeviceInfo info;
};

/// An open wgpu device and its queue. wgpu reports errors to a callback, and aborts if it is handed
/// an invalid command buffer; here they become Outcomes before anything is submitted.
class WebGpuContext {
 public:
  static Outcome<std::unique_ptr<WebGpuContext>> open(const Adapter& adapter);

  /// Held during every other use, so that an error reaches the thread that caused it.
  std::mutex mutex;

  WGPUDevice device() const { return device_.get(); }
  uint32_t uniformAlignment() const { return uniformAlignment_; }
  /// Seconds for each tick of a timestamp; 0 if there are no timestamps.
  double timestampPeriod() const { return timestampPeriod_; }

  /// The first error since the last check, under `code`. A lost device stays an error.
  Status check(std::string_view code = "device-error", std::string_view advice = {});

  Outcome<Owned<WGPUBuffer>> createBuffer(uint64_t bytes, WGPUBufferUsage usage);
  Owned<WGPUCommandEncoder> createEncoder();
  Status submitAndWait(Owned<WGPUCommandEncoder> encoder);
  Status upload(WGPUBuffer buffer, uint64_t offset, std::span<const uint8_t> source);
  Status download(WGPUBuffer buffer, uint64_t offset, std::span<uint8_t> destination);

 private:
  Status readMappable(WGPUBuffer buffer, std::span<uint8_t> destination);

  std::optional<std::string> error_;
  std::optional<std::string> lossReason_;
  bool isOutOfMemory_ = false;
  uint32_t uniformAlignment_ = 0;
  double timestampPeriod_ = 0;
  // Last, since releasing them may still call back.
  Owned<WGPUDevice> device_{nullptr, wgpu().DeviceRelease};
  Owned<WGPUQueue> queue_{nullptr, wgpu().QueueRelease};
};

}  // namespace gasmc::runtime
