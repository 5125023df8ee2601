#pragma once

#include <stdexcept>

namespace glen {

/// A mistake that is not in the program's source, such as a missing file. It is shown as one line.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace glen
