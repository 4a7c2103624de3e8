#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/random.h"

namespace gasmc::testing {

/// A function of random arithmetic under random branches, which stores what it computes. It draws
/// on few constants and mostly on recent values, so that the patterns of the folding rules arise.
class RandomExpressions {
 public:
  explicit RandomExpressions(uint32_t seed);

  const std::string& text() const { return text_; }
  /// Often at or beside a constant of the function.
  std::vector<uint64_t> arguments();

 private:
  struct Variable {
    std::string name;
    ir::Type type;
  };

  ir::Type anyType();
  std::string constant(ir::Type type);
  std::string variable(ir::Type type);
  std::string operand(ir::Type type);
  std::string apply(std::string_view op, std::initializer_list<ir::Type> operands);
  std::string idiom();
  std::string integerExpression(ir::Type type);
  std::string boolExpression();
  std::string floatExpression();
  std::string expression(ir::Type type);
  std::string define(ir::Type type, const std::string& expression);
  void store(const std::string& name, ir::Type type);
  void branch(int depth);
  void statements(uint32_t count, int depth);

  Random random_;
  std::array<uint32_t, 4> words_{};
  std::vector<std::string_view> integerOps_;
  std::vector<Variable> inScope_;
  uint32_t names_ = 0;
  uint32_t stores_ = 0;
  std::string text_;
};

}  // namespace gasmc::testing
