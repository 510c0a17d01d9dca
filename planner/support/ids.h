// Typed indexes, so that a task's number cannot be used to look up a package.
#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace ciplan {

template <class Of>
struct Id {
  uint32_t index = 0;

  friend auto operator<=>(Id, Id) = default;
};

template <class Key>
class IdRange {
 public:
  struct Iterator {
    uint32_t index;

    Key operator*() const { return Key{index}; }
    void operator++() { ++index; }
    friend bool operator==(Iterator, Iterator) = default;
  };

  explicit IdRange(uint32_t size) : size_(size) {}
  [[nodiscard]] Iterator begin() const { return {0}; }
  [[nodiscard]] Iterator end() const { return {size_}; }

 private:
  uint32_t size_;
};

// A vector whose index is a `Key`.
template <class Key, class Item>
class Table {
 public:
  Table() = default;
  explicit Table(size_t size, const Item& initial = {}) : items_(size, initial) {}

  Key add(Item item) {
    items_.push_back(std::move(item));
    return Key{size() - 1};
  }

  void reserve(size_t size) { items_.reserve(size); }

  decltype(auto) operator[](Key key) { return items_[key.index]; }
  decltype(auto) operator[](Key key) const { return items_[key.index]; }

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] IdRange<Key> ids() const { return IdRange<Key>(size()); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

  friend bool operator==(const Table&, const Table&) = default;

 private:
  std::vector<Item> items_;
};

}  // namespace ciplan
