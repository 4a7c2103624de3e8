#include "opt/forward.h"

#include <algorithm>

#include "analysis/overlap.h"
#include "ir/rewriter.h"
#include "opt/byte_fields.h"

namespace gasmc::opt {
namespace {

using namespace ir;
using analysis::Place;

/// Of each kind, so that the work for an instruction is bounded.
constexpr size_t kMostRemembered = 32;

class Forwarder : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  struct Content {
    Place place;
    Value value;  ///< Bits above the place's width may be anything.
    size_t depth = 0;
  };
  /// Bytes [base + begin, base + end) are in bounds. Memory is at most 2 GiB, so whatever lies
  /// between two such bytes is too, although addresses wrap.
  struct Checked {
    Value base;
    int64_t begin = 0;
    int64_t end = 0;
    size_t depth = 0;
  };

  size_t depth() const { return leastSize_.size(); }

  template <typename T>
  void remember(std::vector<T>& list, const T& item) {
    if (list.size() == kMostRemembered) list.erase(list.begin());
    list.push_back(item);
  }

  void visit(Value v) override {
    const Inst& inst = in_[v];
    if (inst.op == Op::Load) return load(v);
    if (inst.op == Op::Store) return store(v);
    if (inst.op == Op::Bounds) return check(v);
    if (inst.op == Op::Loop && !contents_.empty()) {
      const analysis::RegionStores stores(module_, in_, v);
      std::erase_if(contents_,
                    [&](const Content& known) { return stores.rangeMeets(known.place); });
    }
    if ((module_.effects(inst) & kWritesMemory) != 0) contents_.clear();
    if (has(inst.op, kEndsArm)) {
      const auto isOutOfScope = [&](const auto& item) { return item.depth == depth(); };
      std::erase_if(contents_, isOutOfScope);
      std::erase_if(checked_, isOutOfScope);
      leastSize_.pop_back();
    }
    if (has(inst.op, kOpens | kEndsArm) && inst.op != Op::End)
      leastSize_.push_back(leastSize_.back());
    copy(v);
  }

  Place placeOf(const Inst& access) const {
    return analysis::placeOf(b_.body(), access, b_.facts(access.args[0]));
  }

  Value recall(const Place& place) {
    for (const Content& known : contents_) {
      if (known.place.covers(place))
        return extractBytes(b_, known.value, place.address.offset - known.place.address.offset,
                            place.width);
    }
    return {};
  }

  void load(Value v) {
    Inst access = mapInst(v);
    const Place place = placeOf(access);
    Value value = recall(place);
    if (!value) {
      const Facts base = b_.facts(access.args[0]);
      const uint32_t position = place.range.ones & 3;
      if (place.width < 4 && base.knowsBits(3) && position + place.width <= 4) {
        access.args[0] = b_.op(Op::Sub, access.args[0], base.ones & 3);
        access.imm = (access.imm + (base.ones & 3)) & ~3U;
        access.flags = 4;
      }
      const Value loaded = b_.emit(access);
      remember(contents_, {placeOf(access), loaded, depth()});
      value = extractBytes(b_, loaded, access.width() > place.width ? position : 0, place.width);
    }
    bindSame(v, value, b_.body().end());
  }

  void store(Value v) {
    const Inst access = mapInst(v);
    Content written{placeOf(access), access.args[2], depth()};
    const Place place = written.place;
    std::erase_if(contents_, [&](const Content& known) {
      if (known.place.width > written.place.width && known.place.covers(place)) {
        const uint32_t position = place.address.offset - known.place.address.offset;
        written = {known.place,
                   replaceBytes(b_, known.value, position, place.width, access.args[2]), depth()};
      }
      return known.place.mayOverlap(place);
    });
    remember(contents_, written);
    b_.emit(access);
  }

  void check(Value v) {
    const Inst bounds = mapInst(v);
    const Facts address = b_.facts(bounds.args[0]);
    const Facts length = b_.facts(bounds.args[1]);
    if (uint64_t{address.maxU()} + length.maxU() <= leastSize_.back()) return;
    // Memory is made of whole words.
    leastSize_.back() =
        std::max(leastSize_.back(), (uint64_t{address.minU()} + length.minU() + 3) & ~uint64_t{3});

    const auto [base, offset] = splitOffset(b_.body(), bounds.args[0]);
    if (base && length.isConstant()) {
      Checked now{base, static_cast<int32_t>(offset),
                  int64_t{static_cast<int32_t>(offset)} + length.start, depth()};
      if (address.knowsBits(3)) {
        now.begin -= address.ones & 3;
        now.end += (0 - address.ones - length.start) & 3;
      }
      const auto earlier = std::find_if(checked_.rbegin(), checked_.rend(),
                                        [&](const Checked& c) { return c.base == now.base; });
      if (earlier != checked_.rend()) {
        if (earlier->begin <= now.begin && now.end <= earlier->end) return;
        const Checked hull{base, std::min(now.begin, earlier->begin),
                           std::max(now.end, earlier->end), depth()};
        if (hull.end - hull.begin <= INT32_MAX) now = hull;
      }
      remember(checked_, now);
    }
    b_.emit(bounds);
  }

  std::vector<Content> contents_;
  std::vector<Checked> checked_;
  std::vector<uint64_t> leastSize_{0};  ///< Of memory, for each open arm.
};

}  // namespace

void forwardMemory(Module& module, Function& function) {
  if (function.body.uses(Op::Load) || function.body.uses(Op::Bounds))
    rewrite<Forwarder>(module, function, BuildMode::Touching);
}

}  // namespace gasmc::opt
