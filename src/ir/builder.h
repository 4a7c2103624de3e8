#pragma once

#include <initializer_list>
#include <vector>

#include "ir/module.h"

namespace gasmc::ir {

enum class BuildMode : uint8_t {
  Verbatim,
  /// Folds each operation, reuses an equal one that is in scope, tracks facts and what branches add
  /// to them, and drops arms that cannot be taken. So every pass simplifies what it emits.
  Folding,
};

/// Appends instructions to a new body. After a jump, and after a region that nothing leaves, code
/// is unreachable: calls are still welcome then, but emit nothing and return zeros.
class Builder {
 public:
  Builder(Module& module, BuildMode mode, size_t expectedSize = 0);

  Module& module() const { return module_; }
  const Body& body() const { return body_; }
  const Inst& operator[](Value v) const { return body_[v]; }
  /// What holds at this point, which may be more than where the value was made. Folding mode only.
  const Facts& facts(Value v) const {
    return v.isSymbol() ? symbolFacts_[~v.index] : body_.facts[v.index];
  }
  /// An equal instruction that is in scope, if there is one.
  Value find(const Inst& inst);
  bool reachable() const { return reachable_; }
  /// For callers that only check their input.
  void discardEverything() { reachable_ = false; }
  Body finish();

  /// The place in the input that the next instructions come from.
  void setOffset(uint32_t offset) { offset_ = offset; }
  void suggestName(Value v, NameId name);
  /// Adds to what is known of the instruction that was just emitted.
  void learn(Value v, const Facts& facts);
  LocalId addLocal(Local local) { return body_.locals.add(local); }

  Value symbol(const Inst& inst);
  Value symbol(Op op, uint32_t imm = 0) {
    return symbol({.op = op, .type = Type::I32, .imm = imm});
  }
  Value constant(Type type, uint64_t bits);
  Value i32(uint32_t value) { return constant(Type::I32, value); }
  Value f32(float value) { return constant(Type::F32, std::bit_cast<uint32_t>(value)); }
  Value boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }
  Value globalPtr(GlobalId global);

  /// Emits an instruction of fixed arity that is no part of the structure. Its type is worked out
  /// if it is Void.
  Value emit(Inst inst);
  Value op(Op op, Value a, Value b = {}, Value c = {}) {
    return emit({.op = op, .args = {a, b, c}});
  }
  /// With a constant of a's type as the second operand, or of i32 for a shift.
  Value op(Op op, Value a, uint64_t bits);
  Value convert(Op op, Type to, Value a) { return emit({.op = op, .type = to, .args = {a}}); }
  Value construct(Type type, Values parts);
  Value extract(Value composite, uint32_t index) {
    return emit({.op = Op::Extract, .imm = index, .args = {composite}});
  }
  Value param(Type type);
  Value get(LocalId local) {
    return emit({.op = Op::LocalGet, .type = body_.locals[local].type, .imm = local.index});
  }
  Value get(GlobalId global) {
    return emit({.op = Op::GlobalGet, .type = module_.globals[global].type, .imm = global.index});
  }
  void set(LocalId local, Value v) { emit({.op = Op::LocalSet, .imm = local.index, .args = {v}}); }
  void set(GlobalId global, Value v) {
    emit({.op = Op::GlobalSet, .imm = global.index, .args = {v}});
  }
  Value element(GlobalId array, Value index) { return op(Op::Access, globalPtr(array), index); }
  Value load(Value array, Value address, uint32_t offset, uint8_t flags) {
    return emit({.op = Op::Load, .flags = flags, .imm = offset, .args = {address, array}});
  }
  void store(Value array, Value address, uint32_t offset, uint8_t flags, Value v) {
    emit({.op = Op::Store, .flags = flags, .imm = offset, .args = {address, array, v}});
  }
  void trapIf(Value condition, TrapKind kind) {
    emit({.op = Op::TrapIf, .imm = static_cast<uint32_t>(kind), .args = {condition}});
  }
  void trap(TrapKind kind) { emit({.op = Op::Trap, .imm = static_cast<uint32_t>(kind)}); }

  // The spans that these return last until the next call that returns one.
  Values call(FunctionId callee, Values arguments, std::span<const Type> results);
  Values call(FunctionId callee, std::initializer_list<Value> arguments) {
    return call(callee, arguments, module_.functions[callee].results);
  }
  /// Closes the innermost region. An arm that is still reachable exits it with no values. The
  /// results are empty if nothing leaves the region.
  Values end();

  // Each returns the region, for jumps to name.
  Value beginBlock();
  Value beginIf(Value condition);
  Value beginSwitch(Value selector);
  /// The parameters are the values that follow the returned one.
  Value beginLoop(Values initial);
  void beginElse();
  /// The last case must be the default.
  void beginCase(Values selectors, bool isDefault);

  void exit(Value region, Values values = {});
  void exit(Value region, std::initializer_list<Value> values) { exit(region, Values(values)); }
  void continueLoop(Value loop, Values values = {});
  void continueLoop(Value loop, std::initializer_list<Value> values) {
    continueLoop(loop, Values(values));
  }
  void ret(Values values = {});
  void ret(std::initializer_list<Value> values) { ret(Values(values)); }
  /// For paths on which the results are never looked at.
  void returnZeros(std::span<const Type> results);

  /// Emits `if (condition) { then(); }`.
  template <typename Then>
  void when(Value condition, const Then& then) {
    beginIf(condition);
    then();
    end();
  }
  /// Emits an `if` whose arms each give one value.
  template <typename Then, typename Else>
  Value choose(Value condition, const Then& then, const Else& otherwise) {
    const Value region = beginIf(condition);
    exit(region, {then()});
    beginElse();
    exit(region, {otherwise()});
    const Values results = end();
    return results.empty() ? i32(0) : results[0];
  }

 private:
  struct Region {
    Value opener;         ///< None if the region was opened in unreachable code.
    Value lastMarker;     ///< Waits for the position of the arm's end.
    Value knownSelector;  ///< A constant: the region is emitted as a block with the one live arm.
    bool armTaken = false;
    bool needsElse = false;
    uint32_t scopeMark = 0;
    uint32_t assumptionMark = 0;
    uint32_t exitCount = 0;
    Value lastExit;
    struct Merged {
      Value same;  ///< What every exit passes, if they agree.
      Facts facts;
    };
    std::vector<Merged> merged;
  };

  Value append(const Inst& inst);
  Inst variadic(Op op, uint32_t imm, Values operands);
  Value numbered(const Inst& inst);
  Value open(const Inst& opener);
  Value openBranch(Op op, Value selector);
  void beginArm(const Inst& marker);
  void exitIfReachable();
  void openScope();
  void closeScopes(uint32_t mark);
  Region& regionOf(Value opener);
  bool dissolve(const Region& region);
  void makeResults(const Region& region);
  Value knownConstant(Value v);

  // In assumptions.cpp.
  void assume(Value condition, bool holds, int depth = 0);
  void assumeOrder(Op op, Value x, Value y);
  void refine(Value v, const Facts& known, int depth = 0);
  void forgetAssumptions(size_t mark);
  Facts& mutableFacts(Value v) {
    return v.isSymbol() ? symbolFacts_[~v.index] : body_.facts[v.index];
  }

  Module& module_;
  bool folding_;
  Body body_;
  bool reachable_ = true;
  uint32_t offset_ = 0;
  std::vector<Region> regions_;
  std::vector<Value> results_;

  std::vector<Facts> symbolFacts_;
  std::vector<std::pair<Value, Facts>> factsBeforeAssumptions_;

  std::vector<Value> symbolTable_;
  struct Numbered {
    Value value;
    uint32_t scope = 0;
  };
  std::vector<Numbered> numbering_;
  size_t numberedCount_ = 0;
  std::vector<uint8_t> scopeIsOpen_;
  std::vector<uint32_t> openScopes_;
};

/// Adds a function of gasmc's own. `emit(builder, params)` writes the body.
template <typename Emit>
FunctionId addHelper(Module& module, std::string name, const std::vector<Member>& params,
                     std::vector<Type> results, const Emit& emit) {
  Function helper{
      .name = std::move(name), .linkage = Linkage::Helper, .results = std::move(results)};
  Builder builder(module, BuildMode::Folding);
  std::vector<Value> values;
  for (const Member& param : params) {
    helper.params.push_back(param.type);
    values.push_back(builder.param(param.type));
    builder.suggestName(values.back(), module.names.add(param.name));
  }
  emit(builder, Values(values));
  builder.ret();
  helper.body = builder.finish();
  return module.functions.add(std::move(helper));
}

}  // namespace gasmc::ir
