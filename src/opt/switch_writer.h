#pragma once

#include <functional>
#include <vector>

#include "ir/builder.h"

namespace gasmc::opt {

struct SwitchCase {
  std::vector<uint32_t> selectors;
  std::function<void()> emit;  ///< Ends with a jump.
};

size_t countSelectors(const std::vector<SwitchCase>& cases);

/// Emits the cases, of which the last is the default, as switches in a row, each with at most
/// `mostSelectors`. `onOpen` sees each switch before its cases are emitted.
void emitSwitch(ir::Builder& b, ir::Value selector, std::vector<SwitchCase> cases,
                size_t mostSelectors, const std::function<void(ir::Value)>& onOpen);

/// The same for a selector that is always some case's one selector, which rise. A tree of ifs picks
/// the switch, so that no case needs a jump to get past the others.
void emitDenseSwitch(ir::Builder& b, ir::Value selector, std::span<const SwitchCase> cases,
                     size_t mostSelectors);

}  // namespace gasmc::opt
