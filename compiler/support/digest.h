#pragma once

#include "support/common.h"

#include "llvm/Support/xxhash.h"

namespace glen {

/// A hash in 32 hexadecimal digits, which is the same on every run. It is long enough to stand for
/// the bytes, unless someone has set out to make two alike.
inline std::string digestOf(StringRef bytes) {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return format("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

} // namespace glen
