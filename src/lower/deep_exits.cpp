#include "lower/deep_exits.h"

#include <algorithm>
#include <utility>

#include "ir/rewriter.h"

namespace gasmc::lower {
namespace {

using namespace ir;
using RegionId = Id<struct RegionTag>;

/// Where a jump goes: after a region, round a loop again, or (with no region) out of the function.
struct Place {
  RegionId region;
  bool isRepeat = false;
  bool operator==(const Place&) const = default;
};

constexpr uint32_t kNoJump = UINT32_MAX;

struct Jump {
  RegionId from;  ///< The innermost region around it.
  Place to;
  uint32_t previousExit = kNoJump;  ///< Of the same region.
};

struct Region {
  Value opener;
  RegionId parent;
  uint32_t lastExit = kNoJump;
  bool canBeLeft = false;
  Place after;  ///< Where control goes from its end. With no exits of its own, that is further on.
  Place afterArm;  ///< Where control goes when it runs off an arm.
  bool isBreakable = false;
  std::array<bool, 2> needsFlag{};  ///< To exit it, and to repeat it.
};

class Regions : public IdTable<RegionId, Region> {
 public:
  Regions(const Body& body, bool hasResults) : ids_(body), hasResults_(hasResults) {
    reserve(body.size() / 4);
    jumps_.reserve(body.size() / 2);
    collect(body);
    for (RegionId id{0}; id.index < size(); ++id.index) {
      Region& region = (*this)[id];
      region.after = region.lastExit == kNoJump ? afterArm(region.parent) : Place{id};
      region.afterArm = body.is(region.opener, Op::Loop) ? Place{id, true} : region.after;
    }
    // Inner regions first, since a break that leaves one of them may already go far enough.
    for (RegionId id{size()}; id.index-- > 0;) {
      Region& region = (*this)[id];
      for (uint32_t i = region.lastExit; i != kNoJump && !region.isBreakable;
           i = jumps_[i].previousExit)
        region.isBreakable = !arrivesByItself(jumps_[i].from, id);
    }
    for (const auto& [from, to, previous] : jumps_) {
      if (routeOf(from, to) == Route::Flag)
        (*this)[to.region].needsFlag[to.isRepeat ? 1 : 0] = true;
    }
  }

  enum class Route : uint8_t { RunOff, Break, Continue, Flag };

  RegionId idOf(Value opener) const { return ids_[opener]; }
  Place afterArm(RegionId id) const { return id ? (*this)[id].afterArm : Place{}; }

  RegionId innermostBreakable(RegionId id) const {
    while (!(*this)[id].isBreakable) id = (*this)[id].parent;
    return id;
  }

  /// For a jump at the end of an arm of `from`.
  Route routeOf(RegionId from, Place to) const {
    return afterArm(from) == to ? Route::RunOff : explicitRouteOf(from, to);
  }

  Route explicitRouteOf(RegionId from, Place to) const {
    if (to.isRepeat) {
      RegionId loop = from;
      while ((*this)[loop].afterArm != Place{loop, true}) loop = (*this)[loop].parent;
      if (loop == to.region) return Route::Continue;
    }
    return (*this)[innermostBreakable(from)].after == to ? Route::Break : Route::Flag;
  }

 private:
  void collect(const Body& body) {
    RegionId open;
    for (Value v = Body::begin(); v < body.end(); ++v) {
      const Inst& inst = body[v];
      if (has(inst.op, kOpens)) {
        open = ids_[v] = add({.opener = v,
                              .parent = open,
                              .isBreakable = inst.op == Op::Loop || inst.op == Op::Switch});
      } else if (inst.op == Op::End) {
        open = (*this)[open].parent;
      } else if (has(inst.op, kTerminates)) {
        const RegionId target = inst.op == Op::Return ? RegionId{} : ids_[inst.target()];
        if (target) jumps_.push_back({open, {target, inst.op == Op::Continue}});
        if (inst.op == Op::Exit)
          jumps_.back().previousExit = std::exchange((*this)[target].lastExit, jumps_.size() - 1);
        // naga wants a return after a loop that only returns leave, and Tint calls that dead code.
        if (!target && hasResults_) continue;
        // WGSL counts a continue of an outer loop, which becomes a break here, as a way out.
        for (RegionId id = open; id != target; id = (*this)[id].parent)
          (*this)[id].canBeLeft = true;
        if (inst.op == Op::Exit) (*this)[target].canBeLeft = true;
      }
    }
  }

  /// Whether an exit needs no break out of its target, which is an If or a Block.
  bool arrivesByItself(RegionId from, RegionId target) const {
    Place reached = afterArm(from);
    for (RegionId id = from; id != target && reached != Place{target}; id = (*this)[id].parent) {
      if ((*this)[id].isBreakable) reached = (*this)[id].after;
    }
    return reached == Place{target};
  }

  ValueMap<RegionId> ids_;
  bool hasResults_;
  std::vector<Jump> jumps_;
};

class ExitLowering : public Rewriter {
 public:
  ExitLowering(Builder& builder, const Body& input, const Function& function)
      : Rewriter(builder, input),
        function_(function),
        regions_(input, !function.results.empty()),
        states_(regions_.size()) {}

  void finish() { b_.returnZeros(function_.results); }

 private:
  using Route = Regions::Route;
  struct State {
    Value breakTarget;
    std::array<LocalId, 2> flags;
    std::vector<Place> passing;  ///< The flagged jumps that break out of this region.
  };

  LocalId flagOf(Place place) const { return states_[place.region].flags[place.isRepeat ? 1 : 0]; }

  void resetFlag(RegionId id, bool isRepeat) {
    if (!regions_[id].needsFlag[isRepeat ? 1 : 0]) return;
    const LocalId flag = b_.addLocal({Type::Bool, module_.exitFlagName});
    states_[id].flags[isRepeat ? 1 : 0] = flag;
    b_.set(flag, b_.boolean(false));
  }

  void open(Value v) {
    current_ = regions_.idOf(v);
    const Region& region = regions_[current_];
    const Op op = in_[v].op;
    resetFlag(current_, false);
    if (region.isBreakable && (op == Op::If || op == Op::Block))
      states_[current_].breakTarget = b_.beginBlock();
    if (op == Op::Block) return;
    copy(v);
    if (op != Op::If) states_[current_].breakTarget = map(v);
    resetFlag(current_, true);
    // WGSL refuses a loop that plainly never ends.
    if (op == Op::Loop && !region.canBeLeft) b_.when(b_.boolean(false), [&] { b_.exit(map(v)); });
  }

  void close() {
    const RegionId id = std::exchange(current_, regions_[current_].parent);
    const Region& region = regions_[id];
    const Op op = in_[region.opener].op;
    if (op == Op::Loop) b_.continueLoop(map(region.opener));
    if (op != Op::Block) b_.end();
    if (region.isBreakable && (op == Op::If || op == Op::Block)) b_.end();
    for (const Place place : states_[id].passing) {
      b_.when(b_.get(flagOf(place)),
              [&] { jump(place, regions_.explicitRouteOf(current_, place), false); });
    }
  }

  void jump(Place to, Route route, bool setsFlag) {
    if (route == Route::RunOff) return;
    if (route == Route::Continue) return b_.continueLoop(map(regions_[to.region].opener));
    State& broken = states_[regions_.innermostBreakable(current_)];
    if (route == Route::Flag) {
      if (setsFlag) b_.set(flagOf(to), b_.boolean(true));
      if (std::ranges::find(broken.passing, to) == broken.passing.end())
        broken.passing.push_back(to);
    }
    b_.exit(broken.breakTarget);
  }

  void begin() override { visitOnly({}); }

  void visit(Value v) override {
    const Inst& inst = in_[v];
    if (has(inst.op, kOpens)) return open(v);
    if (inst.op == Op::End) return close();
    if (inst.op != Op::Exit && inst.op != Op::Continue) return copy(v);
    const Place to{regions_.idOf(inst.target()), inst.op == Op::Continue};
    jump(to, regions_.routeOf(current_, to), true);
  }

  const Function& function_;
  Regions regions_;
  IdTable<RegionId, State> states_;
  RegionId current_;
};

}  // namespace

Body withoutDeepExits(Module& module, const Function& function, const Body& body) {
  Builder builder(module, BuildMode::Verbatim, body.size());
  ExitLowering lowering(builder, body, function);
  lowering.run();
  lowering.finish();
  return builder.finish();
}

}  // namespace gasmc::lower
