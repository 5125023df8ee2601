// Hashing with a secret of this run, so that no input can be prepared to collide.
#include "runtime/interop/entry.h"
#include "runtime/library.h"
#include "runtime/support/units.h"
#include "runtime/text/strings.h"

#include <array>
#include <emmintrin.h>
#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace glen::runtime {
namespace {

constinit std::array<uint64_t, 2> secrets = {};
constinit thread_local uint64_t seedCount = 0;

void drawSecrets() {
  if (getrandom(secrets.data(), sizeof(secrets), GRND_NONBLOCK) == sizeof(secrets)) return;
  secrets[0] = XXH64_avalanche(reinterpret_cast<uintptr_t>(&seedCount) ^ glen_unix_nanoseconds());
  secrets[1] = XXH64_avalanche(secrets[0]);
}

constexpr size_t ShortLength = 16;

/// An empty string at the very start of a page may be just past the end of the one before.
bool isFarFromPageEnd(const char* bytes) {
  return (reinterpret_cast<uintptr_t>(bytes) - 1) % PageSize < PageSize - ShortLength;
}

/// Keys are mostly short and of all lengths, so this takes no branch on the length. It reads
/// `ShortLength` bytes, which must be mapped, and ignores those past the end.
[[gnu::no_sanitize("address", "thread")]] uint64_t hashShort(std::string_view bytes) {
  const __m128i positions = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m128i kept = _mm_cmplt_epi8(positions, _mm_set1_epi8(static_cast<char>(bytes.size())));
  const __m128i text = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes.data())) & kept;
  const uint64_t mixed = XXH3_mul128_fold64(text[0] ^ secrets[0], text[1] ^ secrets[1]);
  return XXH3_mul128_fold64(mixed ^ secrets[1], secrets[0] + bytes.size());
}

[[gnu::noinline]] uint64_t hashOtherwise(std::string_view bytes) {
  if (bytes.size() > ShortLength)
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), secrets[0]);
  std::array<char, ShortLength> copy = {};
  return hashShort({copy.data(), bytes.copy(copy.data(), ShortLength)});
}

} // namespace

[[gnu::constructor(101)]] void chooseHashSecret() {
  if (secrets[0] == 0) drawSecrets();
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

uint64_t glen_hash_string(abi::Str text) {
  const std::string_view bytes = viewOf(text);
  if (bytes.size() <= ShortLength && isFarFromPageEnd(bytes.data())) [[likely]]
    return hashShort(bytes);
  return hashOtherwise(bytes);
}

uint64_t glen_random_seed() {
  // The counter's address tells threads apart.
  const uint64_t unique[] = {reinterpret_cast<uintptr_t>(&seedCount), ++seedCount};
  return XXH3_64bits_withSeed(unique, sizeof(unique), secrets[0]);
}
