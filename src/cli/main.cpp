#include <cstdlib>
#include <exception>

#include "cli/commands.h"
#include "cli/failure.h"

int main(int argc, char** argv) {
  using namespace gasmc::cli;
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
