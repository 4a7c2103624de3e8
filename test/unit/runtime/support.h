#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <stdexcept>
#include <vector>

#include "gasmc/run.h"

namespace gasmc::testing {

/// GoogleTest fails a test that throws, with the exception's text.
template <class T>
T must(Outcome<T> outcome) {
  if (!outcome) throw std::runtime_error(outcome.error().code + ": " + outcome.error().message);
  return std::move(*outcome);
}

template <class T>
std::string codeOf(const Outcome<T>& outcome) {
  return outcome ? "no error" : outcome.error().code;
}

template <class T>
std::vector<uint8_t> bytesOf(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

inline std::vector<uint32_t> readWords(Instance& instance, uint64_t address, size_t count) {
  std::vector<uint32_t> words(count);
  std::memcpy(words.data(), must(instance.read(address, count * 4)).data(), count * 4);
  return words;
}

/// Opened once, since that takes a while.
inline const Outcome<std::shared_ptr<Device>>& sharedWebGpu() {
  static const Outcome<std::shared_ptr<Device>> device = openDevice(DeviceKind::WebGpu);
  return device;
}

}  // namespace gasmc::testing
