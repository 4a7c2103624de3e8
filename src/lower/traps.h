#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "ir/builder.h"

namespace gasmc::lower {

/// Turns traps into returns. Checks wait for the next side effect or branch and are then made
/// together, by one `if`. Outside an entry, a trap also sets a flag that callers test.
class TrapLowering {
 public:
  struct Site {
    ir::TrapKind kind = ir::TrapKind::Unreachable;
    uint32_t offset = 0;
    auto operator<=>(const Site&) const = default;
  };
  /// Emits what tells the host of a trap at the site with this number.
  using Reporter = std::function<void(ir::Builder&, ir::Value site)>;

  /// Without a reporter, a trap only ends the invocation.
  explicit TrapLowering(Reporter reporter = {}) : reporter_(std::move(reporter)) {}

  /// Callees must come first.
  void lower(ir::Module& module, ir::Function& function);
  const std::vector<Site>& sites() const { return sites_; }

 private:
  class Pass;

  uint32_t numberOf(Site site);

  Reporter reporter_;
  ir::GlobalId flag_;
  std::set<const ir::Function*> trapping_;  ///< Those that may return with the flag set.
  std::vector<Site> sites_;
  std::map<Site, uint32_t> numbers_;
};

}  // namespace gasmc::lower
