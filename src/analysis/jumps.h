#pragma once

#include "ir/function.h"

namespace gasmc::analysis {

/// For each region, the exits and continues that name it, in program order.
class Jumps {
 public:
  explicit Jumps(const ir::Body& body) : body_(body), next_(body) {
    for (ir::Value v = body.end() - 1; v >= ir::Body::begin(); --v) {
      if (!body.is(v, ir::Op::Exit) && !body.is(v, ir::Op::Continue)) continue;
      next_[v] = next_[body[v].target()];
      next_[body[v].target()] = v;
    }
  }

  /// `op` is Exit or Continue.
  void each(ir::Value region, ir::Op op, const auto& visit) const {
    for (ir::Value jump = next_[region]; jump; jump = next_[jump]) {
      if (body_.is(jump, op)) visit(jump);
    }
  }

  uint32_t count(ir::Value region, ir::Op op) const {
    uint32_t total = 0;
    each(region, op, [&](ir::Value) { ++total; });
    return total;
  }

 private:
  const ir::Body& body_;
  ir::ValueMap<ir::Value> next_;  ///< Of a region, its first jump; of a jump, the next one.
};

}  // namespace gasmc::analysis
