// Plays the part of the code that the compiler generates.
#pragma once

#include "runtime/abi.h"

#include <string>
#include <string_view>

namespace glen::runtime {

/// The index of a site at `main.glen:12:5`.
inline constexpr uint32_t TestSite = 1;

inline abi::Header* allocateInline(size_t size) {
  const auto index = static_cast<uint32_t>(size / abi::Granule);
  abi::FreeCell* cell = glen_thread.freeLists[index];
  if (!cell) cell = glen_refill(index);
  glen_thread.freeLists[index] = cell->next;
  return &cell->header;
}

inline void freeInline(abi::Header* header, size_t size) {
  auto* cell = reinterpret_cast<abi::FreeCell*>(header);
  abi::FreeCell*& freeList = glen_thread.freeLists[size / abi::Granule];
  if (++header->generation != 0) {
    cell->next = freeList;
    freeList = cell;
  }
  glen_thread.freeBudget -= static_cast<int64_t>(size);
  if (glen_thread.freeBudget < 0) glen_collect();
}

/// A reference to a cell, as it was when the reference was made.
class Reference {
public:
  explicit Reference(abi::Header* cell) : cell_(cell), generation_(cell->generation) {}

  bool isLive() const { return cell_->generation == generation_; }

private:
  abi::Header* cell_;
  uint16_t generation_;
};

/// Owns one copy of a `str`.
class Text {
public:
  explicit Text(abi::Str owned) : text_(owned) {}
  explicit Text(std::string_view bytes);
  Text(Text&& other) noexcept;
  Text& operator=(Text&& other) noexcept;
  ~Text();

  /// Lends the string.
  operator abi::Str() const { return text_; }
  std::string string() const;
  const abi::ArrayHeader* buffer() const { return text_.buffer; }

private:
  abi::Str text_;
};

Text operator+(const Text& left, const Text& right);

template <typename Round>
void parallelFor(int32_t count, Round round) {
  const auto rounds = [](void* context, int32_t first, int32_t end, uint32_t /*site*/) {
    for (int32_t index = first; index < end; ++index) (*static_cast<Round*>(context))(index);
  };
  glen_parallel_for(count, rounds, &round, TestSite);
}

} // namespace glen::runtime
