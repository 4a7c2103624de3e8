#pragma once

// IR modules from text, and what they do on the interpreter. A fault throws, which fails the test.

#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace gasmc::testing {

inline constexpr std::string_view kMemoryDeclaration =
    "memory @memory: storage array<i32, 0> binding 0\n";

ir::Module parseUnverified(std::string_view text);
ir::Module parseVerified(std::string_view text);
/// `origin` says, for the message, what made the code.
void verifyAll(ir::Module& module, std::string_view origin);
/// The one library export or entry.
ir::FunctionId rootOf(const ir::Module& module);

struct Behaviour {
  std::optional<ir::TrapKind> trap;
  std::vector<uint64_t> results;
  std::vector<uint32_t> memory;

  bool operator==(const Behaviour&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Behaviour& behaviour);

/// Calls the root. Byte n of memory starts as n modulo 256.
Behaviour observe(const ir::Module& module, std::span<const uint64_t> arguments,
                  uint32_t memoryWords = 64);

}  // namespace gasmc::testing
