#pragma once

#include <string>
#include <string_view>

namespace gasmc::back {

/// Collects indented lines of a C-like language.
class CodeWriter {
 public:
  CodeWriter& operator<<(std::string_view text) {
    text_ += text;
    return *this;
  }
  CodeWriter& operator<<(char c) {
    text_ += c;
    return *this;
  }
  CodeWriter& operator<<(uint32_t number);

  CodeWriter& beginLine() {
    text_.append(2 * depth_, ' ');
    return *this;
  }
  void reserve(size_t bytes) { text_.reserve(bytes); }
 void indent() { ++depth_; }
  void outdent() { --depth_; }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
  size_t depth_ = 0;
};

/// The code on one line, without line comments or any space that tokens do not need.
std::string minify(std::string_view code);

}  // namespace gasmc::back
