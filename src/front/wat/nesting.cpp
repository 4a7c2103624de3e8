#include "front/wat/nesting.h"

#include <algorithm>
#include <array>
#include <vector>

#include "gasmc/compile.h"

namespace gasmc::wat {
namespace {

using namespace std::string_view_literals;

constexpr std::array kBlockKeywords{"block"sv, "loop"sv, "if"sv, "try"sv};
constexpr std::array kEndKeywords{"end"sv, "delegate"sv};
/// These have parentheses but are no expression, and the parser lets none of them hold itself.
constexpr std::array kClauseKeywords{"module"sv, "func"sv,  "then"sv,     "else"sv,
                                     "do"sv,     "catch"sv, "catch_all"sv};

template <size_t N>
bool isOneOf(std::string_view word, const std::array<std::string_view, N>& keywords) {
  return std::ranges::find(keywords, word) != keywords.end();
}

bool endsWord(char character) {
  return character == '(' || character == ')' || character == '"' || character == ';' ||
         static_cast<unsigned char>(character) <= ' ';
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  Nesting scan() {
    while (position_ < text_.size() && !result_.tooDeepAt) {
      const size_t start = position_;
      scanToken();
      result_.deepest = std::max(result_.deepest, depth_.blocks + depth_.expressions);
      if (std::max(depth_.blocks, depth_.expressions) > kMaxNesting) result_.tooDeepAt = start;
    }
    return result_;
  }

 private:
  struct Depth {
    uint32_t blocks = 0;
    uint32_t expressions = 0;
  };

  bool skip(std::string_view token) {
    if (!text_.substr(position_).starts_with(token)) return false;
    position_ += token.size();
    return true;
  }

  void scanToken() {
    if (skip(";;")) {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (skip("(;")) {
      skipBlockComment();
    } else if (skip("\"")) {
      skipString();
    } else if (skip("(")) {
      outerDepths_.push_back(depth_);
      ++depth_.expressions;  // Until its keyword shows otherwise.
      isAfterParenthesis_ = result_.hasTokens = true;
    } else if (skip(")")) {
      closeParenthesis();
    } else if (endsWord(text_[position_])) {
      ++position_;
    } else {
      scanWord();
    }
  }

  void closeParenthesis() {
    isAfterParenthesis_ = false;
    result_.hasTokens = true;
    if (outerDepths_.empty()) return;
    depth_ = outerDepths_.back();
    outerDepths_.pop_back();
  }

  void scanWord() {
    const size_t start = position_;
    while (position_ < text_.size() && !endsWord(text_[position_])) ++position_;
    const std::string_view word = text_.substr(start, position_ - start);
    const bool opensBlock = isOneOf(word, kBlockKeywords);
    if (opensBlock) ++depth_.blocks;
    if (isAfterParenthesis_) {
      if (opensBlock || isOneOf(word, kClauseKeywords)) --depth_.expressions;
    } else if (isOneOf(word, kEndKeywords) && !outerDepths_.empty() &&
               depth_.blocks > outerDepths_.back().blocks) {
      --depth_.blocks;
    }
    isAfterParenthesis_ = false;
    result_.hasTokens = true;
  }

  void skipString() {
    result_.hasTokens = true;
    while (position_ < text_.size() && !skip("\"")) {
      position_ = std::min(position_ + (text_[position_] == '\\' ? 2 : 1), text_.size());
    }
  }

  void skipBlockComment() {
    for (uint32_t depth = 1; depth > 0 && position_ < text_.size();) {
      if (skip(";)")) {
        --depth;
      } else if (!skip("(;")) {
        ++position_;
      } else if (++depth > kMaxNesting) {
        result_.tooDeepAt = position_ - 2;
        return;
      }
    }
  }

  std::string_view text_;
  size_t position_ = 0;
  Depth depth_;
  std::vector<Depth> outerDepths_;  ///< As they were before each open parenthesis.
  bool isAfterParenthesis_ = false;
  Nesting result_;
};

}  // namespace

Nesting measureNesting(std::string_view text) { return Scanner(text).scan(); }

}  // namespace gasmc::wat
