#include "runtime/verify/math_imports.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

namespace gasmc::runtime {
namespace {

namespace interp = wabt::interp;

template <class Number>
struct Function {
  std::string_view name;
  size_t arity;
  Number (*compute)(const std::array<Number, 3>& operands);
};

double saturate(double value) { return std::fmin(std::fmax(value, 0.0), 1.0); }

double smoothstep(double low, double high, double value) {
  const double part = saturate((value - low) / (high - low));
  return part * part * (3 - 2 * part);
}

/// Computed as doubles and rounded once, which is nearer the truth than WGSL asks of a device.
constexpr auto kFloatFunctions = std::to_array<Function<double>>({
    {"abs", 1, [](auto& x) { return std::fabs(x[0]); }},
    {"acos", 1, [](auto& x) { return std::acos(x[0]); }},
    {"acosh", 1, [](auto& x) { return std::acosh(x[0]); }},
    {"asin", 1, [](auto& x) { return std::asin(x[0]); }},
    {"asinh", 1, [](auto& x) { return std::asinh(x[0]); }},
    {"atan", 1, [](auto& x) { return std::atan(x[0]); }},
    {"atanh", 1, [](auto& x) { return std::atanh(x[0]); }},
    {"atan2", 2, [](auto& x) { return std::atan2(x[0], x[1]); }},
    {"ceil", 1, [](auto& x) { return std::ceil(x[0]); }},
    {"clamp", 3, [](auto& x) { return std::fmin(std::fmax(x[0], x[1]), x[2]); }},
    {"cos", 1, [](auto& x) { return std::cos(x[0]); }},
    {"cosh", 1, [](auto& x) { return std::cosh(x[0]); }},
    {"exp", 1, [](auto& x) { return std::exp(x[0]); }},
    {"exp2", 1, [](auto& x) { return std::exp2(x[0]); }},
    {"floor", 1, [](auto& x) { return std::floor(x[0]); }},
    {"fma", 3, [](auto& x) { return std::fma(x[0], x[1], x[2]); }},
    {"fract", 1, [](auto& x) { return x[0] - std::floor(x[0]); }},
    {"inverseSqrt", 1, [](auto& x) { return 1 / std::sqrt(x[0]); }},
    {"log", 1, [](auto& x) { return std::log(x[0]); }},
    {"log2", 1, [](auto& x) { return std::log2(x[0]); }},
    {"max", 2, [](auto& x) { return std::fmax(x[0], x[1]); }},
    {"min", 2, [](auto& x) { return std::fmin(x[0], x[1]); }},
    {"mix", 3, [](auto& x) { return x[0] * (1 - x[2]) + x[1] * x[2]; }},
    {"pow", 2, [](auto& x) { return std::pow(x[0], x[1]); }},
    {"round", 1, [](auto& x) { return std::nearbyint(x[0]); }},
    {"saturate", 1, [](auto& x) { return saturate(x[0]); }},
    {"sign", 1, [](auto& x) { return static_cast<double>((x[0] > 0) - (x[0] < 0)); }},
    {"sin", 1, [](auto& x) { return std::sin(x[0]); }},
    {"sinh", 1, [](auto& x) { return std::sinh(x[0]); }},
    {"smoothstep", 3, [](auto& x) { return smoothstep(x[0], x[1], x[2]); }},
    {"sqrt", 1, [](auto& x) { return std::sqrt(x[0]); }},
    {"step", 2, [](auto& x) { return x[0] <= x[1] ? 1.0 : 0.0; }},
    {"tan", 1, [](auto& x) { return std::tan(x[0]); }},
    {"tanh", 1, [](auto& x) { return std::tanh(x[0]); }},
    {"trunc", 1, [](auto& x) { return std::trunc(x[0]); }},
});

/// 64 bits hold both i32 and u32, and abs of the lowest i32 wraps back to itself, as in WGSL.
constexpr auto kIntegerFunctions = std::to_array<Function<int64_t>>({
    {"abs", 1, [](auto& x) { return std::abs(x[0]); }},
    {"clamp", 3, [](auto& x) { return std::min(std::max(x[0], x[1]), x[2]); }},
    {"max", 2, [](auto& x) { return std::max(x[0], x[1]); }},
    {"min", 2, [](auto& x) { return std::min(x[0], x[1]); }},
    {"sign", 1, [](auto& x) { return int64_t{(x[0] > 0) - (x[0] < 0)}; }},
});

/// `Operand` is the type that the Wasm values are read as.
template <class Operand, class Number, size_t N>
interp::HostFunc::Callback bind(const std::array<Function<Number>, N>& table, std::string_view name,
                                const interp::FuncType& type) {
  const wabt::Type wasmType = std::is_integral_v<Operand> ? wabt::Type::I32 : wabt::Type::F32;
  const auto function = std::ranges::find(table, name, &Function<Number>::name);
  if (function == table.end() || type.params != interp::ValueTypes(function->arity, wasmType) ||
      type.results != interp::ValueTypes(1, wasmType)) {
    return {};
  }
  return [compute = function->compute](interp::Thread&, const interp::Values& parameters,
                                       interp::Values& results, interp::Trap::Ptr*) {
    std::array<Number, 3> operands{};
    std::ranges::transform(parameters, operands.begin(),
                           [](const interp::Value& value) { return value.Get<Operand>(); });
    results[0] = interp::Value::Make(static_cast<Operand>(compute(operands)));
    return wabt::Result(wabt::Result::Ok);
  };
}

}  // namespace

interp::HostFunc::Callback findMathImport(std::string_view name, const interp::FuncType& type) {
  const std::string_view stem = name.substr(0, name.find('_'));
  const std::string_view suffix = name.substr(stem.size());
  if (suffix == "_f32") return bind<float>(kFloatFunctions, stem, type);
  if (suffix == "_i32") return bind<int32_t>(kIntegerFunctions, stem, type);
  if (suffix == "_u32") return bind<uint32_t>(kIntegerFunctions, stem, type);
  if (!suffix.empty()) return {};
  interp::HostFunc::Callback onFloats = bind<float>(kFloatFunctions, stem, type);
  return onFloats ? onFloats : bind<int32_t>(kIntegerFunctions, stem, type);
}

}  // namespace gasmc::runtime
