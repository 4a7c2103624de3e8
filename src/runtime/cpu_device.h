#pragma once

#include <memory>

#include "runtime/device.h"

namespace gasmc::runtime {

/// The IR interpreter as a device. It works everywhere, one invocation at a time.
std::shared_ptr<Device> openCpuDevice();

}  // namespace gasmc::runtime
