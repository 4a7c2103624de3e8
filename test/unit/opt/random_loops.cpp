#include "opt/random_loops.h"

#include <fmt/core.h>

#include "support/modules.h"

namespace gasmc::testing {
namespace {

constexpr uint32_t kSignBit = 0x8000'0000;

// The count lives in a global, so that no analysis takes it for a bound.
constexpr std::string_view kBurnFuel =
    "global_set @burnt(add(global_get @burnt(), 1))\n"
    "trap_if[0](eq(global_get @burnt(), 60))\n";

}  // namespace

RandomLoops::RandomLoops(uint32_t seed)
    : random_(seed),
      centre_(random_.pick({0U, 0U, 16U, 16U, kSignBit, kSignBit, 1U << 30})),
      onlyReads_(random_.oneIn(4)) {
  text_ = fmt::format(
      "{}global @burnt: private i32\n"
      "global @sum: private i32\n"
      "library @f(%near: i32, %far: i32, %small: i32, %base: i32) -> i32 {{\n",
      kMemoryDeclaration);
  loop();
  if (onlyReads_) access("%base");
  text_ += "return(global_get @sum())\n}\n";
}

std::vector<uint64_t> RandomLoops::arguments() {
  const auto mostly = [this](uint32_t usual) { return random_.oneIn(12) ? random_.word() : usual; };
  const uint32_t alignment = random_.pick({~0U, ~3U});
  return {mostly((centre_ + random_.within(12)) & alignment),
          mostly((centre_ + random_.within(12)) & alignment), mostly(random_.below(13)),
          mostly(random_.below(200) & alignment)};
}

std::string RandomLoops::define(const std::string& expression) {
  text_ += fmt::format("%{} = {}\n", names_, expression);
  return fmt::format("%{}", names_++);
}

std::string RandomLoops::smallNumber() {
  switch (random_.below(5)) {
    case 0: return std::to_string(random_.below(13));
    case 1: return define(fmt::format("and(%small, {})", random_.pick({1, 3, 7, 12})));
    case 2: return define(fmt::format("shl(%small, {})", random_.below(3)));
    default: return "%small";
  }
}

std::string RandomLoops::nearCentre() {
  if (!counters_.empty() && random_.oneIn(3)) return counters_.back();
  const uint32_t constant = centre_ + random_.within(random_.pick({1U, 12U}));
  switch (random_.below(5)) {
    case 0:
    case 1: return std::to_string(constant);
    case 2: return define(fmt::format("add({}, {})", smallNumber(), constant));
    default: return random_.pick({"%near", "%far"});
  }
}

/// Mostly a test that suits the direction of the step.
std::string RandomLoops::goesOn(const Loop& loop, const std::string& tested) {
  const std::string_view op =
      random_.oneIn(30) ? "eq" : random_.pick({"ne", "lt_s", "lt_u", "le_s", "le_u"});
  const bool testedIsLower = (loop.step < kSignBit) != random_.oneIn(12);
  std::string test = testedIsLower ? fmt::format("{}({}, {})", op, tested, loop.limit)
                                   : fmt::format("{}({}, {})", op, loop.limit, tested);
  if (!random_.oneIn(5)) return test;
  const std::string_view connective = random_.pick({"and", "and", "or"});
  const std::string_view other = random_.pick({"ne", "lt_u"});
  return fmt::format("{}({}, {}({}, %base))", connective, test, other, loop.pointer);
}

std::string RandomLoops::address(const Loop& loop) {
  if (onlyReads_ && random_.oneIn(2)) return "%base";
  if (random_.oneIn(4)) return loop.pointer;
  std::string index = fmt::format("sub({}, {})", loop.counter, centre_);
  switch (random_.below(10)) {
    case 0: index = fmt::format("sub(%small, {})", index); break;
    case 1: index = fmt::format("mul({}, %small)", index); break;
    case 2:
      index = fmt::format("{}({}, %small)", random_.pick({"and", "min_u", "rem_u"}), index);
      break;
    case 3: index = fmt::format("add({}, mul({}, %small))", index, counters_.front()); break;
    default: break;
  }
  const int scale = random_.pick({1, 1, 2, 4, 4, 12, -4});
  return define(fmt::format("add(mul({}, {}), {})", index, scale,
                            random_.pick({"%base", "%base", "0", "64"})));
}

void RandomLoops::access(std::string at) {
  if (random_.oneIn(4)) at = define(fmt::format("add({}, {})", at, random_.within(8)));
  const uint32_t width = random_.pick({1, 2, 4, 4});
  const uint32_t offset = random_.pick({0, 0, 1, 4});
  const std::string place = fmt::format("[{}, width {}]({}, @memory", offset, width, at);
  text_ += fmt::format("bounds({}, {})\n", at, offset + width);
  text_ += fmt::format("global_set @sum(add(global_get @sum(), load{})))\n", place);
  if (!onlyReads_) text_ += fmt::format("store{}, global_get @sum())\n", place);
}

void RandomLoops::leave(const Loop& loop) {
  if (random_.oneIn(3)) access(address(loop));
  text_ += fmt::format("exit ^{}({})\n", loop.id, loop.counter);
}

void RandomLoops::work(const Loop& loop) {
  switch (random_.below(12)) {
    case 0:
      text_ += fmt::format("if (eq(and({}, 3), 1)) {{ {} }}\n", loop.counter, loop.continuation);
      return;
    case 1:
    case 2: return counters_.size() < 2 ? this->loop() : access(address(loop));
    case 3:
    case 4:
    case 5:
    case 6: return access(address(loop));
    case 7:
      text_ += "if (ne(and(%base, 3), 0)) {\n";
      leave(loop);
      text_ += "}\n";
      return;
    default: return;
  }
}

void RandomLoops::testAndWork(const Loop& loop) {
  const uint32_t offset = random_.pick({0U, 0U, loop.step, loop.step, random_.within(3)});
  const std::string test = define(goesOn(loop, fmt::format("add({}, {})", loop.counter, offset)));
  const uint32_t shape = random_.below(8);
  if (shape < 4) {
    // The last shape can skip the test, which then bounds nothing.
    text_ += fmt::format("block ^test{} {{\n", loop.id);
    if (shape == 3)
      text_ += fmt::format("if (eq(and({}, 2), 0)) {{ exit ^test{}() }}\n", loop.counter, loop.id);
    text_ += fmt::format("if (not({})) {{\n", test);
    leave(loop);
    text_ += "}\n}\n";
  } else {
    text_ += fmt::format("if ({}) {{\n", test);
    work(loop);
    if (shape < 6) text_ += loop.continuation + '\n';
    text_ += "} else {\n";
    leave(loop);
    text_ += "}\n";
    if (shape < 6) return;
  }
  work(loop);
  text_ += loop.continuation + '\n';
}

void RandomLoops::loop() {
  Loop loop{.id = names_++};
  const uint32_t stride = random_.oneIn(10) ? random_.word() : random_.pick({1, 1, 1, 2, 3, 4, 8});
  loop.step = random_.oneIn(3) ? 0 - stride : stride;
  loop.counter = fmt::format("%i{}", loop.id);
  loop.pointer = fmt::format("%p{}", loop.id);
  const std::string start = nearCentre();
  loop.limit =
      random_.oneIn(4) ? define(fmt::format("add({}, {})", start, smallNumber())) : nearCentre();
  const std::string pointerStep =
      random_.oneIn(4) ? smallNumber() : std::to_string(random_.pick({1, 2, 4, 4, -4}));
  loop.continuation = fmt::format("continue ^{}(add({}, {}), add({}, {}))", loop.id, loop.counter,
                                  loop.step, loop.pointer, pointerStep);
  if (random_.oneIn(3)) {
    const Loop before{.step = loop.step, .pointer = "%small", .limit = loop.limit};
    text_ += fmt::format("if (not({})) {{ return(0) }}\n", goesOn(before, start));
  }

  text_ += fmt::format("%{0} = loop ^{0} ({1} = {2}, {3} = {4}) {{\n{5}", loop.id, loop.counter,
                       start, loop.pointer, random_.pick({"%base", "%base", "64"}), kBurnFuel);
  counters_.push_back(loop.counter);
  work(loop);
  if (random_.oneIn(4)) {
    // An arm that comes after the counter's test in the code, but has not passed it.
    text_ += fmt::format("if (ne(and({}, 3), {})) {{\n", loop.counter, random_.below(4));
    testAndWork(loop);
    text_ += "} else {\n";
    leave(loop);
    text_ += "}\n";
  } else {
    testAndWork(loop);
  }
  counters_.pop_back();
  text_ += fmt::format("}}\nglobal_set @sum(xor(global_get @sum(), %{}))\n", loop.id);
}

}  // namespace gasmc::testing
