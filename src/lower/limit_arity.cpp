#include "lower/limit_arity.h"

#include <algorithm>
#include <map>

#include "ir/rewriter.h"

namespace gasmc::lower {
namespace {

using namespace ir;

constexpr size_t kMostValues = 255;

/// One set serves all functions, since each value is read as soon as it arrives.
class Mailboxes {
 public:
  explicit Mailboxes(Module& module) : module_(module) {}

  GlobalId at(size_t position, Type type) {
    GlobalId& global = globals_[{position, type}];
    if (!global) global = module_.globals.add({.name = "extra_value", .type = type});
    return global;
  }

 private:
  Module& module_;
  std::map<std::pair<size_t, Type>, GlobalId> globals_;
};

class ArityLimiter : public Rewriter {
 public:
  ArityLimiter(Builder& builder, const Body& input, Mailboxes& mailboxes)
      : Rewriter(builder, input), mailboxes_(mailboxes) {}

 private:
  void collect(Value first, Op op) {
    const size_t count = in_.countRun(first, op);
    for (size_t i = kMostValues; i < count; ++i)
      bind(first + i, b_.get(mailboxes_.at(i, in_.typeOf(first + i))));
  }

  void copyParams() override {
    for (Value v = Body::begin(); in_.is(v, Op::Param) && b_.body().size() < kMostValues; ++v)
      bindSame(v, b_.param(in_.typeOf(v)), v);
    collect(Body::begin(), Op::Param);
  }

  void mapPassed(Value v, std::vector<Value>& operands) override {
    Rewriter::mapPassed(v, operands);
    if (!in_.is(v, Op::Call) && !in_.is(v, Op::Return)) return;
    for (size_t i = kMostValues; i < operands.size(); ++i)
      b_.set(mailboxes_.at(i, b_[operands[i]].type), operands[i]);
    operands.resize(std::min(operands.size(), kMostValues));
  }

  void bindReceived(Value v, Values values) override {
    Rewriter::bindReceived(v, values);
    if (in_.is(v, Op::Call)) collect(v + 1, Op::Result);
  }

  Mailboxes& mailboxes_;
};

}  // namespace

void limitArity(Module& module) {
  const auto isTooWide = [](const Function& f) {
    return std::max(f.params.size(), f.results.size()) > kMostValues;
  };
  if (std::ranges::none_of(module.functions, isTooWide)) return;
  Mailboxes mailboxes(module);
  for (const FunctionId id : module.bottomUp()) {
    Function& function = module.functions[id];
    rewrite<ArityLimiter>(module, function, BuildMode::Touching, mailboxes);
    function.params.resize(std::min(function.params.size(), kMostValues));
    function.results.resize(std::min(function.results.size(), kMostValues));
  }
}

}  // namespace gasmc::lower
