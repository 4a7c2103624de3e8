#pragma once

#include <string>
#include <vector>

#include "support/random.h"

namespace gasmc::testing {

/// A function with a counted loop, or a nest of two, that reads and writes memory. Its counters
/// start and end near a point where signed or unsigned numbers wrap. A loop that misses its limit
/// runs out of fuel and traps.
class RandomLoops {
 public:
  explicit RandomLoops(uint32_t seed);

  const std::string& text() const { return text_; }
  std::vector<uint64_t> arguments();

 private:
  struct Loop {
    uint32_t id = 0;
    uint32_t step = 0;
    std::string counter;
    std::string pointer;
    std::string limit;
    std::string continuation;
  };

  std::string define(const std::string& expression);
  std::string nearCentre();
  std::string smallNumber();
  std::string goesOn(const Loop& loop, const std::string& tested);
  std::string address(const Loop& loop);
  void access(std::string at);
  void leave(const Loop& loop);
  void work(const Loop& loop);
  void testAndWork(const Loop& loop);
  void loop();

  Random random_;
  uint32_t centre_;
  bool onlyReads_;                     ///< Then loads can be hoisted and forwarded.
  std::vector<std::string> counters_;  ///< Of the loops that are open.
  uint32_t names_ = 0;
  std::string text_;
};

}  // namespace gasmc::testing
