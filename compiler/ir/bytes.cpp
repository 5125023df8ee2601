#include "ir/bytes.h"

#include "llvm/ADT/SetVector.h"

namespace glen::ir {
namespace {

/// How C lays out a plain type.
struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool hasPadding = false;
};

class ExtentFinder {
public:
  explicit ExtentFinder(Types& types) : types_(types) {}

  Extent of(TypeId type) {
    if (auto known = extents_.find(type); known != extents_.end()) return known->second;
    Extent extent = compute(type);
    return extents_[type] = extent;
  }

private:
  Extent compute(TypeId id) {
    constexpr uint64_t PointerBytes = 8;
    constexpr uint64_t MostVectorAlignment = 16;
    const Type& type = types_[id];
    if (type.isNumber()) return {type.bits() / 8, type.bits() / 8};
    if (id == BoolType) return {1, 1};
    if (type.kind == TypeKind::Pointer) return {PointerBytes, PointerBytes};
    if (type.kind != TypeKind::FixedArray && type.kind != TypeKind::Simd) return ofFields(id);
    Extent whole = of(type.element());
    whole.size *= types_[type.arguments[1]].payload;
    if (type.kind == TypeKind::Simd) whole.alignment = std::min(whole.size, MostVectorAlignment);
    return whole;
  }

  Extent ofFields(TypeId id) {
    const Nominal* nominal = types_.nominalOf(id);
    Extent whole{.alignment = nominal ? nominal->leastAlignment : 1};
    for (TypeId part : types_.parts(id)) {
      Extent field = of(part);
      if (nominal && nominal->isPacked) field.alignment = 1;
      uint64_t offset = types_.isUnion(id) ? 0 : llvm::alignTo(whole.size, field.alignment);
      whole.hasPadding |= field.hasPadding || offset != whole.size;
      whole.size = std::max(whole.size, offset + field.size);
      whole.alignment = std::max(whole.alignment, field.alignment);
    }
    whole.hasPadding =
        !types_.isUnion(id) && (whole.hasPadding || whole.size % whole.alignment != 0);
    whole.size = llvm::alignTo(whole.size, whole.alignment);
    return whole;
  }

  Types& types_;
  DenseMap<TypeId, Extent> extents_;
};

/// Empty if there is none, as far as is known of the type's parameters.
StringRef obstacleToCast(Types& types, TypeId type) {
  auto holds = [&](auto isWanted) { return bool(findInPlace(types, type, isWanted)); };
  if (holdsPointer(types, type)) return "a pointer";
  if (holds([](TypeId part) { return part == BoolType; })) return "a `bool`";
  if (holds([&](TypeId part) { return types.is(part, TypeKind::Simd); })) return "a `Simd`";
  if (holds([&](TypeId part) {
        return types.nominalOf(part) && types.nominalOf(part)->leastAlignment > 1;
      }))
    return "`#!Align`";
  return !types[type].hasParameter && hasPadding(types, type) ? "padding" : "";
}

} // namespace

TypeId findInPlace(Types& types, TypeId type, llvm::function_ref<bool(TypeId)> isWanted) {
  llvm::SmallSetVector<TypeId, 8> found;
  found.insert(type);
  for (size_t next = 0; next < found.size(); ++next) {
    if (isWanted(found[next])) return found[next];
    if (!types.isHandle(found[next])) found.insert_range(types.parts(found[next]));
  }
  return {};
}

bool holdsPointer(Types& types, TypeId type) {
  if (types.traits(type).isImmutable) return false;
  return bool(
      findInPlace(types, type, [&](TypeId part) { return types.is(part, TypeKind::Pointer); }));
}

bool hasPadding(Types& types, TypeId type) { return ExtentFinder(types).of(type).hasPadding; }

std::optional<Diagnostic> checkCast(Types& types, const Signature& signature, Location location) {
  for (TypeId span : {signature.parameters.front().type.id, signature.result.id}) {
    if (types[span].hasError) continue;
    TypeId element = types[span].element();
    StringRef obstacle = obstacleToCast(types, element);
    if (obstacle.empty()) continue;
    return Diagnostic{ErrorKind::TypeBytes, location,
                      format("`{0}` cannot share its bytes with another type: it has {1} in it",
                             types.name(element), obstacle)}
        .help("read and write its fields one by one, as `stdlib.bytes` does");
  }
  return std::nullopt;
}

} // namespace glen::ir
