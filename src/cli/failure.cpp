#include "cli/failure.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <new>

namespace gasmc::cli {
namespace {

// Formatted in advance, since the handlers may not allocate.
std::string outOfMemoryText;
std::string driverAbortText;

[[noreturn]] void exitAtOnce(const std::string& text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
  _exit(static_cast<int>(ExitStatus::BadInput));
}

}  // namespace

void report(const Diagnostic& diagnostic, const std::string& fileName) {
  std::fputs(formatDiagnostic(diagnostic, fileName).c_str(), stderr);
}

void fail(const Diagnostic& diagnostic, const std::string& fileName) {
  report(diagnostic, fileName);
  throw Exit{ExitStatus::BadInput};
}

void failUsage(const std::string& message, const std::string& advice) {
  report({.code = "bad-usage", .message = message, .advice = advice});
  throw Exit{ExitStatus::BadUsage};
}

void exitWhenOutOfMemory() {
  outOfMemoryText = formatDiagnostic({.code = "out-of-memory",
                                      .message = "out of memory",
                                      .advice = "allow the process more, or use a smaller input"},
                                     kProgramName);
  std::set_new_handler([] { exitAtOnce(outOfMemoryText); });
}

DriverAbortGuard::DriverAbortGuard() {
  driverAbortText =
      formatDiagnostic({.code = "device-lost",
                        .message = "the device was lost: wgpu-native or the driver gave up",
                        .advice = "run fewer items, allow more memory, or use --device cpu"},
                       kProgramName);
  std::signal(SIGABRT, [](int) { exitAtOnce(driverAbortText); });
}

DriverAbortGuard::~DriverAbortGuard() { std::signal(SIGABRT, SIG_DFL); }

}  // namespace gasmc::cli
