#pragma once

#include <span>
#include <string>

#include "gasmc/manifest.h"
#include "ir/module.h"

namespace gasmc::lower {

struct InitialData {
  DataSegment segment;
  bool isDeclaredReadOnly = false;
};

/// Makes loads find the data in constant tables of the code, for a host that uploads none. That is
/// right only if nothing changes the data, and an error otherwise.
void embedData(ir::Module& module, std::span<const InitialData> data, Diagnostics& diagnostics);

}  // namespace gasmc::lower
