#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "gasmc/diagnostic.h"

namespace gasmc {

/// Collects what one compilation has to say.
class Diagnostics {
 public:
  /// Returns the new entry, so that the caller can fill in its place.
  Diagnostic& add(Severity severity, std::string code, std::string message, std::string advice) {
    failed_ |= severity == Severity::Error;
    return list_.emplace_back(
        Diagnostic{severity, std::move(code), std::move(message), std::move(advice)});
  }

  Diagnostic& error(std::string code, std::string message, std::string advice) {
    return add(Severity::Error, std::move(code), std::move(message), std::move(advice));
  }

  bool failed() const { return failed_; }
  std::vector<Diagnostic> take() { return std::move(list_); }

 private:
  std::vector<Diagnostic> list_;
  bool failed_ = false;
};

}  // namespace gasmc
