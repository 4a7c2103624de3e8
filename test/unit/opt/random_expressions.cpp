#include "opt/random_expressions.h"

#include <fmt/core.h>

#include "support/modules.h"

namespace gasmc::testing {
namespace {

using enum ir::Type;
using ir::Type;

constexpr std::array kIntegerOps{"add",   "add",   "add",   "sub",   "sub",   "mul",   "and",
                                 "and",   "or",    "xor",   "shl",   "shl",   "shr_u", "shr_u",
                                 "shr_s", "div_s", "div_u", "rem_s", "rem_u", "min_s", "min_u",
                                 "max_s", "max_u", "clz",   "ctz",   "popcnt"};
constexpr std::array kComparisons{"eq", "ne", "lt_s", "lt_u", "le_s", "le_u"};
/// Shapes that rules look for and chance would seldom make. X and Y each stand for one word, F for
/// one float and K for one shift count; every C is a fresh constant and every B a fresh bool.
constexpr std::array kIdioms{
    "and(shr_s(X, K), C)",
    "and(add(shl(X, K), Y), C)",
    "and(or(shl(X, K), Y), C)",
    "or(shl(X, K), C)",
    "shl(shr_u(X, K), K)",
    "shl(and(X, C), K)",
    "shl(X, and(Y, C))",
    "shr_s(shl(and(X, C), K), K)",
    "shr_u(add(shl(and(X, C), K), C), K)",
    "shr_u(add(shl(max_u(X, C), K), C), K)",
    "shr_u(add(or(shl(X, K), C), C), K)",
    "shr_u(add(mul(and(X, C), C), shl(and(Y, C), K)), K)",
    "sub(add(X, C), add(Y, C))",
    "add(sub(X, Y), Y)",
    "xor(from_bool(B), 1)",
    "and(from_bool(B), from_bool(B))",
    "select(B, from_bool(B), and(C, 1))",
    "select(lt_s(X, Y), X, Y)",
    "select(le_u(X, Y), Y, X)",
    "from_bool(eq(from_bool(B), and(C, 3)))",
    "from_bool(ne(add(X, C), add(X, C)))",
    "from_bool(eq(select(B, C, C), C))",
    "if ^i (flt(abs(F), 2147483648f)) { exit ^i(from_bool(fits_s[32](fneg(F)))) }"
    " else { exit ^i(from_bool(fits_s[32](F))) }",
    "if ^i (and(flt(F, 4294967296f), fle(0f, F))) { exit ^i(from_bool(fits_u[32](F))) }"
    " else { exit ^i(from_bool(is_nan(F))) }",
};
constexpr uint32_t kStoreSlots = 32;

}  // namespace

RandomExpressions::RandomExpressions(uint32_t seed) : random_(seed) {
  for (uint32_t& word : words_) word = random_.word();
  for (uint32_t i = 3 + random_.below(8); i > 0; --i) {
    const std::string_view op = random_.pick(kIntegerOps);
    integerOps_.push_back(op);
  }
  text_ = fmt::format("{}library @f(%a: i32, %b: i32, %c: i32, %d: i32) {{\n", kMemoryDeclaration);
  define(F32, "bitcast:f32(%d)");
  define(I64, "pair(%c, %b)");
  inScope_.push_back({"%a", I32});
  inScope_.push_back({"%b", I32});
  define(I32, "and(%c, " + constant(I32) + ")");
  define(Bool, "lt_u(%a, %b)");
  statements(16, 0);
  text_ += "}\n";
}

std::vector<uint64_t> RandomExpressions::arguments() {
  const auto word = [this] {
    if (random_.oneIn(2)) return random_.word();
    const uint32_t near = random_.pick(words_);
    return near + random_.within(1);
  };
  return {word(), word(), word(), random_.bits(F32)};
}

Type RandomExpressions::anyType() { return random_.pick({I32, I32, I32, I32, Bool, I64, F32}); }

std::string RandomExpressions::constant(Type type) {
  if (type == Bool) return random_.oneIn(2) ? "true" : "false";
  if (type == I64) return fmt::format("{:#x}L", random_.bits(I64));
  if (type == F32) return fmt::format("f32#{:#x}", random_.bits(F32));
  return fmt::format("{:#x}", random_.oneIn(3) ? random_.below(9) : random_.pick(words_));
}

std::string RandomExpressions::variable(Type type) {
  while (true) {
    for (size_t i = inScope_.size(); i > 0; --i) {
      if (inScope_[i - 1].type == type && random_.oneIn(3)) return inScope_[i - 1].name;
    }
  }
}

std::string RandomExpressions::operand(Type type) {
  return random_.oneIn(8) ? constant(type) : variable(type);
}

std::string RandomExpressions::apply(std::string_view op, std::initializer_list<Type> operands) {
  std::string list;
  for (const Type type : operands) {
    const bool isFirst = list.empty();
    list += isFirst ? "" : ", ";
    list += !isFirst && random_.oneIn(2) ? constant(type) : operand(type);
  }
  return fmt::format("{}({})", op, list);
}

std::string RandomExpressions::idiom() {
  const std::array<std::string, 4> fixed{variable(I32), variable(I32), variable(F32),
                                         std::to_string(random_.below(random_.pick({4, 34})))};
  std::string text;
  for (const char c : std::string_view(random_.pick(kIdioms))) {
    if (const size_t i = std::string_view("XYFK").find(c); i != std::string_view::npos) {
      text += fixed[i];
    } else {
      text += c == 'C' ? constant(I32) : c == 'B' ? variable(Bool) : std::string(1, c);
    }
  }
  return text;
}

std::string RandomExpressions::integerExpression(Type type) {
  if (type == I32 && random_.oneIn(4)) return idiom();
  if (random_.oneIn(8)) {
    const std::string_view sign = random_.pick({"s", "u"});
    if (random_.oneIn(4))
      return apply(fmt::format("saturate_{}:{}", sign, type == I32 ? "i32" : "i64"), {F32});
    if (type == I64) return apply("pair", {I32, I32});
    if (random_.oneIn(2)) return apply("from_bool", {Bool});
    return random_.oneIn(3) ? apply("bitcast:i32", {F32})
                            : apply(random_.pick({"low", "high"}), {I64});
  }
  const std::string_view op = random_.pick(integerOps_);
  const ir::OpInfo& info = ir::info(*ir::findOp(op));
  if (info.operands == 1) return apply(op, {type});
  return apply(op, {type, info.rule == ir::TypeRule::Shift ? I32 : type});
}

std::string RandomExpressions::boolExpression() {
  switch (random_.below(12)) {
    case 0: return apply("not", {Bool});
    case 1:
    case 2: return apply(random_.pick({"and", "or", "xor"}), {Bool, Bool});
    case 3: return apply(random_.pick(kComparisons), {I64, I64});
    case 4: return apply(random_.pick({"feq", "flt", "fle"}), {F32, F32});
    case 5:
      return apply(random_.pick({"is_nan", "fits_s[32]", "fits_u[32]", "fits_s[64]", "fits_u[64]"}),
                   {F32});
    default: return apply(random_.pick(kComparisons), {I32, I32});
  }
}

std::string RandomExpressions::floatExpression() {
  switch (random_.below(6)) {
    case 0: return apply("bitcast:f32", {I32});
    case 1: {
      const Type from = random_.pick({I32, I64});
      return apply(random_.pick({"convert_s:f32", "convert_u:f32"}), {from});
    }
    case 2: return apply(random_.pick({"clamp", "smoothstep"}), {F32, F32, F32});
    case 3: return apply(random_.pick({"fneg", "abs", "trunc"}), {F32});
    default:
      return apply(random_.pick({"fadd", "fsub", "fmul", "copysign", "min", "max"}), {F32, F32});
  }
}

std::string RandomExpressions::expression(Type type) {
  if (random_.oneIn(10)) return apply("select", {Bool, type, type});
  if (type == Bool) return boolExpression();
  return type == F32 ? floatExpression() : integerExpression(type);
}

std::string RandomExpressions::define(Type type, const std::string& expression) {
  std::string name = fmt::format("%{}", names_++);
  text_ += fmt::format("{} = {}\n", name, expression);
  inScope_.push_back({name, type});
  return name;
}

void RandomExpressions::store(const std::string& name, Type type) {
  const uint32_t address = 8 * (stores_++ % kStoreSlots);
  const auto storeWord = [&](uint32_t offset, std::string_view conversion) {
    text_ += fmt::format("store[{}, width 4]({}, @memory, {})\n", offset, address,
                         conversion.empty() ? name : fmt::format("{}({})", conversion, name));
  };
  if (type == I64) storeWord(4, "high");
  storeWord(0, type == I32 ? "" : type == I64 ? "low" : type == F32 ? "bitcast:i32" : "from_bool");
}

void RandomExpressions::branch(int depth) {
  const std::string condition = define(Bool, boolExpression());
  if (random_.oneIn(4)) {
    text_ += random_.oneIn(2) ? fmt::format("trap_if[0]({})\n", condition)
                              : fmt::format("if ({}) {{ return() }}\n", condition);
    return;
  }
  const Type type = anyType();
  const uint32_t number = names_++;
  const size_t mark = inScope_.size();
  text_ += fmt::format("%{0} = if ^{0} ({1}) {{\n", number, condition);
  for (const char* closer : {"} else {\n", "}\n"}) {
    statements(random_.below(6), depth + 1);
    text_ += fmt::format("exit ^{}({})\n{}", number, operand(type), closer);
    inScope_.resize(mark);
  }
  inScope_.push_back({fmt::format("%{}", number), type});
  store(inScope_.back().name, type);
}

void RandomExpressions::statements(uint32_t count, int depth) {
  for (; count > 0; --count) {
    if (depth < 3 && random_.oneIn(6)) {
      branch(depth);
    } else {
      const Type type = anyType();
      const std::string name = define(type, expression(type));
      // An arm without stores can become a select.
      if (depth == 0 || random_.oneIn(2)) store(name, type);
    }
  }
}

}  // namespace gasmc::testing
