#include "lower/control_flow.h"

#include <algorithm>

#include "lower/deep_exits.h"
#include "opt/demote_values.h"
#include "opt/restructure.h"

namespace gasmc::lower {
namespace {

using namespace ir;

/// WGSL promises 1023, the default included.
constexpr uint32_t kMostSelectors = 1022;

bool hasSmallSwitches(const Body& body) {
  if (!body.uses(Op::Switch) || body.symbols.size() <= kMostSelectors) return true;
  return std::ranges::none_of(body.insts, [&](const Inst& inst) {
    size_t selectors = 0;
    for (Value v = inst.target(); inst.op == Op::Switch && body.is(v, Op::Case);
         v = body[v].target())
      selectors += body.operands(v).size();
    return selectors > kMostSelectors;
  });
}

uint32_t braceDepth(const Body& body) {
  uint32_t depth = 3;  // The function's, its shield's and a LeaveIf's.
  uint32_t deepest = depth;
  const auto bracesOf = [](Op opener) {
    return opener == Op::Switch || opener == Op::Block ? 2 : 1;
  };
  for (const Inst& inst : body.insts) {
    if (has(inst.op, kOpens)) deepest = std::max(deepest, depth += bracesOf(inst.op));
    if (inst.op == Op::End) depth -= bracesOf(body[inst.target()].op);
  }
  return deepest;
}

void lowerExits(Module& module, Function& function, bool keepsShape) {
  Body lowered;
  if (keepsShape) lowered = withoutDeepExits(module, function, function.body);
  // A region takes up to three braces, but which do is known only afterwards.
  for (const uint32_t depth : {kMostBraces, kMostBraces / 2, kMostBraces / 3 - 2}) {
    if (lowered.size() != 0 && braceDepth(lowered) <= kMostBraces) break;
    lowered = {};
    lowered = withoutDeepExits(module, function,
                               opt::restructured(module, function.body, {depth, kMostSelectors}));
  }
  function.body = std::move(lowered);
}

}  // namespace

void lowerControlFlow(Module& module, Function& function) {
  if (!function.body.uses(Op::End)) return;
  opt::demoteRegionValues(module, function);
  lowerExits(module, function, !function.hasInlinedCalls && hasSmallSwitches(function.body));
}

void relowerControlFlow(Module& module, Function& function) { lowerExits(module, function, true); }

}  // namespace gasmc::lower
