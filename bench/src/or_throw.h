#pragma once

#include <stdexcept>
#include <utility>

#include "gasmc/outcome.h"

namespace gasmc::bench {

template <class T>
T orThrow(Outcome<T> outcome) {
  if (!outcome) throw std::runtime_error(outcome.error().message);
  return std::move(*outcome);
}

}  // namespace gasmc::bench
