#include "driver/pass_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "ir/text.h"
#include "ir/verify.h"

namespace gasmc::driver {

void PassRunner::time(std::string_view name, const std::function<void()>& work) {
  if (!options_.timePasses) return work();
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  const auto entry = std::ranges::find(times_, name, &PassTime::name);
  (entry != times_.end() ? *entry : times_.emplace_back(PassTime{std::string(name)})).seconds +=
      taken.count();
}

void PassRunner::verify(const Pass& pass, ir::FunctionId id) {
  const ir::Function& function = module_.functions[id];
  if (const std::optional<std::string> fault = ir::verify(module_, function)) {
    diagnostics_
        .error("internal-error",
               fmt::format("the IR is broken after the pass {}: {}", pass.name, *fault),
               "This is a fault in gasmc; please report it with the input.")
        .functionName = function.name;
  }
}

void PassRunner::runOnModule(const Pass& pass) {
  time(pass.name, [&] { pass.onModule(module_); });
  if (diagnostics_.failed()) return;
  if (options_.dumpPass) options_.dumpPass(pass.name, ir::printModule(module_));
  if (!options_.verifyPasses) return;
  for (const ir::FunctionId id : module_.bottomUp()) verify(pass, id);
}

void PassRunner::runOnFunction(const Pass& pass, ir::FunctionId id) {
  time(pass.name, [&] { pass.onFunction(module_, module_.functions[id]); });
  if (options_.dumpPass) options_.dumpPass(pass.name, ir::printFunction(module_, id));
  if (options_.verifyPasses) verify(pass, id);
}

void PassRunner::forEach(std::span<const ir::FunctionId> functions,
                         const std::function<void(size_t)>& work) const {
  constexpr size_t kWorthThreads = 50'000;
  size_t size = 0;
  for (const ir::FunctionId id : functions) size += module_.functions[id].body.size();
  const bool isWatched = options_.timePasses || options_.verifyPasses || options_.dumpPass;
  if (options_.forEachInParallel && size >= kWorthThreads && !isWatched)
    return options_.forEachInParallel(functions.size(), work);
  for (size_t i = 0; i < functions.size(); ++i) work(i);
}

void PassRunner::runOnFunctions(std::span<const Pass> passes) {
  const std::vector<ir::FunctionId> order = module_.bottomUp();
  const auto runAll = [&](size_t i) {
    for (const Pass& pass : passes) {
      if (isOn(pass)) runOnFunction(pass, order[i]);
    }
  };
  for (const ir::FunctionId id : order) module_.summarise(module_.functions[id]);
  if (passes[0].isIndependent) return forEach(order, runAll);
  for (size_t i = 0; i < order.size(); ++i) {
    runAll(i);
    module_.summarise(module_.functions[order[i]]);
  }
}

void PassRunner::run(std::span<const Pass> passes) {
  while (!passes.empty() && !diagnostics_.failed()) {
    const auto differs = [&](const Pass& pass) {
      return !pass.onFunction || pass.isIndependent != passes[0].isIndependent;
    };
    const size_t count = std::ranges::find_if(passes, differs) - passes.begin();
    if (count != 0) {
      runOnFunctions(passes.first(count));
    } else if (isOn(passes[0])) {
      runOnModule(passes[0]);
    }
    passes = passes.subspan(std::max<size_t>(count, 1));
  }
}

}  // namespace gasmc::driver
