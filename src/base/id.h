#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <vector>

namespace gasmc {

/// An index into one kind of table. The default id names nothing.
template <typename Tag>
struct Id {
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  uint32_t index = kNone;

  constexpr explicit operator bool() const { return index != kNone; }
  constexpr auto operator<=>(const Id&) const = default;
};

/// A dense table that only its own kind of id can index.
template <typename IdType, typename T, typename Storage = std::vector<T>>
class IdTable {
 public:
  IdTable() = default;
  explicit IdTable(size_t count, const T& fill = T()) : items_(count, fill) {}

  decltype(auto) operator[](IdType id) { return items_[id.index]; }
  decltype(auto) operator[](IdType id) const { return items_[id.index]; }

  IdType add(T item) {
    items_.push_back(std::move(item));
    return IdType{size() - 1};
  }

  void reserve(size_t count) { items_.reserve(count); }
  uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
  bool empty() const { return items_.empty(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  Storage items_;
};

}  // namespace gasmc
