#pragma once

#include "tools/bind/package.h"

namespace glen::tools::bind {

/// Compiles `text`, as if it were the file at `path`, and compares each struct's size, alignment
/// and offsets with C's. Throws a `Refusal` if it has an error, or they differ.
void verify(const Package& package, const std::string& path, StringRef text,
            const std::string& libraryFolder);

} // namespace glen::tools::bind
