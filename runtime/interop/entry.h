// What must be ready before Glen code runs, if C calls it ahead of the runtime's own constructors.
#pragma once

namespace glen::runtime {

/// Does nothing after its first call. Null unless the program hashes.
[[gnu::weak, gnu::visibility("hidden")]] void chooseHashSecret();

} // namespace glen::runtime
