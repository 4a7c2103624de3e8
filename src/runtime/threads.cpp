#include "gasmc/threads.h"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

namespace gasmc {

void forEachOnAllCores(size_t count, const std::function<void(size_t)>& work) {
  // Each thread reserves address space, and the passes that cannot be shared out soon dominate.
  constexpr unsigned kMostThreads = 8;
  std::atomic<size_t> next = 0;
  const auto takeTurns = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::jthread> threads;
  while (threads.size() + 1 < std::min(std::thread::hardware_concurrency(), kMostThreads)) {
    try {
      threads.emplace_back(takeTurns);
    } catch (const std::system_error&) {
      break;  // Fewer threads do the same work.
    }
  }
  takeTurns();
}

}  // namespace gasmc
