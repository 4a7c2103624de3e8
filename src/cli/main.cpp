#include <cstdlib>
#include <exception>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.h"
#include "cli/failure.h"

int main(int argc, char** argv) {
  using namespace gasmc::cli;
#ifdef __GLIBC__
  // Left to itself, glibc stops returning large blocks, and each pass over a huge function strands
  // one.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
  ExitStatus status = ExitStatus::BadInput;
  try {
    exitWhenOutOfMemory();
    runCommandLine(argc, argv);
    return static_cast<int>(ExitStatus::Done);
  } catch (const Exit& exit) {
    status = exit.status;
  } catch (const std::exception& error) {
    report({.code = "system-error",
            .message = error.what(),
            .advice = "check the limits on memory and threads"});
  }
  // A call that timed out is still running, and must not see the drivers' exit handlers.
  std::_Exit(static_cast<int>(status));
}
