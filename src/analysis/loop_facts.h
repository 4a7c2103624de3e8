#pragma once

#include <functional>
#include <vector>

#include "analysis/loops.h"
#include "ir/module.h"

namespace gasmc::analysis {

/// What is known, just before a loop, of a value that is made outside it.
using FactsBefore = std::function<ir::Facts(ir::Value)>;

/// The most times that a loop can continue; UINT32_MAX if the test gives no bound.
uint32_t mostContinues(const ir::Body& body, const LoopTest& test, const FactsBefore& before);

/// Finds what holds of loop parameters. The builder cannot, since it meets a loop's parameters
/// before the code that feeds them.
class LoopFacts {
 public:
  LoopFacts(const ir::Module& module, const ir::Body& body, const Jumps& jumps)
      : module_(module), body_(body), jumps_(jumps) {}

  /// One for each parameter. Ask in program order.
  std::vector<ir::Facts> ofParams(ir::Value loop, const FactsBefore& before);

 private:
  void findAlignments(ir::Value loop, const FactsBefore& before);

  const ir::Module& module_;
  const ir::Body& body_;
  const Jumps& jumps_;
  ir::ValueMap<uint8_t> trailingZeros_;
  ir::Value alignedUntil_;
};

}  // namespace gasmc::analysis
