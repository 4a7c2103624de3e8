#pragma once

#include <cstddef>
#include <functional>

namespace gasmc {

/// A CompileOptions::forEachInParallel that starts a thread for each core. It is part of the
/// runtime library, since the core knows no threads.
void forEachOnAllCores(size_t count, const std::function<void(size_t)>& work);

}  // namespace gasmc
