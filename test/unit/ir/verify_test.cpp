#include "ir/verify.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/modules.h"

namespace gasmc::testing {
namespace {

using namespace ir;

Module withStatements(std::string_view statements) {
  return parseUnverified(
      fmt::format("{}global @g: private i32\n"
                  "fn @callee(%n: i32) {{}}\n"
                  "library @f(%i: i32, %l: i64, %x: f32, %b: bool) {{ local $v: i32 {} }}",
                  kMemoryDeclaration, statements));
}

/// Without the instruction's number.
std::string faultIn(Module module) {
  const std::string fault = verify(module, module.functions[rootOf(module)]).value_or("none");
  return fault.starts_with("instruction") ? fault.substr(fault.find('(')) : fault;
}

/// For faults that the parser cannot make.
std::string faultAfter(std::string_view statements, void (*damage)(Function&)) {
  Module module = withStatements(statements);
  EXPECT_EQ(faultIn(module), "none");
  damage(module.functions[rootOf(module)]);
  return faultIn(module);
}

Inst& first(Function& function, Op op) {
  return *std::ranges::find(function.body.insts, op, &Inst::op);
}

TEST(Verifier, RefusesWrongTypes) {
  const std::pair<const char*, const char*> cases[] = {
      {"add", "%0 = add(%i, %l)"},
      {"add", "%0 = add(%x, %x)"},
      {"fadd", "%0 = fadd(%i, %i)"},
      {"not", "%0 = not(%i)"},
      {"shl", "%0 = shl(%l, %l)"},
      {"eq", "%0 = eq(%b, %b)"},
      {"select", "%0 = select(%i, %i, %i)"},
      {"select", "%0 = select(%b, %i, %x)"},
      {"from_bool", "%0 = from_bool(%i)"},
      {"pair", "%0 = pair(%l, %l)"},
      {"low", "%0 = low(%i)"},
      {"bitcast", "%0 = bitcast:f32(%l)"},
      {"convert_s", "%0 = convert_s:f32(%x)"},
      {"saturate_u", "%0 = saturate_u:i32(%i)"},
      {"construct", "%0 = construct:vector<i32, 2>(%i)"},
      {"extract", "%0 = extract[2](construct:vector<i32, 2>(%i, %i))"},
      {"access", "%0 = access(@memory, %x)"},
      {"write", "write(@g, %x)"},
      {"atomic_load", "%0 = atomic_load(@g)"},
      {"array_length", "%0 = array_length(@g)"},
      {"load", "%0 = load[0, width 3](%i, @memory)"},
      {"store", "store[0, width 4](%i, @memory, %x)"},
      {"bounds", "bounds(%l, 4)"},
      {"local_set", "$v = %x"},
      {"global_set", "global_set @g(%l)"},
      {"if", "if (%i) {}"},
      {"trap_if", "trap_if[0](%i)"},
      {"switch", "switch (%b) { default: }"},
      {"exit", "%0 = if ^a (%b) { exit ^a(%i) } else { exit ^a(%x) }"},
      {"continue", "loop ^a (%n = 0) { continue ^a() }"},
      {"call", "call @callee(%x)"},
      {"return", "return(%i)"},
  };
  for (const auto& [op, statements] : cases) {
    EXPECT_EQ(faultIn(withStatements(statements)),
              fmt::format("({}): an operand or result has the wrong type", op));
  }
}

TEST(Verifier, RefusesAResultTypeThatIsWrongOrMissing) {
  EXPECT_EQ(faultIn(withStatements("%0 = add:i64(%i, %i)")),
            "(add): its type does not follow from its operands");
  EXPECT_EQ(faultIn(withStatements("%0 = bitcast(%i)")), "(bitcast): it has no type");
}

TEST(Verifier, RefusesConversionsAndSelectsThatChangeTheLaneCount) {
  EXPECT_EQ(faultIn(withStatements("%0 = convert_s:vector<f32, 4>(%i)")),
            "(convert_s): an operand or result has the wrong type");
  EXPECT_EQ(faultIn(withStatements("%0 = select(construct:vector<bool, 2>(%b, %b), %i, %i)")),
            "(select): an operand or result has the wrong type");
}

TEST(Verifier, RefusesValuesOutsideTheirArm) {
  for (const char* statements :
       {"block { %0 = clz(%i) } %1 = ctz(%0)", "if (%b) { %0 = clz(%i) } else { %1 = ctz(%0) }",
        "loop (%0 = 1) {} %1 = ctz(%0)"}) {
    EXPECT_EQ(faultIn(withStatements(statements)), "(ctz): an operand is not in scope");
  }
}

TEST(Verifier, RefusesBadJumpsAndCases) {
  EXPECT_EQ(faultIn(withStatements("block ^a { continue ^a() }")),
            "(continue): its target is no loop");
  EXPECT_EQ(faultIn(withStatements("switch (%i) { case 1: case 2, 1: default: }")),
            "(case): its selectors are not distinct constants");
  EXPECT_EQ(faultAfter("block {}", [](Function& f) { first(f, Op::Exit).imm = 0; }),
            "(exit): its target does not enclose it");
  EXPECT_EQ(
      faultAfter("switch (%i) { default: }", [](Function& f) { first(f, Op::Case).flags = 0; }),
      "(end): it does not fit its region");
}

TEST(Verifier, RefusesBrokenStructure) {
  EXPECT_EQ(faultAfter("", [](Function& f) { f.body.insts.pop_back(); }),
            "control runs off the end");
  EXPECT_EQ(faultAfter("", [](Function& f) { f.body.insts.push_back(f.body.insts.back()); }),
            "(return): it cannot be reached");
  EXPECT_EQ(faultAfter("block {}", [](Function& f) { first(f, Op::Exit) = {}; }),
            "(end): the arm before it has no final jump");
  EXPECT_EQ(faultAfter("block {}", [](Function& f) { first(f, Op::Block).imm = 0; }),
            "(end): no marker leads to it");
  EXPECT_EQ(faultAfter("block {}", [](Function& f) { first(f, Op::End).imm = 0; }),
            "(end): it does not match its opener");
  EXPECT_EQ(faultAfter("%0 = clz(%i)", [](Function& f) { first(f, Op::Clz).op = Op::Result; }),
            "(result): it belongs to nothing");
}

TEST(Verifier, RefusesABodyThatDiffersFromItsSignature) {
  EXPECT_EQ(faultAfter("", [](Function& f) { f.params.pop_back(); }),
            "the parameters differ from the signature");
  EXPECT_EQ(faultAfter("", [](Function& f) { f.params[0] = Type::F32; }),
            "(param): it differs from the signature");
}

}  // namespace
}  // namespace gasmc::testing
