#include "ir/types.h"

#include "support/limits.h"

namespace glen::ir {

TypeId basicTypeNamed(Symbol name) {
  static_assert(word::Str.index - word::ErrorType.index == StrType.index);
  if (name < word::ErrorType || name > word::F64) return {};
  if (name <= word::Str) return TypeId(name.index - word::ErrorType.index);
  return name == word::I32 ? IntType : FloatType;
}

Types::Types() {
  for (size_t kind = 0; kind <= StrType.index; ++kind) make(static_cast<TypeKind>(kind), {});
}

TypeId Types::make(TypeKind kind, ArrayRef<TypeId> arguments, uint32_t payload) {
  uint64_t head = (uint64_t{payload} << 8) | static_cast<uint8_t>(kind);
  if (TypeId known = interned_.lookup({head, arguments})) return known;

  Type type{.kind = kind,
            .hasParameter = kind == TypeKind::Parameter,
            .hasError = kind == TypeKind::Error,
            .payload = payload,
            .arguments = arena_.copy(arguments)};
  for (TypeId argument : arguments) {
    type.hasParameter |= types_[argument]->hasParameter;
    type.hasError |= types_[argument]->hasError;
    type.parts = std::min(type.parts + types_[argument]->parts, limits::TypeParts + 1);
  }
  traits_.add(std::nullopt);
  return interned_[{head, type.arguments}] = types_.add(arena_.make(type));
}

TypeId Types::addParameter(TypeParameter parameter) {
  return make(TypeKind::Parameter, {}, parameters_.add(parameter).index);
}

TypeId Types::borrow(TypeId id) { return isCopyable(id) ? id : make(TypeKind::Borrow, id); }

TypeId Types::isolate(TypeId id) {
  if (traits(id).isImmutable || is(id, TypeKind::Isolate)) return id;
  if (!erasedIsolate || (*this)[id].hasParameter) return make(TypeKind::Isolate, id);
  return (*this)[id].nominal() == erasedIsolate ? id : instance(erasedIsolate, id);
}

TypeId Types::substitute(TypeId id, const Substitution& substitution) {
  const Type& type = (*this)[id];
  if (!type.hasParameter) return id;
  if (type.kind == TypeKind::Parameter) {
    for (auto [parameter, argument] : llvm::zip(substitution.parameters, substitution.arguments))
      if (parameter == id && argument) return argument;
    return id;
  }
  if (types_.size() > limits::Types) {
    if (!std::exchange(isFull_, true)) onFull();
    return ErrorType;
  }
  SmallVector<TypeId, 4> arguments;
  for (TypeId argument : type.arguments) arguments.push_back(substitute(argument, substitution));
  if (type.kind == TypeKind::Borrow) return borrow(arguments.front());
  if (type.kind == TypeKind::Isolate) return isolate(arguments.front());
  return make(type.kind, arguments, type.payload);
}

Signature Types::substitute(Signature signature, const Substitution& substitution) {
  for (Parameter& parameter : signature.parameters) {
    TypeId declared = parameter.type.id;
    parameter.type.id = substitute(declared, substitution);
    parameter.isDisguisedCopy |=
        parameter.isLive && is(declared, TypeKind::Borrow) &&
        parameter.type.id == substitute(unborrowed(declared), substitution);
  }
  signature.result.id = substitute(signature.result.id, substitution);
  return signature;
}

Substitution Types::substitutionOf(TypeId id) const {
  return {nominalOf(id)->generics->parameters, (*this)[id].arguments};
}

void Types::deduce(TypeId pattern, TypeId actual, ArrayRef<TypeId> parameters,
                   llvm::MutableArrayRef<TypeId> bindings) const {
  const Type& wanted = (*this)[pattern];
  const Type& found = (*this)[actual];
  if (!wanted.hasParameter || actual == NeverType) return;
  if (wanted.kind == TypeKind::Parameter) {
    size_t position = llvm::find(parameters, pattern) - parameters.begin();
    if (position < bindings.size() && !bindings[position]) bindings[position] = actual;
  } else if (wanted.kind == found.kind && wanted.payload == found.payload) {
    for (auto [inner, actualInner] : llvm::zip(wanted.arguments, found.arguments))
      deduce(inner, actualInner, parameters, bindings);
  } else if (wanted.kind == TypeKind::Borrow || wanted.kind == TypeKind::Isolate) {
    // Each of these vanishes around some types.
    deduce(wanted.element(), actual, parameters, bindings);
  }
}

bool Types::mentions(TypeId id, llvm::function_ref<bool(TypeId)> test) const {
  return test(id) ||
         llvm::any_of((*this)[id].arguments, [&](TypeId inner) { return mentions(inner, test); });
}

Promises Types::promises(TypeId id) const {
  if (!is(id, TypeKind::Parameter)) return {};
  return parameters_[TypeParameterId((*this)[id].payload)].promises;
}

bool Types::isObject(TypeId id) const {
  return is(id, TypeKind::Array) || is(id, NominalKind::Object) || is(id, NominalKind::Interface);
}

bool Types::isReference(TypeId id) const {
  return is(id, TypeKind::Borrow) && isObject((*this)[id].element());
}

SmallVector<TypeId, 8> Types::fields(TypeId id, uint32_t variant) {
  const Nominal* nominal = nominalOf(id);
  if (!nominal) return SmallVector<TypeId, 8>((*this)[id].arguments);
  SmallVector<TypeId, 8> types;
  for (const Field& field : nominal->variants[variant].fields)
    types.push_back(substitute(field.type.id, substitutionOf(id)));
  return types;
}

SmallVector<TypeId, 8> Types::parts(TypeId id) {
  const Type& type = (*this)[id];
  SmallVector<TypeId, 8> types;
  switch (type.kind) {
    case TypeKind::Tuple: return fields(id);
    case TypeKind::FixedArray:
    case TypeKind::Simd:
    case TypeKind::Array:
    case TypeKind::SharedArray: return {type.element()};
    case TypeKind::Borrow:
      if (isReference(id)) break;
      for (TypeId part : parts(type.element())) types.push_back(borrow(part));
      break;
    case TypeKind::Nominal:
      for (uint32_t variant : llvm::seq<uint32_t>(nominalOf(id)->variants.size()))
        types.append(fields(id, variant));
      break;
    default: break;
  }
  return types;
}

TypeId Types::project(TypeId id, const Projection& projection) {
  const Type& type = (*this)[id];
  if (projection.kind == Projection::Kind::Deref)
    return type.isRef() ? type.element() : unborrowed(id);
  if (type.kind == TypeKind::Borrow) {
    TypeId part = project(type.element(), projection);
    return isReference(id) ? part : borrow(part);
  }
  if (type.kind == TypeKind::Str) return ByteType;
  if (type.kind == TypeKind::Tuple) return type.arguments[projection.index];
  const Nominal* nominal = nominalOf(id);
  if (!nominal) return type.element();
  const Field& field = nominal->variants[projection.variant].fields[projection.index];
  return substitute(field.type.id, substitutionOf(id));
}

TypeId Types::typeOf(const Place& place, const Body& body) {
  TypeId type = body.locals[place.base].type;
  for (const Projection& projection : place.projections) type = project(type, projection);
  return type;
}

bool Types::isInUnion(const Place& place, const Body& body) {
  TypeId type = body.locals[place.base].type;
  return llvm::any_of(place.projections, [&](const Projection& projection) {
    return isUnion(std::exchange(type, project(type, projection)));
  });
}

bool Types::isIndirect(const Place& place, const Body& body) const {
  if (place.projections.empty()) return false;
  Projection::Kind first = place.projections.front().kind;
  if (first != Projection::Kind::Element) return first == Projection::Kind::Deref;
  TypeId base = unborrowed(body.locals[place.base].type);
  return !is(base, TypeKind::FixedArray) && !is(base, TypeKind::Simd);
}

} // namespace glen::ir
