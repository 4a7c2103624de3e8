#pragma once

#include <functional>
#include <map>

#include <vector>

#include "lower/memory.h"

namespace gasmc::lower {

/// Turns traps into returns and, in the same sweep, byte accesses into word accesses. Checks wait
/// for the next side effect or branch and are then made together, by one LeaveIf. Outside an entry,
/// a trap also sets a flag that callers test.
class TrapLowering {
 public:
  struct Site {
    ir::TrapKind kind = ir::TrapKind::Unreachable;
    uint32_t offset = 0;
    auto operator<=>(const Site&) const = default;
  };
  /// Adds the function that tells the host of a trap, given the site's number.
  using MakeReporter = std::function<ir::FunctionId()>;

  /// Without a reporter, a trap only ends the invocation.
  explicit TrapLowering(MakeReporter makeReporter = {}) : makeReporter_(std::move(makeReporter)) {}

  /// Callees must come first.
  void lower(ir::Module& module, ir::Function& function);
  const std::vector<Site>& sites() const { return sites_; }

 private:
  class Pass;

  uint32_t numberOf(Site site);

  MakeReporter makeReporter_;
  WordAccesses words_;
  std::map<const ir::Function*, bool> mayTrap_;
  std::vector<Site> sites_;
  std::map<Site, uint32_t> numbers_;
};

}  // namespace gasmc::lower
