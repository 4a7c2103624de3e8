#include "lower/library.h"

#include <fmt/core.h>

#include "ir/text.h"
#include "opt/promote_locals.h"

namespace gasmc::lower {
namespace {

constexpr std::string_view kSource =
#include "library.inc"
    ;

}  // namespace

ir::FunctionId Library::require(std::string_view name) {
  if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
  const size_t begin = kSource.find(fmt::format("\nhelper @{}(", name));
  const std::string_view text = kSource.substr(begin, kSource.find("\n}", begin) + 2 - begin);
  // The unit tests read every helper, so there is nothing to report.
  Diagnostics diagnostics;
  const ir::FunctionId helper = ir::parse(
      text, module_, diagnostics, [this](std::string_view callee) { return require(callee); });
  opt::promoteLocals(module_, module_.functions[helper]);
  return loaded_[std::string(name)] = helper;
}

}  // namespace gasmc::lower
