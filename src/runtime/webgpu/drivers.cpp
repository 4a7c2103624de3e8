#include "runtime/webgpu/drivers.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

namespace gasmc::runtime {
namespace {

namespace fs = std::filesystem;

fs::path lavapipeLibrary(const fs::path& prefix) { return prefix / "lib/libvulkan_lvp.so"; }

/// The driver manifest that was installed with lavapipe; its name depends on the processor.
fs::path installedManifest(const fs::path& prefix) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(prefix / "share/vulkan/icd.d", error)) {
    if (entry.path().filename().string().starts_with("lvp_icd")) return entry.path();
  }
  return {};
}

}  // namespace

std::vector<DriverSet> driverSearchOrder(const fs::path& prefix) {
  if (prefix.empty() || installedManifest(prefix).empty()) {
    return {DriverSet::Hardware, DriverSet::SystemSoftware};
  }
  const bool userChoseDrivers = std::getenv("VK_DRIVER_FILES") || std::getenv("VK_ICD_FILENAMES");
  if (userChoseDrivers) {
    return {DriverSet::Hardware, DriverSet::SystemSoftware, DriverSet::BundledLavapipe};
  }
  return {DriverSet::Hardware, DriverSet::BundledLavapipe, DriverSet::SystemSoftware};
}

DriverScope::DriverScope(DriverSet set, const fs::path& prefix) {
  // Mesa's selection layer asks the display server for its GPU, and complains where there is none.
  if (!std::getenv("MESA_VK_DEVICE_SELECT")) setVariable("NODEVICE_SELECT", "1");

  if (set == DriverSet::Hardware && !std::getenv("VK_LOADER_DRIVERS_DISABLE")) {
    setVariable("VK_LOADER_DRIVERS_DISABLE", "lvp_icd*");
  } else if (set == DriverSet::BundledLavapipe) {
    const std::string manifest = describeLavapipe(prefix);
    setVariable("VK_DRIVER_FILES", manifest);
    setVariable("VK_ICD_FILENAMES", manifest);  // The only name that older loaders know.
  }
}

DriverScope::~DriverScope() {
  for (const auto& [name, value] : savedVariables_) {
    if (value) {
      setenv(name, value->c_str(), 1);
    } else {
      unsetenv(name);
    }
  }
  if (!temporaryFile_.empty()) unlink(temporaryFile_.c_str());
}

void DriverScope::setVariable(const char* name, const std::string& value) {
  const char* old = std::getenv(name);
  savedVariables_.emplace_back(name, old ? std::optional<std::string>(old) : std::nullopt);
  setenv(name, value.c_str(), 1);
}

/// The installed manifest names the library by its absolute path, so a moved tree needs a copy.
fs::path DriverScope::describeLavapipe(const fs::path& prefix) {
  fs::path installed = installedManifest(prefix);
  auto manifest = nlohmann::json::parse(std::ifstream(installed), nullptr, false);
  const nlohmann::json::json_pointer libraryPath("/ICD/library_path");
  const std::string library = lavapipeLibrary(prefix);
  if (!manifest.contains(libraryPath) || manifest[libraryPath] == library) return installed;
  manifest[libraryPath] = library;

  constexpr std::string_view kSuffix = ".json";
  std::error_code error;
  std::string name = (fs::temp_directory_path(error) / "gasmc-XXXXXX").concat(kSuffix);
  const int file = mkstemps(name.data(), kSuffix.size());
  if (file < 0) return installed;
  close(file);
  temporaryFile_ = name;
  std::ofstream(name) << manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return temporaryFile_;
}

}  // namespace gasmc::runtime
