#pragma once

#include "analysis/jumps.h"
#include "ir/module.h"

namespace gasmc::analysis {

/// Marks what a side effect or the function's result depends on: values, region results, loop
/// parameters, jumps and region openers. A region that is not marked can be left out whole.
ir::ValueMap<uint8_t> findLive(const ir::Module& module, const ir::Body& body, const Jumps& jumps);

}  // namespace gasmc::analysis
