// Hashing with a secret of this run, so that no input can be prepared to collide.
#include "runtime/library.h"
#include "runtime/text/strings.h"

#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace glen::runtime {
namespace {

constinit uint64_t secret = 0;
constinit thread_local uint64_t seedCount = 0;

/// Runs before the constructors of C code, which may call exported functions.
[[gnu::constructor(101)]] void chooseSecret() {
  if (getrandom(&secret, sizeof(secret), GRND_NONBLOCK) == sizeof(secret)) return;
  secret = reinterpret_cast<uintptr_t>(&seedCount) ^ glen_unix_nanoseconds();
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

uint64_t glen_hash_string(abi::Str text) {
  const std::string_view bytes = viewOf(text);
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), secret);
}

uint64_t glen_random_seed() {
  // The counter's address tells threads apart.
  const uint64_t unique[] = {reinterpret_cast<uintptr_t>(&seedCount), ++seedCount};
  return XXH3_64bits_withSeed(unique, sizeof(unique), secret);
}
