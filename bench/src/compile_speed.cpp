#include "compile_speed.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>

#include "turns.h"

namespace gasmc::bench {
namespace {

namespace fs = std::filesystem;

constexpr double kSecondsPerModule = 5;
constexpr int kFewestRounds = 5;
constexpr int kMostRounds = 101;
constexpr double kMegabyte = 1e6;

struct Command {
  std::vector<std::string> words;
  double peakBytes = 0;  ///< Over all runs so far.

  /// Returns the seconds from starting the process to its end.
  double run() {
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    if (posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ) != 0 ||
        wait4(child, &status, 0, &usage) != child || status != 0) {
      throw std::runtime_error(fmt::format("`{}` failed", fmt::join(words, " ")));
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    peakBytes = std::max(peakBytes, static_cast<double>(usage.ru_maxrss) * 1024);
    return elapsed.count();
  }
};

/// What gasmc promises to stay under.
double allowedBytes(double inputBytes) { return 100 * inputBytes + 30 * kMegabyte; }

}  // namespace

void measureCompileSpeed(const fs::path& gasmc, const std::vector<fs::path>& modules) {
  fmt::print("{:12}{:>9}{}{:>10}{:>12}{:>11}\n", "module", "KB", formatHeadings("gasmc", "wasm2c"),
             "gasmc MB", "allowed MB", "wasm2c MB");
  for (const fs::path& module : modules) {
    const auto output = [&](const char* extension) {
      return fs::path(module).replace_extension(extension).string();
    };
    Command ours{{gasmc, "compile", module, "-o", output("wgsl"), "--manifest", output("json")}};
    Command theirs{{"wasm2c", module, "-o", output("c")}};

    // The first round fills the file cache, and tells how many more there is time for.
    const int affordable = static_cast<int>(kSecondsPerModule / (ours.run() + theirs.run()));
    const int rounds = std::clamp(affordable, kFewestRounds, kMostRounds);
    const Comparison comparison =
        compareInTurns([&] { return ours.run(); }, [&] { return theirs.run(); }, rounds);

    const auto inputBytes = static_cast<double>(fs::file_size(module));
    fmt::print("{:12}{:9.1f}{}{:10.1f}{:12.1f}{:11.1f}\n", module.stem().string(), inputBytes / 1e3,
               formatColumns(comparison), ours.peakBytes / kMegabyte,
               allowedBytes(inputBytes) / kMegabyte, theirs.peakBytes / kMegabyte);
  }
}

}  // namespace gasmc::bench
