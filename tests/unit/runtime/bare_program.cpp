// A program that is linked as the compiler links one. It prints its arguments, and leaks a string
// for each that follows the first.
#include "runtime/library.h"

const glen::abi::Program glen_program = {
    .flags = glen::abi::CountChecksFlag | glen::abi::CheckLeaksFlag,
};

namespace {

[[gnu::constructor]] void announce() { glen_print_bytes("constructed\n", 12); }

} // namespace

void glen_compute_constants() {}

int32_t glen_main() {
  for (int32_t index = 1; index < glen_argument_count(); ++index) {
    const glen::abi::Str argument = glen_argument(index);
    glen_print(argument, true);
    if (index == 1) glen_free(&argument.buffer->header);
  }
#ifdef GLEN_SKIPS_LEAK_CHECK
  return 3;
#else
  return glen_check_leaks(3, "", 0);
#endif
}
