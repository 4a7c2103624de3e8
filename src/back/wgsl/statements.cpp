#include "back/wgsl/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "back/wgsl/expressions.h"
#include "base/text.h"
#include "gasmc/manifest.h"

namespace gasmc::wgsl {
namespace {

using namespace ir;
using Form = back::Schedule::Form;

class FunctionPrinter {
 public:
  FunctionPrinter(const ModuleSpelling& spelling, FunctionId id, back::NameScope& scope,
                  back::CodeWriter& out)
      : spelling_(spelling),
        id_(id),
        function_(spelling.module.functions[id]),
        body_(function_.body),
        out_(out),
        schedule_(spelling.module, body_),
        values_(spelling, id, schedule_, scope, out) {}

  void print(std::span<const GlobalId> idleBindings) {
    if (!function_.comment.empty()) out_ << "// " << function_.comment << '\n';
    function_.linkage == Linkage::Entry ? entryHeader() : header();
    out_ << " {\n";
    out_.indent();
    for (const GlobalId global : idleBindings)
      out_.beginLine() << "_ = &" << spelling_.printed.globalNames[global] << ";\n";
    if (body_.uses(Op::MemoryWords) || function_.hasShield) {
      out_.beginLine() << "let " << spelling_.memoryWords << " = min(arrayLength(&"
                       << spelling_.printed.globalNames[spelling_.module.memory] << "), ";
      spelling_.literal(out_, Type::I32, kMaxMemoryBytes / 4, Sign::Unsigned);
      out_ << ");\n";
    }
    if (function_.hasShield) openShield();
    auto declaration = schedule_.declarations().begin();
    for (Value v = Body::begin(); v < body_.end(); ++v) {
      for (; declaration != schedule_.declarations().end() && declaration->first == v;
           ++declaration) {
        declare(declaration->second) << ";\n";
      }
      statement(v);
    }
    if (function_.hasShield) closeShield();
    closeBrace();
  }

 private:
  /// No binding is empty, so the loop neither repeats nor breaks, but a driver does not know that.
  void openShield() {
    out_.beginLine() << "loop {\n";
    out_.indent();
    out_.beginLine() << "if (" << spelling_.memoryWords << " == 0u) { continue; }\n";
    if (!function_.results.empty()) out_.beginLine() << "if (false) { break; }\n";
  }

  void closeShield() {
    closeBrace();
    if (function_.results.empty()) return;
    out_.beginLine();
    returnZeros();
    out_ << ";\n";
  }

  void returnZeros() {
    out_ << "return";
    if (function_.results.size() == 1)
      spelling_.literal(out_ << ' ', function_.results[0], 0, spelling_.signOf(id_));
    if (function_.results.size() > 1) out_ << ' ' << spelling_.resultStructs.at(id_) << "()";
  }

  void header() {
    const Sign sign = spelling_.signOf(id_);
    out_ << "fn " << spelling_.printed.functionNames[id_] << '(';
    for (size_t i = 0; i < function_.params.size(); ++i) {
      out_ << (i == 0 ? "" : ", ");
      values_.define(Body::begin() + i, fmt::format("param_{}", i));
      out_ << ": " << spelling_.type(function_.params[i], sign);
    }
    out_ << ')';
    if (function_.results.size() == 1) out_ << " -> " << spelling_.type(function_.results[0], sign);
    if (function_.results.size() > 1) out_ << " -> " << spelling_.resultStructs.at(id_);
  }

  void entryHeader() {
    const auto [x, y, z] = spelling_.module.workgroupSize;
    out_ << "@compute @workgroup_size(" << x << ", " << y << ", " << z << ")\nfn "
         << spelling_.printed.functionNames[id_] << '(';
    std::string_view separator;
    for (uint32_t kind = 0; kind < kIdNames.size(); ++kind) {
      if (std::ranges::none_of(
              body_.symbols, [&](const Inst& s) { return s.op == Op::Input && s.imm / 3 == kind; }))
        continue;
      out_ << std::exchange(separator, ", ") << "@builtin(" << kIdNames[kind] << ") "
           << values_.nameOf(static_cast<IdKind>(kind)) << ": vec3<u32>";
    }
    out_ << ')';
  }

  back::CodeWriter& declare(LocalId local) {
    return out_.beginLine() << "var " << values_.nameOf(local) << ": "
                            << spelling_.type(body_.locals[local].type);
  }

  void endLine(Value v, std::string_view ending) {
    out_ << ending;
    if (spelling_.options.showsOffsets && body_[v].offset != 0) {
      out_ << fmt::format("  // {} @ {:#x}",
                          escapeText(spelling_.module.sourceFunctionAt(body_[v].offset)),
                          body_[v].offset);
    }
    out_ << '\n';
  }

  void openBrace(Value v) {
    endLine(v, " {");
    out_.indent();
  }

  void closeBrace() {
    out_.outdent();
    out_.beginLine() << "}\n";
  }

  /// Whether a jump only does what running off the end of its arm does.
  bool isImplicit(Value jump) const {
    const Inst& inst = body_[jump];
    if (inst.op == Op::Return)
      return open_.empty() && function_.results.empty() && !function_.hasShield;
    return inst.target() == open_.back() &&
           (inst.op == Op::Continue) == body_.is(open_.back(), Op::Loop);
  }

  void open(Value v) {
    const Inst& inst = body_[v];
    open_.push_back(v);
    // WGSL has no labelled block, but a break leaves a switch, and a continue passes through it.
    out_.beginLine() << (inst.op == Op::Block ? "switch 0 { default" : info(inst.op).text);
    if (inst.op == Op::If || inst.op == Op::Switch) {
      out_ << " (";
      values_.value(inst.args[0]);
      out_ << ')';
    }
    openBrace(v);
  }

  void beginCase(Value v) {
    if (!body_.is(v - 1, Op::Switch)) closeBrace();
    out_.beginLine() << (body_[v].flags == kDefaultCase ? "default" : "case ");
    std::string_view separator;
    for (const Value selector : body_.operands(v))
      out_ << std::exchange(separator, ", ") << body_.word(selector) << 'u';
    out_ << ": {\n";
    out_.indent();
  }

  void close() {
    const Op op = body_[open_.back()].op;
    open_.pop_back();
    if (op == Op::Switch) closeBrace();
    out_.outdent();
    out_.beginLine() << (op == Op::Block ? "} }\n" : "}\n");
  }

  void jump(Value v) {
    if (isImplicit(v)) return;
    const Values values = body_.operands(v);
    out_.beginLine() << (body_.is(v, Op::Exit) ? "break" : info(body_[v].op).text);
    if (!values.empty()) out_ << ' ';
    if (values.size() == 1) values_.value(values[0], spelling_.signOf(id_));
    if (values.size() > 1) {
      out_ << spelling_.resultStructs.at(id_);
      values_.arguments(values, spelling_.signOf(id_));
    }
    endLine(v, ";");
  }

  void leaveIf(Value v) {
    const Inst& inst = body_[v];
    const Module& module = spelling_.module;
    out_.beginLine() << "if (";
    values_.value(inst.args[0]);
    out_ << ") { ";
    if (inst.imm == kRecordsTrap && module.trapReporter) {
      out_ << spelling_.printed.functionNames[module.trapReporter];
      values_.arguments({&inst.args[1], 1}, Sign::Unsigned);
      out_ << "; ";
    }
    if (inst.imm == kRecordsTrap && function_.linkage != Linkage::Entry)
      out_ << spelling_.printed.globalNames[module.trapFlag] << " = true; ";
    returnZeros();
    endLine(v, "; }");
  }

  void assignment(Value v) {
    const Inst& inst = body_[v];
    if (inst.op == Op::LocalSet && schedule_.declares(v)) {
      declare(inst.local());
    } else if (inst.op == Op::Write) {
      out_.beginLine();
      values_.reference(inst.args[0]);
    } else {
      out_.beginLine() << (inst.op == Op::LocalSet ? values_.nameOf(inst.local())
                                                   : spelling_.printed.globalNames[inst.global()]);
    }
    out_ << " = ";
    values_.value(body_.operands(inst).back());
    endLine(v, ";");
  }

  void evaluation(Value v) {
    const Inst& inst = body_[v];
    const Form form = schedule_.formOf(v);
    if (form == Form::Inline ||
        (form == Form::Unused && inst.op != Op::Call && !has(inst.op, kSideEffects)))
      return;
    out_.beginLine();
    if (form == Form::Named) {
      out_ << "let ";
      values_.define(v);
      out_ << " = ";
    }
    values_.expression(v);
    endLine(v, ";");
  }

  void statement(Value v) {
    switch (body_[v].op) {
      case Op::Nop:
      case Op::Param:
      case Op::Result: return;
      case Op::Block:
      case Op::Loop:
      case Op::If:
      case Op::Switch: return open(v);
      case Op::Else:
        if (body_.is(v + 1, Op::Exit) && isImplicit(v + 1)) return;
        out_.outdent();
        out_.beginLine() << "} else {\n";
        return out_.indent();
      case Op::Case: return beginCase(v);
      case Op::End: return close();
      case Op::Exit:
      case Op::Continue:
      case Op::Return: return jump(v);
      case Op::LeaveIf: return leaveIf(v);
      case Op::LocalSet:
      case Op::GlobalSet:
      case Op::Write: return assignment(v);
      default: evaluation(v);
    }
  }

  const ModuleSpelling& spelling_;
  FunctionId id_;
  const Function& function_;
  const Body& body_;
  back::CodeWriter& out_;
  back::Schedule schedule_;
  ExpressionPrinter values_;
  std::vector<Value> open_;
};

}  // namespace

void printFunction(const ModuleSpelling& spelling, FunctionId function, back::NameScope scope,
                   std::span<const GlobalId> idleBindings, back::CodeWriter& out) {
  FunctionPrinter(spelling, function, scope, out).print(idleBindings);
}

}  // namespace gasmc::wgsl
