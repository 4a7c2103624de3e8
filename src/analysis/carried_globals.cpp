#include "analysis/carried_globals.h"

#include <algorithm>
#include <set>

namespace gasmc::analysis {
namespace {

using namespace ir;
using Mask = uint64_t;

struct Summary {
  Mask readFirst = 0;
  Mask alwaysWritten = ~Mask{0};
};

Summary summarise(const Body& body, const IdTable<GlobalId, Mask>& bits,
                  const IdTable<FunctionId, Summary>& callees) {
  Summary summary;
  Mask written = 0;
  ValueMap<Mask> writtenAt(body, ~Mask{0});  // At each opener, and after each End.
  std::vector<Value> open;
  for (Value v = Body::begin(); v < body.end(); ++v) {
    const Inst& inst = body[v];
    switch (inst.op) {
      case Op::GlobalGet: summary.readFirst |= bits[inst.global()] & ~written; break;
      case Op::GlobalSet: written |= bits[inst.global()]; break;
      case Op::Call:
        summary.readFirst |= callees[inst.callee()].readFirst & ~written;
        written |= callees[inst.callee()].alwaysWritten;
        break;
      case Op::Return: summary.alwaysWritten &= written; break;
      case Op::Exit: writtenAt[body[inst.target()].end()] &= written; break;
      case Op::Else:
      case Op::Case: written = writtenAt[open.back()]; break;
      case Op::End:
        written = writtenAt[v];
        open.pop_back();
        break;
      default:
        if (has(inst.op, kOpens)) writtenAt[open.emplace_back(v)] = written;
    }
  }
  return summary;
}

}  // namespace

std::vector<GlobalId> findWrittenGlobals(const Module& module) {
  std::set<GlobalId> written;
  for (const FunctionId id : module.bottomUp()) {
    if (!module.functions[id].body.uses(Op::GlobalSet)) continue;
    for (const Inst& inst : module.functions[id].body.insts) {
      if (inst.op == Op::GlobalSet) written.insert(inst.global());
    }
  }
  return {written.begin(), written.end()};
}

std::vector<GlobalId> findReadFirst(const Module& module, FunctionId entry,
                                    std::span<const GlobalId> globals) {
  std::vector<GlobalId> found;
  while (!globals.empty()) {
    const std::span batch = globals.first(std::min<size_t>(globals.size(), 64));
    globals = globals.subspan(batch.size());
    IdTable<GlobalId, Mask> bits(module.globals.size());
    for (size_t i = 0; i < batch.size(); ++i) bits[batch[i]] = Mask{1} << i;
    IdTable<FunctionId, Summary> summaries(module.functions.size());
    for (const FunctionId id : module.bottomUp())
      summaries[id] = summarise(module.functions[id].body, bits, summaries);
    std::ranges::copy_if(batch, std::back_inserter(found), [&](GlobalId global) {
      return (summaries[entry].readFirst & bits[global]) != 0;
    });
  }
  return found;
}

}  // namespace gasmc::analysis
