#include "tests/interpreter/shapes.h"

namespace glen::interpreter {

using ir::TypeId;
using ir::TypeKind;
using Kind = Shape::Kind;

const Shape& Shapes::of(TypeId type) {
  if (const Shape* known = values_.grow(type)) return *known;
  Shape shape = compute(type);
  return *(values_[type] = &storage_.emplace_back(std::move(shape)));
}

const Shape& Shapes::contentsOf(TypeId type) {
  if (const Shape* known = contents_.grow(type)) return *known;
  Shape shape{.kind = Kind::Record, .type = type, .isCopyable = false, .needsDrop = true};
  addVariants(shape, type);
  return *(contents_[type] = &storage_.emplace_back(std::move(shape)));
}

const Shape& Shapes::elementOf(TypeId type) {
  return of(type == ir::StrType ? ir::ByteType : types_[types_.unborrowed(type)].element());
}

Kind Shapes::kindOf(TypeId id) const {
  const ir::Type& type = types_[id];
  if (type.isNumberOrBool()) return Kind::Number;
  if (types_.isObject(id)) return Kind::Owner;
  if (types_.isReference(id) || type.kind == TypeKind::Weak) return Kind::Reference;
  if (type.kind == TypeKind::Borrow) return kindOf(type.element());
  if (id == ir::StrType || type.kind == TypeKind::SharedArray ||
      types_.is(id, ir::NominalKind::SharedInterface))
    return Kind::Shared;
  if (type.isRef() || type.isSpan()) return Kind::View;
  if (type.kind == TypeKind::Pointer) return Kind::RawPointer;
  if (type.kind == TypeKind::FixedArray || type.kind == TypeKind::Simd || types_.isUnion(id))
    return Kind::Repeated;
  return types_.is(id, ir::NominalKind::Enum) ? Kind::Enum : Kind::Record;
}

Shape Shapes::compute(TypeId type) {
  ir::Traits traits = types_.traits(type);
  Shape shape{.kind = kindOf(type),
              .type = type,
              .isCopyable = traits.isCopyable,
              .needsDrop = traits.needsDrop(),
              .holdsShared = traits.holdsShared};
  if (shape.kind == Kind::Record || shape.kind == Kind::Enum) {
    addVariants(shape, type);
  } else if (ir::TypeId shown = types_.unborrowed(type); types_.isUnion(shown)) {
    shape.isUnion = true;
    shape.element = &of(ir::ByteType);
    shape.size = shape.count = layouts_.of(shown).size;
  } else if (shape.kind == Kind::Repeated) {
    shape.element = &of(types_.project(type, {ir::Projection::Kind::Element}));
    shape.count = types_[types_[types_.unborrowed(type)].arguments[1]].payload;
    shape.size = shape.count * shape.element->size;
    shape.holdsPointer = shape.element->holdsPointer;
  } else {
    shape.holdsPointer = shape.kind != Kind::Number;
  }
  return shape;
}

/// A snapshot has the fields of the type that it shows, with references in place of owners.
void Shapes::addVariants(Shape& shape, TypeId type) {
  TypeId shown = types_.unborrowed(type);
  const ir::Nominal* nominal = types_.nominalOf(shown);
  bool hasFields = nominal || types_.is(shown, TypeKind::Tuple);
  uint32_t firstOffset = shape.kind == Kind::Enum ? 1 : 0;
  shape.size = firstOffset;
  shape.isIsolate = nominal && types_[shown].nominal() == types_.erasedIsolate;
  shape.variants.resize(nominal ? nominal->variants.size() : 1);
  if (!hasFields) return;
  for (uint32_t variant : llvm::seq<uint32_t>(shape.variants.size())) {
    uint32_t offset = firstOffset;
    for (uint32_t index : llvm::seq<uint32_t>(types_.fields(shown, variant).size())) {
      const Shape& field = of(types_.project(type, {ir::Projection::Kind::Field, index, variant}));
      const ir::Field* declared = nominal ? &nominal->variants[variant].fields[index] : nullptr;
      shape.variants[variant].push_back(
          {&field, offset, rules_.staysInRegion(declared), rules_.namesNoRegion(declared)});
      shape.holdsPointer |= field.holdsPointer;
      offset += field.size;
    }
    shape.size = std::max(shape.size, offset);
  }
}

} // namespace glen::interpreter
