#pragma once

#include <filesystem>
#include <vector>

namespace gasmc::bench {

/// Prints a table of `gasmc compile` against wasm2c, as whole processes. Throws if either fails.
/// A child's peak memory starts from its parent's, so call this before opening any device.
void measureCompileSpeed(const std::filesystem::path& gasmc,
                         const std::vector<std::filesystem::path>& modules);

}  // namespace gasmc::bench
