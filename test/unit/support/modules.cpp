#include "support/modules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "ir/interpreter.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace gasmc::testing {

using namespace ir;

Module parseUnverified(std::string_view text) {
  Module module;
  Diagnostics diagnostics;
  parse(text, module, diagnostics);
  if (diagnostics.failed()) throw std::runtime_error(formatDiagnostic(diagnostics.take()[0], "IR"));
  return module;
}

Module parseVerified(std::string_view text) {
  Module module = parseUnverified(text);
  verifyAll(module, "the parser");
  return module;
}

void verifyAll(Module& module, std::string_view origin) {
  for (const FunctionId id : module.bottomUp()) {
    if (const std::optional<std::string> fault = verify(module, module.functions[id])) {
      throw std::runtime_error(
          fmt::format("{} gave broken IR: {}\n{}", origin, *fault, printFunction(module, id)));
    }
  }
}

FunctionId rootOf(const Module& module) {
  for (FunctionId id{0}; id.index < module.functions.size(); ++id.index) {
    if (module.functions[id].isRoot()) return id;
  }
  throw std::runtime_error("the module has no library export or entry");
}

std::ostream& operator<<(std::ostream& out, const Behaviour& behaviour) {
  if (behaviour.trap) out << "trap: " << kTrapNames[static_cast<size_t>(*behaviour.trap)] << "; ";
  return out << fmt::format("results: {:#x}; memory: {:x}", fmt::join(behaviour.results, ", "),
                            fmt::join(behaviour.memory, " "));
}

Behaviour observe(const Module& module, std::span<const uint64_t> arguments, uint32_t memoryWords) {
  std::vector<uint32_t> memory(memoryWords);
  for (uint32_t i = 0; i < memoryWords; ++i) memory[i] = 0x0302'0100 + i % 64 * 0x0404'0404;
  const std::array buffers{std::span(memory)};
  Interpreter::Outcome outcome = Interpreter(module, buffers).call(rootOf(module), arguments);
  return {outcome.trap, std::move(outcome.results), std::move(memory)};
}

}  // namespace gasmc::testing
