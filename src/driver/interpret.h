#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "gasmc/compile.h"

namespace gasmc {

/// Runs one dispatch of a step on the IR interpreter, one invocation after another, as a WebGPU
/// device would run its WGSL. `buffers` is indexed by binding number.
void interpretDispatch(const Compilation& compilation, const Step& step,
                       std::span<const std::span<uint32_t>> buffers,
                       std::array<uint32_t, 3> workgroups);

}  // namespace gasmc
