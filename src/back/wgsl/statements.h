#pragma once

#include <span>

#include "back/names.h"
#include "back/wgsl/spelling.h"

namespace gasmc::wgsl {

/// Spells a function. An entry also mentions each of `idleBindings`, so that a pipeline layout
/// derived from the code has every binding that the manifest lists.
void printFunction(const ModuleSpelling& spelling, ir::FunctionId function, back::NameScope scope,
                   std::span<const ir::GlobalId> idleBindings, back::CodeWriter& out);

}  // namespace gasmc::wgsl
