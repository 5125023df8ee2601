// What the process was started with.
#pragma once

#include <span>

namespace glen::runtime {

/// Keeps the arguments for `glen_argument`. The first is the program's name.
void setArguments(std::span<char*> arguments);

} // namespace glen::runtime
