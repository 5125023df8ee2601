// The vocabulary types that every stage uses.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace glen {

using llvm::ArrayRef;
using llvm::DenseMap;
using llvm::DenseSet;
using llvm::SmallVector;
using llvm::StringRef;

/// Fills `{0}`, `{1}` and so on in `pattern`. A literal brace is written `{{`.
/// It is an object, so that argument-dependent look-up does not find `llvm::format`.
inline constexpr auto format = [](const char* pattern, const auto&... arguments) {
  return llvm::formatv(pattern, arguments...).str();
};

/// The texts that `describe` gives for `items`, with commas between them.
template <typename Range, typename Describe>
std::string commaList(const Range& items, Describe describe) {
  std::string text;
  llvm::ListSeparator comma;
  for (const auto& item : items) text.append(StringRef(comma)).append(describe(item));
  return text;
}

/// Holds arrays of trivial values until it is destroyed.
class Arena {
public:
  template <typename T>
  ArrayRef<T> copy(ArrayRef<T> values) {
    return values.empty() ? ArrayRef<T>() : values.copy(allocator_);
  }

  template <typename T>
  T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocator_.Allocate<T>()) T(value);
  }

private:
  llvm::BumpPtrAllocator allocator_;
};

} // namespace glen
