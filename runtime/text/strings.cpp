#include "runtime/text/strings.h"

#include "runtime/heap/heap.h"
#include "runtime/library.h"
#include "runtime/support/units.h"
#include "runtime/text/copy_bytes.h"
#include "runtime/threads/pending_counts.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace glen::runtime {
namespace {

constexpr abi::ArrayHeader EmptyBuffer = {.header = {.generation = 1}};

abi::Str retain(abi::Str text) {
  if (isInParallel()) {
    glen_retain_in_parallel(text.buffer);
  } else if (!isConstant(*text.buffer)) {
    ++text.buffer->elementSizeOrCount;
  }
  return text;
}

uint32_t endOf(abi::Str text) { return text.offset + text.length; }

/// Whether no string holds the bytes that follow `text` in its buffer.
bool endsItsBuffer(abi::Str text) {
  const std::atomic_ref used(text.buffer->header.typeIdOrLength);
  return !isConstant(*text.buffer) && used.load(std::memory_order_relaxed) == endOf(text);
}

/// Claims the `count` bytes after a string that ends its buffer, if they are there and no other
/// thread gets them first. Other copies of the string keep their length, and so never see them.
bool claimBytesAfter(abi::Str text, uint32_t count) {
  uint32_t end = endOf(text);
  if (count > text.buffer->capacity - end) return false;
  uint32_t& used = text.buffer->header.typeIdOrLength;
  if (isInParallel())
    return std::atomic_ref(used).compare_exchange_strong(end, end + count,
                                                         std::memory_order_relaxed);
  used = end + count;
  return true;
}

/// A large buffer takes memory only as it is filled, while each move needs both copies at once.
size_t spareFor(size_t length) {
  const bool isLarge = length >= Mebibyte / 4 && length < 64 * Mebibyte;
  return isLarge ? 3 * length : length;
}

/// The only copy of a string of `length` unspecified bytes, in a new cell.
abi::Str makeString(abi::Header* cell, size_t cellSize, size_t length) {
  auto* buffer = reinterpret_cast<abi::ArrayHeader*>(cell);
  buffer->header.typeIdOrLength = length;
  buffer->capacity = std::min(cellSize - sizeof(abi::ArrayHeader), LongestString);
  buffer->elementSizeOrCount = 1;
  return {.buffer = buffer, .offset = 0, .length = static_cast<int32_t>(length)};
}

/// Kept apart, so that copying a short string need not save registers for it.
[[gnu::noinline]] abi::Str copyAnyString(std::string_view bytes) {
  const abi::Str text = allocateString(bytes.size());
  copyBytes(bytesOf(text.buffer), bytes);
  return text;
}

/// Kept apart, so that appending in place need not save registers for it.
[[gnu::noinline]] abi::Str joinCopies(abi::Str left, abi::Str right) {
  if (right.length == 0) return retain(left);
  if (left.length == 0) return retain(right);
  const size_t length = static_cast<size_t>(left.length) + right.length;
  const bool mayBeGrowing = endsItsBuffer(left);
  const abi::Str joined = allocateString(length, mayBeGrowing ? spareFor(left.length) : 0);
  copyBytes(copyBytes(bytesOf(joined.buffer), viewOf(left)), viewOf(right));
  return joined;
}

[[gnu::always_inline]] inline abi::Str concatenate(abi::Str left, abi::Str right) {
  if (!endsItsBuffer(left) || !claimBytesAfter(left, right.length)) [[unlikely]]
    return joinCopies(left, right);
  char* end = bytesOf(left.buffer) + endOf(left);
  left.length += right.length;
  retain(left);
  copyBytes(end, viewOf(right));
  return left;
}

/// Kept apart, so that appending a short string on one thread makes no call and saves no registers.
[[gnu::noinline]] abi::Str concatenateAny(abi::Str left, abi::Str right) {
  return concatenate(left, right);
}

void freeUnshared(abi::Str text) {
  if (!isConstant(*text.buffer)) glen_free(&text.buffer->header);
}

} // namespace

abi::Str emptyString() { return {.buffer = const_cast<abi::ArrayHeader*>(&EmptyBuffer)}; }

abi::Str allocateString(size_t length, size_t spare) {
  if (length > LongestString) glen_trap_too_long();
  const size_t wanted = std::min(length + spare, LongestString);
  const size_t cellSize = usableSizeFor(sizeof(abi::ArrayHeader) + wanted);
  return makeString(glen_allocate(cellSize), cellSize, length);
}

abi::Str copyString(std::string_view bytes) {
  if (bytes.empty()) return emptyString();
  const size_t cellSize = alignUp(sizeof(abi::ArrayHeader) + bytes.size(), abi::Granule);
  abi::Header* cell = bytes.size() <= LongestInlineCopy ? tryAllocateSmall(cellSize) : nullptr;
  if (!cell) return copyAnyString(bytes);
  const abi::Str text = makeString(cell, cellSize, bytes.size());
  copyBytes(bytesOf(text.buffer), bytes);
  return text;
}

GrowingString::~GrowingString() { freeUnshared(text_); }

std::span<char> GrowingString::room(size_t wanted) {
  const size_t length = text_.length;
  if (wanted > text_.buffer->capacity - length) {
    const size_t needed = length + wanted;
    const abi::Str grown = allocateString(needed, std::max(2 * length, needed) - needed);
    copyBytes(bytesOf(grown.buffer), viewOf(text_));
    freeUnshared(text_);
    text_.buffer = grown.buffer;
  }
  return {bytesOf(text_.buffer) + length, text_.buffer->capacity - length};
}

void GrowingString::append(std::string_view bytes) {
  copyBytes(room(bytes.size()).data(), bytes);
  advance(bytes.size());
}

abi::Str GrowingString::finish() {
  if (!isConstant(*text_.buffer)) text_.buffer->header.typeIdOrLength = text_.length;
  return std::exchange(text_, emptyString());
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_drop_strings(const abi::Str* strings, int32_t count) {
  const std::span all(strings, count);
  if (abi::PendingCopies* pending = glen_thread.pendingCopies) {
    for (const abi::Str& text : all)
      if (!dropPendingCopy(pending, text.buffer) && glen_release_in_parallel(text.buffer))
        glen_free(&text.buffer->header);
    return;
  }
  // Last to first, as in any array, which leaves the free list in the order of the addresses.
  for (size_t left = all.size(); left > 0; --left) {
    abi::ArrayHeader* buffer = all[left - 1].buffer;
    const uint32_t copies = buffer->elementSizeOrCount;
    if (copies != 0) buffer->elementSizeOrCount = copies - 1;
    if (copies == 1) glen_free(&buffer->header);
  }
}

abi::Str glen_zeroed_string(int64_t length) {
  if (length == 0) return emptyString();
  const abi::Str text = allocateString(length);
  std::memset(bytesOf(text.buffer), 0, length);
  return text;
}

abi::Str glen_copy_string(const char* bytes, int32_t length) {
  return copyString({bytes, static_cast<size_t>(length)});
}

abi::Str glen_concatenate(abi::Str left, abi::Str right) {
  if (isInParallel() || viewOf(right).size() > LongestInlineCopy) [[unlikely]]
    return concatenateAny(left, right);
  return concatenate(left, right);
}

int32_t glen_find_bytes(const char* bytes, int32_t length, const char* needle,
                        int32_t needleLength) {
  const void* found = memmem(bytes, length, needle, needleLength);
  return found ? static_cast<int32_t>(static_cast<const char*>(found) - bytes) : -1;
}
