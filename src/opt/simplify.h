#pragma once

#include "analysis/loop_facts.h"
#include "ir/rewriter.h"

namespace gasmc::opt {

/// Drops dead code, turns short branches into selects and finds the ranges of loop parameters. The
/// builder does the rest: folding, value numbering, and facts for all other values.
void simplify(ir::Module& module, ir::Function& function);

/// The rewriter behind simplify(), for passes that need its facts as they go.
class Simplifier : public ir::Rewriter {
 public:
  Simplifier(ir::Builder& builder, const ir::Body& input);

 protected:
  void visit(ir::Value v) override;
  void mapPassed(ir::Value v, std::vector<ir::Value>& operands) override;
  void bindReceived(ir::Value v, ir::Values values) override;
  bool isLive(ir::Value v) const { return live_[v] != 0; }

 private:
  void beginLoop(ir::Value loop);
  bool isCheapArm(ir::Value branch, ir::Value begin, ir::Value end) const;
  bool convertToSelects(ir::Value branch);

  analysis::Jumps jumps_;
  ir::ValueMap<uint8_t> live_;
  analysis::LoopFacts loopFacts_;
};

}  // namespace gasmc::opt
