#include "stack/module_origins.h"

#include <algorithm>
#include <utility>

namespace gasmc::stack {
namespace {

using namespace ir;

class ModuleFlow : public Surroundings {
 public:
  explicit ModuleFlow(const Module& module)
      : module_(module),
        globals_(module.globals.size(), Origin::plain()),
        holdsPointers_(module.frames.size()) {
    result_.isBlurred.resize(module.frames.size());
    for (const Function& function : module.functions) {
      params_.add(
          std::vector(function.params.size(), function.isRoot() ? Origin::plain() : Origin()));
      results_.add(std::vector<Origin>(function.results.size()));
    }
  }

  ModuleOrigins solve() {
    // Arguments flow down and results up, so the rounds alternate. A chain that keeps turning would
    // take a round for each turn.
    constexpr int kPatientRounds = 16;
    std::vector<FunctionId> order = module_.bottomUp();
    for (int round = 0; std::exchange(changed_, false); ++round) {
      if (round == kPatientRounds) assumeWorst();
      std::ranges::reverse(order);
      result_.functions.clear();
      for (const FunctionId id : order) visit(id);
    }
    return std::move(result_);
  }

 private:
  void visit(FunctionId id) {
    const Body& body = module_.functions[id].body;
    current_ = id;
    seesPointer_ = body.uses(Op::Frame);
    ValueMap<Origin> origins = findOrigins(body, *this);
    if (seesPointer_) result_.functions.push_back({id, std::move(origins)});
  }

  void assumeWorst() {
    for (auto* table : {&params_, &results_}) {
      for (std::vector<Origin>& origins : *table) std::ranges::fill(origins, Origin::either());
    }
    std::ranges::fill(globals_, Origin::either());
    std::fill(result_.isBlurred.begin(), result_.isBlurred.end(), true);
    sharedHoldsPointers_ = blurredHoldPointers_ = true;
  }

  Origin seen(Origin origin) {
    seesPointer_ |= !origin.isPlain();
    return origin;
  }

  void raise(auto&& flag) {
    changed_ |= !flag;
    flag = true;
  }

  bool mayHoldPointers(Origin address) const {
    if (address.isPlain()) return sharedHoldsPointers_;
    if (address.isFrame())
      return holdsPointers_[address.frameIndex()] ||
             (blurredHoldPointers_ && result_.isBlurred[address.frameIndex()]);
    return blurredHoldPointers_ || (sharedHoldsPointers_ && !address.isStack());
  }

  Origin param(uint32_t index) override { return seen(params_[current_][index]); }

  Origin incoming(const Inst& inst, uint32_t index, Origin address) override {
    if (inst.op == Op::Call) return seen(results_[inst.callee()][index]);
    if (inst.op == Op::GlobalGet) return seen(globals_[inst.global()]);
    if (address == Origin()) return address;
    return seen(mayHoldPointers(address) ? Origin::either() : Origin::plain());
  }

  void outgoing(const Inst& inst, uint32_t index, Origin value, Origin address) override {
    if (inst.op != Op::Store) {
      Origin& into = inst.op == Op::Call     ? params_[inst.callee()][index]
                     : inst.op == Op::Return ? results_[current_][index]
                                             : globals_[inst.global()];
      if (merge(into, value)) changed_ = true;
      return;
    }
    if (blur(value).isPlain() || address == Origin()) return;
    if (address.isFrame()) raise(holdsPointers_[address.frameIndex()]);
    if (address.isFrame() ? result_.isBlurred[address.frameIndex()] : !address.isPlain())
      raise(blurredHoldPointers_);
    if (!address.isStack()) raise(sharedHoldsPointers_);
  }

  void lostTrackOf(uint32_t frame) override { raise(result_.isBlurred[frame]); }

  const Module& module_;
  IdTable<FunctionId, std::vector<Origin>> params_;
  IdTable<FunctionId, std::vector<Origin>> results_;
  IdTable<GlobalId, Origin> globals_;
  std::vector<bool> holdsPointers_;
  bool blurredHoldPointers_ = false;
  bool sharedHoldsPointers_ = false;

  ModuleOrigins result_;
  FunctionId current_;
  bool seesPointer_ = false;
  bool changed_ = true;
};

}  // namespace

ModuleOrigins findModuleOrigins(const Module& module) { return ModuleFlow(module).solve(); }

}  // namespace gasmc::stack
