// Standard output in a process that Glen shares with C. It then goes through C's `stdout`, the one
// buffer that C, C++ and every Glen library have in common, and so all of it stays in order.
//
// These functions are null in a program that has no C in it. Each gives zero or a negated `errno`.
#pragma once

#include <cstdint>
#include <string_view>

namespace glen::runtime {

[[gnu::weak, gnu::visibility("hidden")]] int32_t writeCOutput(std::string_view bytes);
[[gnu::weak, gnu::visibility("hidden")]] int32_t flushCOutput();

} // namespace glen::runtime
