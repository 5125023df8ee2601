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

constinit std::array<uint64_t, 4> secrets = {};
constinit thread_local uint64_t seedCount = 0;

void drawSecrets() {
  if (getrandom(secrets.data(), sizeof(secrets), GRND_NONBLOCK) == sizeof(secrets)) return;
  secrets[0] = XXH64_avalanche(reinterpret_cast<uintptr_t>(&seedCount) ^ glen_unix_nanoseconds());
  for (size_t index = 1; index < secrets.size(); ++index)
    secrets[index] = XXH64_avalanche(secrets[index - 1]);
}

constexpr size_t ShortLength = 16;

/// An empty string at the very start of a page may be just past the end of the one before.
bool isFarFromPageEnd(const char* bytes) {
  return (reinterpret_cast<uintptr_t>(bytes) - 1) % PageSize < PageSize - ShortLength;
}

[[gnu::no_sanitize("address", "thread")]] __m128i loadShort(const char* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

/// Mixes 16 bytes into 8, in a way that depends on two of the secrets, from `firstSecret`.
uint64_t mix(__m128i bytes, size_t firstSecret) {
  return XXH3_mul128_fold64(bytes[0] ^ secrets[firstSecret], bytes[1] ^ secrets[firstSecret + 1]);
}

uint64_t finish(uint64_t mixed, size_t length) {
  return XXH3_mul128_fold64(mixed ^ secrets[1], secrets[0] + length);
}

/// Keys are mostly short and of all lengths, so this takes no branch on the length. It reads
/// `ShortLength` bytes, which must be mapped, and ignores those past the end.
uint64_t hashShort(std::string_view bytes) {
  const __m128i positions = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m128i kept = _mm_cmplt_epi8(positions, _mm_set1_epi8(static_cast<char>(bytes.size())));
  return finish(mix(loadShort(bytes.data()) & kept, 0), bytes.size());
}

/// For between `ShortLength` and twice as many bytes, which it reads as two parts that may overlap.
uint64_t hashBothEnds(std::string_view bytes) {
  const char* lastPart = bytes.data() + bytes.size() - ShortLength;
  return finish(mix(loadShort(bytes.data()), 0) + mix(loadShort(lastPart), 2), bytes.size());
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
  if (bytes.size() > ShortLength && bytes.size() <= 2 * ShortLength) return hashBothEnds(bytes);
  return hashOtherwise(bytes);
}

uint64_t glen_random_seed() {
  // The counter's address tells threads apart.
  const auto thread = reinterpret_cast<uintptr_t>(&seedCount);
  return XXH3_mul128_fold64(thread ^ secrets[2], ++seedCount ^ secrets[3]);
}
