// The table of interned types, and the questions that every stage asks about them.
#pragma once

#include "ir/declarations.h"

namespace glen::ir {

/// Maps type parameters to types. An absent argument leaves its parameter as it is.
struct Substitution {
  ArrayRef<TypeId> parameters;
  ArrayRef<TypeId> arguments;
};

/// `Sized` writes `int` and `float` as `i32` and `f64`, and gives each lambda its number.
enum class Spelling : uint8_t { Usual, Sized };

/// Gives what is written before a declared type's name, such as its package.
using Qualifier = llvm::function_ref<std::string(const Nominal&)>;

class Types {
public:
  Types();

  const Type& operator[](TypeId id) const { return *types_[id]; }
  bool is(TypeId id, TypeKind kind) const { return types_[id]->kind == kind; }

  /// Interns a type exactly as given.
  TypeId make(TypeKind kind, ArrayRef<TypeId> arguments, uint32_t payload = 0);
  TypeId size(uint32_t value) { return make(TypeKind::Size, {}, value); }
  TypeId instance(NominalId id, ArrayRef<TypeId> arguments) {
    return make(TypeKind::Nominal, arguments, id.index);
  }
  TypeId addParameter(TypeParameter parameter);
  /// `&T`, which is `T` if that can be copied.
  TypeId borrow(TypeId id);
  /// `'T`, which is `T` if that is immutable or an isolate.
  TypeId isolate(TypeId id);
  /// The `T` of `&T`, and any other type as it is.
  TypeId unborrowed(TypeId id) const {
    return is(id, TypeKind::Borrow) ? (*this)[id].element() : id;
  }

  TypeId substitute(TypeId id, const Substitution& substitution);
  Signature substitute(Signature signature, const Substitution& substitution);
  /// Maps the parameters of a nominal type to its arguments.
  Substitution substitutionOf(TypeId id) const;
  /// Binds those of `parameters` that `pattern` mentions and that have no binding yet, to the
  /// corresponding parts of `actual`. Parts that do not correspond are passed over.
  void deduce(TypeId pattern, TypeId actual, ArrayRef<TypeId> parameters,
              llvm::MutableArrayRef<TypeId> bindings) const;
  /// Whether `test` accepts `id` or any type written inside it.
  bool mentions(TypeId id, llvm::function_ref<bool(TypeId)> test) const;

  TypeParameter& parameter(TypeId id) { return parameters_[TypeParameterId((*this)[id].payload)]; }
  const TypeParameter& parameter(TypeId id) const {
    return parameters_[TypeParameterId((*this)[id].payload)];
  }
  /// All false unless `id` is a type parameter.
  Promises promises(TypeId id) const;
  /// Null unless `id` is a nominal type.
  const Nominal* nominalOf(TypeId id) const {
    return is(id, TypeKind::Nominal) ? &nominals[(*this)[id].nominal()] : nullptr;
  }
  bool is(TypeId id, NominalKind kind) const {
    const Nominal* nominal = nominalOf(id);
    return nominal && nominal->kind == kind;
  }
  bool isFunctionType(TypeId id) const { return nominalOf(id) && nominalOf(id)->isFunctionType; }
  bool isUnion(TypeId id) const { return nominalOf(id) && nominalOf(id)->isUnion; }
  bool isCFunction(TypeId id) const { return nominalOf(id) && nominalOf(id)->isCFunction; }
  /// The parameters and then the result of a function type, or of a pointer to a C function.
  ArrayRef<TypeId> partsOfFunction(TypeId id) const {
    return isCFunction(id) ? (*this)[(*this)[(*this)[id].element()].element()].arguments
                           : (*this)[id].arguments;
  }
  /// A struct or interface with one owner, or a `[]T`.
  bool isObject(TypeId id) const;
  /// `&T` of an object.
  bool isReference(TypeId id) const;
  /// A reference to an object, a `ref` or a span.
  bool canBeStale(TypeId id) const {
    return isReference(id) || (*this)[id].isRef() || (*this)[id].isSpan();
  }
  /// An owner of an object or a reference to one, through which a place goes to the heap.
  bool pointsToObject(TypeId id) const { return isObject(unborrowed(id)); }

  /// `str`, `#[]T` or an `imm` interface: immutable data on the heap, whose copies are counted.
  bool isShared(TypeId id) const {
    return id == StrType || is(id, TypeKind::SharedArray) || is(id, NominalKind::SharedInterface);
  }
  /// Whether a value only leads to its parts, which lie on the heap, and is never absent.
  bool isHandle(TypeId id) const {
    return pointsToObject(id) || is(id, TypeKind::Weak) || (isShared(id) && id != StrType);
  }

  /// The fields' types must have been resolved, and no inline type may contain itself.
  Traits traits(TypeId id) { return traits_[id] ? *traits_[id] : rememberTraits(id); }
  bool isCopyable(TypeId id) { return traits(id).isCopyable; }
  bool isView(TypeId id) { return traits(id).isView; }
  bool isRefToView(TypeId id) { return (*this)[id].isRef() && isView((*this)[id].element()); }
  bool needsDrop(TypeId id) { return traits(id).needsDrop(); }
  bool isLinear(TypeId id) const;
  /// Whether `id` is a `Simd` that cannot exist, as far as is known of its arguments.
  bool isBadVector(TypeId id) const;
  static constexpr const char* VectorRule =
      "a `Simd` holds numbers, in 1, 2, 4, 8, 16, 32 or 64 lanes";

  /// The types of the fields of one variant of a nominal type, or the parts of a tuple.
  SmallVector<TypeId, 8> fields(TypeId id, uint32_t variant = 0);
  /// The types that are stored in place in an inline type, or in an object's cell.
  SmallVector<TypeId, 8> parts(TypeId id);
  /// The type of the place that `projection` reaches from a place of type `id`.
  /// A `Deref` of an object's owner or reference gives the object's type.
  TypeId project(TypeId id, const Projection& projection);
  TypeId typeOf(const Place& place, const Body& body);
  /// Whether `place` lies behind its base, and not in the base's own storage.
  bool isIndirect(const Place& place, const Body& body) const;
  /// Whether `place` is a union's field, or a part of one.
  bool isInUnion(const Place& place, const Body& body);

  /// As the user would write it.
  std::string name(TypeId id, Spelling style = Spelling::Usual,
                   Qualifier qualifier = nullptr) const;

  /// Whether there are as many types as a program may have. Substitution then gives the error type.
  bool isFull() const { return isFull_; }

  StableVector<NominalId, Nominal> nominals;
  /// The struct that stands for a concrete isolate. It is absent until regions are erased.
  NominalId erasedIsolate;
  /// Called when the table first turns out to be full.
  std::function<void()> onFull = [] {};

private:
  using Key = std::pair<uint64_t, ArrayRef<TypeId>>;

  Traits rememberTraits(TypeId id);
  Traits computeTraits(TypeId id);
  Traits traitsOfParts(TypeId id);

  bool isFull_ = false;
  Arena arena_;
  IdVector<TypeId, const Type*> types_;
  DenseMap<Key, TypeId> interned_;
  IdVector<TypeId, std::optional<Traits>> traits_;
  IdVector<TypeParameterId, TypeParameter> parameters_;
};

/// The type that `name` names in every program, such as `u8` or `int`, if there is one.
TypeId basicTypeNamed(Symbol name);

} // namespace glen::ir
