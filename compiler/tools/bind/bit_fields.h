#pragma once

#include "support/common.h"

namespace glen::tools::bind {

/// A bit field, in Glen's names. Its bits count from the lowest of the first byte of `storage`.
struct BitField {
  std::string record;
  /// The record's field that holds the bits, which is an array of `u8`.
  std::string storage;
  uint64_t firstBit = 0;
  uint64_t width = 0;
  /// Its type as it is declared, and the scalar that this stands for.
  std::string type;
  StringRef scalar;
  bool isSigned = false;
};

std::string writeGetter(const BitField& field, StringRef name);
/// The function keeps the low bits of its value, as C does.
std::string writeSetter(const BitField& field, StringRef name);

} // namespace glen::tools::bind
