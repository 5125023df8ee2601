// The families of types: which can be copied, which are immutable, views or linear.
#include "ir/types.h"

namespace glen::ir {
namespace {

constexpr Traits SharedTraits{.isPlain = false, .holdsShared = true};
constexpr Traits OwnerTraits{.isCopyable = false, .isImmutable = false, .isPlain = false};
constexpr Traits ReferenceTraits{.isImmutable = false, .isPlain = false};
constexpr Traits ViewTraits{.isImmutable = false, .isPlain = false, .isView = true};

} // namespace

Traits Types::rememberTraits(TypeId id) {
  Traits computed = computeTraits(id);
  traits_[id] = computed;
  return computed;
}

Traits Types::computeTraits(TypeId id) {
  const Type& type = (*this)[id];
  switch (type.kind) {
    case TypeKind::Str:
    case TypeKind::SharedArray: return SharedTraits;
    case TypeKind::Array: return OwnerTraits;
    case TypeKind::Weak: return ReferenceTraits;
    case TypeKind::Pointer: return {.isImmutable = false};
    case TypeKind::Ref:
    case TypeKind::ReadOnlyRef:
    case TypeKind::Span:
    case TypeKind::ReadOnlySpan: return ViewTraits;
    case TypeKind::Parameter: {
      Promises promised = promises(id);
      return {.isCopyable = promised.isCopy,
              .isImmutable = promised.isImm,
              .isPlain = promised.isPlain,
              .isView = promised.allowsRef && !promised.isImm && !promised.isPlain,
              .holdsShared = !promised.isPlain};
    }
    case TypeKind::Borrow:
    case TypeKind::Isolate: {
      Traits inner = traits(type.element());
      inner.isCopyable = type.kind == TypeKind::Borrow || inner.isImmutable;
      return inner;
    }
    case TypeKind::Nominal:
      if (is(id, NominalKind::SharedInterface)) return SharedTraits;
      return isObject(id) ? OwnerTraits : traitsOfParts(id);
    default: return traitsOfParts(id);
  }
}

Traits Types::traitsOfParts(TypeId id) {
  Traits whole;
  for (TypeId part : parts(id)) {
    Traits inner = traits(part);
    whole.isCopyable &= inner.isCopyable;
    whole.isImmutable &= inner.isImmutable;
    whole.isPlain &= inner.isPlain;
    whole.isView |= inner.isView;
    whole.holdsShared |= inner.holdsShared;
  }
  const Nominal* nominal = nominalOf(id);
  if (!nominal) return whole;

  whole.isView |= nominal->kind == NominalKind::RefStruct;
  whole.isCopyable &= !nominal->declaredDrop && !nominal->isLinear;
  // A lambda's captures may yet turn out to be shared with its function.
  whole.isImmutable &= whole.isCopyable && !whole.isView && nominal->kind != NominalKind::Lambda;
  whole.isPlain &= whole.isCopyable && nominal->kind == NominalKind::InlineStruct;
  return whole;
}

bool Types::isBadVector(TypeId id) const {
  constexpr uint32_t MostLanes = 64;
  if (!is(id, TypeKind::Simd)) return false;
  const Type& lane = (*this)[(*this)[id].element()];
  const Type& count = (*this)[(*this)[id].arguments[1]];
  bool isLane = lane.isNumberOrBool() || promises((*this)[id].element()).isPlain;
  return !isLane || !(count.hasParameter ||
                      (llvm::isPowerOf2_32(count.payload) && count.payload <= MostLanes));
}

bool Types::isLinear(TypeId id) const {
  const Type& type = (*this)[id];
  switch (type.kind) {
    case TypeKind::Parameter: return promises(id).allowsLinear && !promises(id).isCopy;
    case TypeKind::Tuple:
    case TypeKind::FixedArray:
    case TypeKind::Array:
    case TypeKind::Isolate:
      return llvm::any_of(type.arguments, [&](TypeId inner) { return isLinear(inner); });
    case TypeKind::Nominal: {
      const Nominal& nominal = nominals[type.nominal()];
      for (auto [isDropped, argument] : llvm::zip(nominal.dropsParameter, type.arguments))
        if (isDropped && isLinear(argument)) return true;
      return nominal.isLinear;
    }
    default: return false;
  }
}

} // namespace glen::ir
