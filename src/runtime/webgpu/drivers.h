// Decides which Vulkan drivers the loader sees while an instance is made. It reads that only from
// the environment, and loads every driver that it sees: lavapipe alone is 200 MB of LLVM.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gasmc::runtime {

enum class DriverSet : uint8_t {
  Hardware,         ///< The system's drivers, less lavapipe.
  BundledLavapipe,  ///< Only the one beside wgpu-native.
  SystemSoftware,   ///< All of the system's, for the sake of its software drivers.
};

/// The sets worth trying, best first.
std::vector<DriverSet> driverSearchOrder(const std::filesystem::path& prefix);

/// Shows the loader one set for as long as it lives. Only one may exist at a time.
class DriverScope {
 public:
  DriverScope(DriverSet set, const std::filesystem::path& prefix);
  DriverScope(const DriverScope&) = delete;
  DriverScope& operator=(const DriverScope&) = delete;
  ~DriverScope();

 private:
  void setVariable(const char* name, const std::string& value);
  std::filesystem::path describeLavapipe(const std::filesystem::path& prefix);

  std::vector<std::pair<const char*, std::optional<std::string>>> savedVariables_;
  std::filesystem::path temporaryFile_;
};

}  // namespace gasmc::runtime
