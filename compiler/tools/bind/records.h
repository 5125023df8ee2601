// Lays out Glen structs so that their bytes are where C has them.
#pragma once

#include "tools/bind/libclang.h"

#include <map>

namespace glen::tools::bind {

/// A field of the Glen struct.
struct Member {
  enum class Kind : uint8_t {
    Field,
    /// Bytes in the place of a field whose type Glen lacks.
    Hidden,
    /// The bytes that hold a run of bit fields.
    Bits,
    /// Bytes that C skips, and Glen would not.
    Padding,
  };

  Kind kind = Kind::Field;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// C's fields that it stands for.
  SmallVector<CXCursor, 1> fields;
};

struct RecordLayout {
  std::vector<Member> members;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool isUnion = false;
  bool isPacked = false;
  /// The members alone would give it less alignment.
  bool needsAlign = false;
  /// Why Glen might pass it in other registers than C does. Empty if it would not.
  std::string obstacleToPassing;
};

class RecordLayouts {
public:
  /// `record` is a struct or a union that can be stored.
  const RecordLayout& of(CXType record);
  /// Why Glen cannot pass or return a value of this type as C does. Empty if it can.
  std::string obstacleToPassing(CXType type);
  /// Why Glen cannot call a function of this type, or be called as one. Empty if it can.
  std::string obstacleToCalling(CXType function);

private:
  std::string findObstacleInRegisters(CXType record, const RecordLayout& layout);

  std::map<Identity, RecordLayout> layouts_;
};

} // namespace glen::tools::bind
