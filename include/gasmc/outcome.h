#pragma once

#include <utility>
#include <variant>

#include "gasmc/diagnostic.h"

namespace gasmc {

/// A value, or the error that stands in its place. Test it before taking either.
template <class T>
class [[nodiscard]] Outcome {
 public:
  Outcome() = default;
  Outcome(T value) : content_(std::move(value)) {}
  Outcome(Diagnostic error) : content_(std::move(error)) {}

  explicit operator bool() const { return content_.index() == 0; }
  T& operator*() { return *std::get_if<T>(&content_); }
  const T& operator*() const { return *std::get_if<T>(&content_); }
  T* operator->() { return std::get_if<T>(&content_); }
  const T* operator->() const { return std::get_if<T>(&content_); }
  const Diagnostic& error() const { return *std::get_if<Diagnostic>(&content_); }

 private:
  std::variant<T, Diagnostic> content_;
};

/// Success, written `{}`, or an error.
using Status = Outcome<std::monostate>;

}  // namespace gasmc
