#include "runtime/webgpu/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace gasmc::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryName = "libwgpu_native.so";

fs::path findPrefix() {
  std::error_code error;
  const fs::path executable = fs::read_symlink("/proc/self/exe", error);
  for (const fs::path& prefix :
       {executable.parent_path() / GASMC_GPU_PREFIX_FROM_EXECUTABLE, fs::path(GASMC_GPU_PREFIX)}) {
    if (prefix.is_absolute() && fs::exists(prefix / "lib" / kLibraryName, error)) {
      return prefix.lexically_normal();
    }
  }
  return {};
}

Outcome<WgpuLibrary> load() {
  WgpuLibrary library{.prefix = findPrefix()};
  const fs::path path =
      library.prefix.empty() ? fs::path(kLibraryName) : library.prefix / "lib" / kLibraryName;
  // Never closed: drivers leave threads and exit handlers behind.
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!handle) return Diagnostic{.code = "no-device", .message = dlerror()};

  const char* missing = nullptr;
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (!function) missing = name;
  };
#define GASMC_BIND(name) bind(library.name, "wgpu" #name);
  GASMC_WGPU_FUNCTIONS(GASMC_BIND)
#undef GASMC_BIND
  if (missing) {
    return Diagnostic{
        .code = "no-device",
        .message = fmt::format("{} lacks {}, so it is not wgpu-native 27", path.string(), missing)};
  }
  return library;
}

}  // namespace

const Outcome<WgpuLibrary>& loadWgpu() {
  static const Outcome<WgpuLibrary> library = load();
  return library;
}

}  // namespace gasmc::runtime
