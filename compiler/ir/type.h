// Types, which know nothing of regions, and the annotations that put regions beside them.
#pragma once

#include "ir/ids.h"
#include "support/symbol.h"

namespace glen::ir {

/// The kinds up to `Str` have one type each, whose id is the kind's value.
enum class TypeKind : uint8_t {
  /// The type of something that has been reported. It fits everything, and so ends cascades.
  Error,
  /// The type of an expression that does not fall through.
  Never,
  Void,
  Bool,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F32,
  F64,
  Str,

  /// The payload is a `TypeParameterId`.
  Parameter,
  /// An integer as a type argument, which is the payload.
  Size,
  /// A struct, enum, interface or lambda. The payload is a `NominalId`.
  Nominal,
  /// A function's name as a value, which holds nothing. The payload is the name's symbol, and the
  /// argument is a `Size` that holds the file in which the name is looked up.
  FunctionName,
  Tuple,

  // These have an element and a size as their arguments.
  FixedArray,
  Simd,

  // These have one argument.
  Array,
  SharedArray,
  /// A reference to an object, or a snapshot of a move-only inline value. Never of a copyable type.
  Borrow,
  Weak,
  Ref,
  ReadOnlyRef,
  Span,
  ReadOnlySpan,
  Pointer,
  /// Erasure turns it into a struct of the library, as soon as its argument is concrete.
  Isolate,
};

constexpr TypeId basicType(TypeKind kind) { return TypeId(static_cast<size_t>(kind)); }

inline constexpr TypeId ErrorType = basicType(TypeKind::Error);
inline constexpr TypeId NeverType = basicType(TypeKind::Never);
inline constexpr TypeId VoidType = basicType(TypeKind::Void);
inline constexpr TypeId BoolType = basicType(TypeKind::Bool);
inline constexpr TypeId IntType = basicType(TypeKind::I32);
inline constexpr TypeId I64Type = basicType(TypeKind::I64);
inline constexpr TypeId ByteType = basicType(TypeKind::U8);
inline constexpr TypeId U64Type = basicType(TypeKind::U64);
inline constexpr TypeId F32Type = basicType(TypeKind::F32);
inline constexpr TypeId FloatType = basicType(TypeKind::F64);
inline constexpr TypeId StrType = basicType(TypeKind::Str);

struct Type {
  bool isInteger() const { return kind >= TypeKind::I8 && kind <= TypeKind::U64; }
  bool isSigned() const { return kind >= TypeKind::I8 && kind <= TypeKind::I64; }
  bool isFloat() const { return kind == TypeKind::F32 || kind == TypeKind::F64; }
  bool isNumber() const { return isInteger() || isFloat(); }
  bool isNumberOrBool() const { return isNumber() || kind == TypeKind::Bool; }
  bool isRef() const { return kind == TypeKind::Ref || kind == TypeKind::ReadOnlyRef; }
  bool isSpan() const { return kind == TypeKind::Span || kind == TypeKind::ReadOnlySpan; }

  /// The width of a number type.
  unsigned bits() const {
    if (isFloat()) return kind == TypeKind::F32 ? 32 : 64;
    return 8U << ((static_cast<unsigned>(kind) - static_cast<unsigned>(TypeKind::I8)) % 4);
  }

  TypeId element() const { return arguments.front(); }
  NominalId nominal() const { return kind == TypeKind::Nominal ? NominalId(payload) : NominalId(); }

  TypeKind kind;
  bool hasParameter = false;
  bool hasError = false;
  uint32_t payload = 0;
  /// The number of names in this type when it is written out, up to a limit.
  uint32_t parts = 1;
  ArrayRef<TypeId> arguments;
};

/// What follows from the way that a type's values are made.
struct Traits {
  bool needsDrop() const { return !isCopyable || holdsShared; }

  bool isCopyable = true;
  bool isImmutable = true;
  bool isPlain = true;
  bool isView = false;
  /// Copies must be counted, because it has a shared value in place.
  bool holdsShared = false;
};

/// The regions that were written on a type. It has the shape of the type, as far down as any is.
struct RegionAnnotation {
  RegionAnnotation argument(size_t index) const {
    return index < arguments.size() ? arguments[index] : RegionAnnotation();
  }
  bool empty() const { return !region && regionArguments.empty() && arguments.empty(); }

  Symbol region;
  /// For the region parameters of a struct.
  ArrayRef<Symbol> regionArguments;
  ArrayRef<RegionAnnotation> arguments;
};

struct AnnotatedType {
  TypeId id;
  RegionAnnotation regions;
};

} // namespace glen::ir
