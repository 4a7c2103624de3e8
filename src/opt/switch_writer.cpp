#include "opt/switch_writer.h"

#include <algorithm>

namespace gasmc::opt {
namespace {

using namespace ir;

void beginCase(Builder& b, std::span<const uint32_t> selectors) {
  std::vector<Value> constants;
  for (const uint32_t selector : selectors) constants.push_back(b.i32(selector));
  b.beginCase(constants, false);
}

/// A case's code cannot be in two switches, so all of its selectors are first mapped to one.
Value shrinkCase(Builder& b, Value selector, SwitchCase& large, size_t mostSelectors) {
  const LocalId key = b.addLocal({});
  b.set(key, selector);
  for (std::span<const uint32_t> rest = large.selectors; !rest.empty();) {
    const size_t count = std::min(rest.size(), mostSelectors);
    b.beginSwitch(selector);
    beginCase(b, rest.first(count));
    b.set(key, b.i32(large.selectors[0]));
    b.beginCase({}, true);
    b.end();
    rest = rest.subspan(count);
  }
  large.selectors.resize(1);
  return b.get(key);
}

}  // namespace

size_t countSelectors(const std::vector<SwitchCase>& cases) {
  size_t count = 0;
  for (const SwitchCase& item : cases) count += item.selectors.size();
  return count;
}

void emitDenseSwitch(Builder& b, Value selector, std::span<const SwitchCase> cases,
                     size_t mostSelectors) {
  if (cases.size() <= mostSelectors)
    return emitSwitch(b, selector, {cases.begin(), cases.end()}, mostSelectors, [](Value) {});
  const size_t half = cases.size() / 2;
  b.beginIf(b.op(Op::LtU, selector, cases[half].selectors[0]));
  emitDenseSwitch(b, selector, cases.first(half), mostSelectors);
  b.beginElse();
  emitDenseSwitch(b, selector, cases.subspan(half), mostSelectors);
  b.end();
}

void emitSwitch(Builder& b, Value selector, std::vector<SwitchCase> cases, size_t mostSelectors,
                const std::function<void(Value)>& onOpen) {
  for (SwitchCase& item : cases) {
    if (item.selectors.size() > mostSelectors)
      selector = shrinkCase(b, selector, item, mostSelectors);
  }
  onOpen(b.beginSwitch(selector));
  size_t count = 0;
  for (const SwitchCase& item : std::span(cases).first(cases.size() - 1)) {
    if (count + item.selectors.size() > mostSelectors) {
      b.beginCase({}, true);
      b.end();
      onOpen(b.beginSwitch(selector));
      count = 0;
    }
    count += item.selectors.size();
    beginCase(b, item.selectors);
    item.emit();
  }
  b.beginCase({}, true);
  cases.back().emit();
  b.end();
}

}  // namespace gasmc::opt
