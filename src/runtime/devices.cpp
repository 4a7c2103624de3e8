// Chooses among the devices.
#include <fmt/format.h>

#include "runtime/cpu_device.h"
#include "runtime/device.h"
#include "runtime/webgpu/search.h"

namespace gasmc {

Outcome<std::shared_ptr<Device>> openDevice(DeviceKind kind) {
  if (kind == DeviceKind::Cpu) return runtime::openCpuDevice();

  const runtime::WebGpuSearch search = runtime::searchWebGpu(runtime::SearchExtent::FirstUsable);
  if (search.device) return search.device;
  if (kind == DeviceKind::Auto) return runtime::openCpuDevice();

  std::string message = "there is no usable WebGPU device";
  for (const DeviceInfo& info : search.found) {
    message += fmt::format("; {}: {}", info.name, info.problem);
  }
  return Diagnostic{.code = "no-device",
                    .message = message,
                    .advice =
                        "install a Vulkan driver, or run ./dev build with a conda client on PATH; "
                        "the cpu device needs neither"};
}

const DeviceInfo& deviceInfo(const Device& device) { return device.info(); }

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> devices = runtime::searchWebGpu(runtime::SearchExtent::All).found;
  devices.push_back(runtime::openCpuDevice()->info());
  return devices;
}

}  // namespace gasmc
