#pragma once

#include <utility>
#include <vector>

#include "base/id.h"

namespace gasmc {

/// A table whose changes last only as long as the scope that they are made in.
template <typename IdType, typename T>
class UndoTable {
 public:
  UndoTable(size_t count, const T& fill) : items_(count, fill) {}

  const T& operator[](IdType id) const { return items_[id]; }

  void set(IdType id, const T& item) {
    if (!marks_.empty()) log_.emplace_back(id, items_[id]);
    items_[id] = item;
  }

  void open() { marks_.push_back(log_.size()); }

  /// Undoes the innermost scope's changes, and tells `undone` of each.
  void rewind(const auto& undone) {
    for (; log_.size() > marks_.back(); log_.pop_back()) {
      items_[log_.back().first] = log_.back().second;
      undone(log_.back().first);
    }
  }
  void rewind() {
    rewind([](IdType) {});
  }

  void close() {
    rewind();
    marks_.pop_back();
  }

 private:
  IdTable<IdType, T> items_;
  std::vector<std::pair<IdType, T>> log_;
  std::vector<size_t> marks_;
};

}  // namespace gasmc
