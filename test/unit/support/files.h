#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace gasmc::testing {

inline std::filesystem::path inRepository(std::string_view path) {
  return std::filesystem::path(GASMC_SOURCE_DIR) / path;
}

inline std::string readText(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// At any depth below a folder of the repository, sorted.
inline std::vector<std::filesystem::path> filesIn(std::string_view folder,
                                                  std::string_view extension) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(inRepository(folder))) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace gasmc::testing
