// What the processor can do. Only a program with loops for AVX2 is linked with this.

// The header is written for C.
using _Bool = bool; // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

#include <sys/platform/x86.h>

extern "C" {
/// Whether it has all of x86-64-v3, and the system allows that. Until this is set, the portable
/// loops run.
bool glen_has_avx2 = false; // NOLINT(readability-identifier-naming)
}

namespace {

[[gnu::constructor]] void examineProcessor() {
  glen_has_avx2 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) &&
                  CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(F16C) && CPU_FEATURE_ACTIVE(FMA) &&
                  CPU_FEATURE_ACTIVE(LZCNT) && CPU_FEATURE_ACTIVE(MOVBE);
}

} // namespace
