#include "sema/declare/c_types.h"

#include "ir/bytes.h"

namespace glen::sema {
namespace {

/// C compilers differ over a single lane, and how they pass more than 16 bytes depends on their
/// options.
bool isUnportableVector(const ir::Types& types, ir::TypeId id) {
  constexpr uint64_t MostBits = 128;
  if (!types.is(id, ir::TypeKind::Simd)) return false;
  const ir::Type& lane = types[types[id].element()];
  uint64_t lanes = types[types[id].arguments[1]].payload;
  return lanes == 1 || lanes * (lane.isNumber() ? lane.bits() : CHAR_BIT) > MostBits;
}

} // namespace

std::optional<Diagnostic> checkCType(ir::Types& types, ir::TypeId type, Location location) {
  bool isView = types[type].isRef() || types[type].isSpan();
  if (!types.traits(isView ? types[type].element() : type).isPlain) {
    return Diagnostic{ErrorKind::TypeCType, location,
                      format("C has no type for `{0}`", types.name(type))}
        .help("plain types cross to C, and so do refs and spans of them");
  }
  ir::TypeId vector = ir::findInPlace(
      types, type, [&](ir::TypeId part) { return isUnportableVector(types, part); });
  if (!vector) return std::nullopt;
  return Diagnostic{ErrorKind::TypeCType, location,
                    format("C compilers do not agree on how to pass `{0}`", types.name(vector))}
      .help("pass it by `ref`; by value, a `Simd` has two lanes or more, in at most 16 bytes");
}

bool holdsAddress(ir::Types& types, ir::TypeId type) {
  return types[type].isRef() || types[type].isSpan() || ir::holdsPointer(types, type);
}

} // namespace glen::sema
