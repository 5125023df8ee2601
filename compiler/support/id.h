// Typed 32-bit ids, and the flat vectors that they index.
#pragma once

#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cassert>
#include <compare>
#include <cstdint>
#include <deque>
#include <vector>

namespace glen {

/// An index that cannot be mistaken for one with another `Tag`. The default id names nothing.
template <typename Tag>
struct Id {
  static constexpr uint32_t NoIndex = UINT32_MAX;

  constexpr Id() = default;
  constexpr explicit Id(size_t position) : index(static_cast<uint32_t>(position)) {}

  constexpr explicit operator bool() const { return index != NoIndex; }
  constexpr auto operator<=>(const Id&) const = default;

  uint32_t index = NoIndex;
};

template <typename Tag>
llvm::hash_code hash_value(Id<Tag> id) { // NOLINT(readability-identifier-naming): LLVM's name.
  return llvm::hash_value(id.index);
}

/// A sequence indexed by one kind of id.
template <typename IdType, typename Value, typename Storage = std::vector<Value>>
class IdVector {
public:
  IdVector() = default;
  explicit IdVector(size_t size, const Value& value = Value()) : values_(size, value) {}

  IdType add(Value value) {
    values_.push_back(std::move(value));
    return IdType(values_.size() - 1);
  }

  decltype(auto) operator[](IdType id) {
    assert(id.index < values_.size());
    return values_[id.index];
  }
  decltype(auto) operator[](IdType id) const {
    assert(id.index < values_.size());
    return values_[id.index];
  }

  /// The value at `id`, after growing the vector to hold it.
  Value& grow(IdType id) {
    if (id.index >= values_.size()) values_.resize(id.index + size_t{1});
    return values_[id.index];
  }

  /// The ids of the values that are here now.
  auto ids() const {
    return llvm::map_range(llvm::seq(size()), [](size_t index) { return IdType(index); });
  }

  void reserve(size_t count) { values_.reserve(count); }
  void shrinkToFit() { values_.shrink_to_fit(); }

  size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

private:
  Storage values_;
};

/// An `IdVector` whose values stay in place as it grows.
template <typename IdType, typename Value>
using StableVector = IdVector<IdType, Value, std::deque<Value>>;

} // namespace glen

template <typename Tag>
struct llvm::DenseMapInfo<glen::Id<Tag>> {
  using Key = glen::Id<Tag>;
  static Key getEmptyKey() { return Key(Key::NoIndex - 1); }
  static Key getTombstoneKey() { return Key(Key::NoIndex - 2); }
  static unsigned getHashValue(Key id) { return id.index * 37U; }
  static bool isEqual(Key a, Key b) { return a == b; }
};
