#pragma once

#include <memory>

#include "runtime/webgpu/context.h"

namespace gasmc::runtime {

Adapter describeAdapter(Owned<WGPUAdapter> handle);

/// Opens the adapter with its own limits, not WebGPU's defaults.
Outcome<std::shared_ptr<Device>> openWebGpuDevice(const Adapter& adapter);

}  // namespace gasmc::runtime
