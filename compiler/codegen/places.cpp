// Places, lengths and bounds checks.
#include "codegen/function_emitter.h"

namespace glen::codegen {

using ir::LocalId;
using ir::Projection;
using ir::TypeId;
using ir::TypeKind;

Address FunctionEmitter::addressOf(const ir::Place& place) {
  ArrayRef<Projection> projections = place.projections;
  Address address{locals_[place.base].slot, typeOf(place.base)};
  if (types.isIndirect(place, *instance_.body))
    address = addressBehind(place.base, projections.consume_front());
  for (const Projection& projection : projections) {
    if (projection.kind == Projection::Kind::Field) {
      address = fieldOf(address, projection.index, projection.variant);
      continue;
    }
    address.type = types.project(address.type, projection);
    address.pointer = elementAt(address.pointer, address.type, indexOf(projection));
    // An index may be any in its array, so this is no longer one fixed part of an object.
    address.container = {};
  }
  return address;
}

Address FunctionEmitter::addressBehind(LocalId base, const Projection& first) {
  TypeId type = typeOf(base);
  Value value = valueOf(base);
  Address address{
      .type = types.project(type, first), .isTyped = true, .frozenIn = frozenScopesOf(base)};
  if (types.is(type, TypeKind::Pointer))
    return {.pointer = elementAt(value[0], address.type, indexOf(first, /*isChecked=*/false),
                                 /*isInBounds=*/false),
            .type = address.type};
  if (first.kind == Projection::Kind::Element) {
    Value span = spanOf(value, type, nullptr, /*needsLength=*/false);
    address.pointer = elementAt(span[0], address.type, indexOf(first));
    address.guard = span[1];
    if (types.pointsToObject(type)) address.container.type = types.unborrowed(type);
  } else {
    address.pointer = types[type].isRef() ? value[0] : cellOf(value[0]);
    address.guard = value.back();
  }
  return address;
}

/// A checked index is not negative, so it widens the cheaper way whatever its type.
llvm::Value* FunctionEmitter::indexOf(const Projection& element, bool isChecked) {
  LocalId index(element.index);
  if (!isChecked) return convert(scalarOf(index), typeOf(index), ir::I64Type);
  return builder.CreateZExt(scalarOf(index), builder.getInt64Ty(), "",
                            /*IsNonNeg=*/types[typeOf(index)].bits() == 32 ||
                                types[typeOf(index)].isSigned());
}

Value FunctionEmitter::read(const ir::Place& place) {
  if (place.isLocal() && !locals_[place.base].slot) return locals_[place.base].value;
  Address address = addressOf(place);
  bool staysAsItIs = !locals_[place.base].isModified && !types.isIndirect(place, *instance_.body);
  return staysAsItIs ? peek(address) : load(address);
}

Value FunctionEmitter::emitStore(const ir::Instruction& instruction) {
  Address address = addressOf(instruction.place);
  Value old = instruction.result ? load(address) : Value();
  store(valueOf(instruction.operands.front()), address);
  return old;
}

/// The address, guard and length of the elements of anything that converts to a span.
Value FunctionEmitter::spanOf(const Value& value, TypeId id, llvm::MDNode* frozenIn,
                              bool needsLength) {
  const ir::Type& type = types[id];
  if (type.isSpan()) return value;
  if (type.isRef())
    return {value[0], value[1],
            builder.getInt32(
                types[types[module.layouts.shapeOf(type.element())].arguments[1]].payload)};
  if (id == ir::StrType)
    return {elementAt(elementsOf(value[0]), ir::ByteType, widenIndex(value[1])),
            referenceTo(value[0]), value[2]};
  bool isShared = type.kind == TypeKind::SharedArray;
  llvm::Value* cell = isShared ? value[0] : cellOf(value[0]);
  return {elementsOf(cell), isShared ? referenceTo(cell) : arrayGuard(value[0]),
          needsLength ? loadHidden(cell, Hidden::Length, frozenIn) : nullptr};
}

llvm::Value* FunctionEmitter::lengthOf(LocalId container) {
  Value value = valueOf(container);
  if (value.size() > 1) return value[2];
  return loadHidden(cellOf(value[0]), Hidden::Length, frozenScopesOf(container));
}

/// Unoptimized code has a check at every use, and is much smaller with a call for each.
void FunctionEmitter::checkLive(LocalId id, llvm::Value* site) {
  Value value = valueOf(id);
  if (module.options.optimizes) return trapIfStale(value, typeOf(id), frozenScopesOf(id), site);
  value.push_back(site);
  builder.CreateCall(module.glueOf(Glue::CheckLive, typeOf(id)), value);
}

/// One unsigned comparison catches both ends. A wide index is compared at its full width.
void FunctionEmitter::checkIndex(LocalId index, llvm::Value* length, llvm::Value* site) {
  const ir::Type& type = types[typeOf(index)];
  llvm::Value* position = scalarOf(index);
  llvm::Type* compared = type.bits() == 64 ? builder.getInt64Ty() : builder.getInt32Ty();
  llvm::Value* isInRange =
      builder.CreateICmpULT(builder.CreateIntCast(position, compared, type.isSigned()),
                            builder.CreateZExt(length, compared));
  trapUnless(isInRange,
             type.kind == TypeKind::U64 ? Runtime::TrapBoundsUnsigned : Runtime::TrapBounds, site,
             [&] {
               return Value{builder.CreateIntCast(position, builder.getInt64Ty(), type.isSigned()),
                            length};
             });
}

} // namespace glen::codegen
