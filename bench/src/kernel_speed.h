#pragma once

#include <filesystem>
#include <string>

namespace gasmc::bench {

struct KernelSpeedOptions {
  std::filesystem::path casesFolder;
  std::string filter;                ///< Only cases whose name holds this.
  std::string size;                  ///< "small" or "large"; empty means large on a GPU.
  std::filesystem::path dumpFolder;  ///< Receives the generated WGSL, unless empty.
  int rounds = 21;
};

/// Prints a table of generated against hand-written WGSL. False if any case failed.
bool measureKernelSpeed(const KernelSpeedOptions& options);

}  // namespace gasmc::bench
