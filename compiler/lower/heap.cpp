#include "lower/heap.h"

#include "lower/constants.h"
#include "lower/free_lists.h"
#include "lower/runtime_calls.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

using ir::TypeId;

/// Cells are aligned, so the lowest bit of a guard is free to say that it is an array's.
constexpr uint64_t ArrayGuardBit = 1;

size_t offsetOf(Hidden field) {
  switch (field) {
    case Hidden::Generation: return offsetof(abi::Header, generation);
    case Hidden::TypeId:
    case Hidden::Length: return offsetof(abi::Header, typeIdOrLength);
    case Hidden::Capacity: return offsetof(abi::ArrayHeader, capacity);
    case Hidden::Loan:
    case Hidden::Count: return offsetof(abi::ArrayHeader, elementSizeOrCount);
    case Hidden::Heap: break;
  }
  llvm_unreachable("the heap's own state is in no cell");
}

Scalar typeOf(Hidden field) { return field == Hidden::Generation ? I16 : I32; }

Access accessOf(Emitter& emitter, Hidden field, ScopeListId frozenIn, TypeId array = {}) {
  Access access{.alignment = static_cast<uint8_t>(typeOf(field).bytes()), .frozenIn = frozenIn};
  if (emitter.context.options.optimizes)
    access.aliasClass = emitter.context.aliasClasses.of(field, array);
  return access;
}

/// A small struct's cell is in a block, which stays mapped whatever becomes of the cell.
bool isSmallStruct(Emitter& emitter, TypeId type) {
  return emitter.types.is(type, ir::NominalKind::Object) &&
         emitter.context.layouts.cellOf(type).size <= abi::LargestInlineCell;
}

bool hasFreeList(Emitter& emitter, TypeId type) {
  return emitter.context.options.optimizes && isSmallStruct(emitter, type);
}

/// To free a cell counts as a write of all that is in it, which keeps its uses before the free, and
/// so before those of whatever gets the cell next. It gives none if they are not known.
SmallVector<AliasClassId, 8> writesOfFreeing(Emitter& emitter, TypeId type) {
  Context& context = emitter.context;
  AliasClasses& classes = context.aliasClasses;
  SmallVector<AliasClassId, 8> writes;
  if (!context.options.optimizes) return writes;
  if (emitter.types.is(type, ir::TypeKind::Array))
    writes = classes.ofArray(type, context.representations);
  else if (type == ir::StrType)
    writes = {classes.of(Hidden::Count), classes.of(Leaf{.type = I8}, {})};
  else
    return writes;
  writes.append({classes.of(Hidden::Generation), classes.of(Hidden::Heap)});
  return writes;
}

ValueId hasGeneration(Emitter& emitter, ValueId reference, ValueId cell, ScopeListId frozenIn) {
  ValueId bits = emitter.cast(CastKind::Reinterpret, reference, I64);
  ValueId remembered =
      emitter.binary(BinaryOp::ShiftRightUnsigned, bits, emitter.i64(abi::GenerationShift));
  ValueId present = loadHidden(emitter, cell, Hidden::Generation, frozenIn);
  return emitter.compare(Comparison::Equal, present,
                         emitter.cast(CastKind::Truncate, remembered, I16));
}

/// The address past the last element of the array in `cell`. Every cell is as large as an array's
/// header, so this can be computed for any, and means nothing for the others.
ValueId endOfElements(Emitter& emitter, ValueId cell, ScopeListId frozenIn) {
  auto header = [&](Hidden field, Hidden steadyAs) {
    ValueId address = emitter.offsetBy(cell, offsetOf(field));
    ValueId loaded = emitter.add(I32, Load{address, accessOf(emitter, steadyAs, frozenIn)});
    return emitter.cast(CastKind::ZeroExtend, emitter.intrinsic(IntrinsicKind::Freeze, I32, loaded),
                        I64);
  };
  ValueId first = emitter.addBytes(cell, emitter.i64(sizeof(abi::ArrayHeader)));
  ValueId length = header(Hidden::Length, Hidden::Length);
  // An array's element size never changes, so it is as steady as its capacity.
  ValueId elementSize = header(Hidden::Count, Hidden::Capacity);
  return emitter.addBytes(first, emitter.binary(BinaryOp::Multiply, length, elementSize));
}

/// An array's size class is as steady as its capacity.
Access accessToSizeClass(Emitter& emitter, TypeId array) {
  Access access = accessOf(emitter, Hidden::Capacity, {}, array);
  access.alignment = I16.bytes();
  return access;
}

void freeOnHeap(Emitter& emitter, ValueId cell, TypeId type) {
  if (emitter.context.options.poisons)
    callRuntime(emitter, Runtime::FreePoisoned, cell);
  else if (hasFreeList(emitter, type))
    returnCell(emitter, cell, emitter.context.layouts.cellOf(type).size);
  else
    callRuntime(emitter, Runtime::Free, cell, writesOfFreeing(emitter, type));
}

ValueId isArrayGuard(Emitter& emitter, ValueId guard) {
  return emitter.cast(CastKind::Truncate, emitter.cast(CastKind::Reinterpret, guard, I64), Bool);
}

ValueId isViewLive(Emitter& emitter, const Value& view, TypeId type, ScopeListId frozenIn) {
  auto [first, guard] = emitter.context.representations.startOf(view, type);
  ValueId cell = emitter.add(Pointer, MaskAddress{guard, 0, abi::AddressMask & ~ArrayGuardBit});
  // The eternal guard has generation 0, as a header of zeros does.
  DataId zeros = addConstant(emitter.context, {.name = "eternal",
                                               .alignment = abi::Granule,
                                               .bytes = std::string(sizeof(abi::ArrayHeader), 0)});
  cell = emitter.select(emitter.compareToZero(Comparison::Equal, guard), emitter.addressOf(zeros),
                        cell);

  ValueId limit = endOfElements(emitter, cell, frozenIn);
  ValueId count = emitter.types[type].isSpan()
                      ? emitter.cast(CastKind::ZeroExtend, SpanValue::of(view).length, I64)
                      : emitter.i64(1);
  ValueId end =
      elementAt(emitter, first, emitter.types[type].element(), count, /*isInBounds=*/false);
  ValueId isArray = isArrayGuard(emitter, guard);
  ValueId noLimit = emitter.cast(CastKind::Reinterpret, emitter.i64(abi::AddressMask), Pointer);
  ValueId isWithin = emitter.compare(Comparison::LessOrEqualUnsigned, end,
                                     emitter.select(isArray, limit, noLimit));
  return emitter.binary(BinaryOp::And, hasGeneration(emitter, guard, cell, frozenIn), isWithin);
}

/// What a reference or a view of this type points to, as a `stale` trap names it.
std::string describeTarget(const ir::Program& program, TypeId pointer) {
  const ir::Types& types = program.types;
  if (!types.isReference(pointer))
    return format("the memory that this `{0}` shows", types.name(pointer));
  TypeId target = types[pointer].element();
  if (types[target].nominal() == program.sharedLocal)
    return format("the local `{0}` that this lambda shares", types.name(types[target].element()));
  if (const ir::Nominal* nominal = types.nominalOf(target); nominal && nominal->isClosure)
    return "the function value that holds this";
  return format("the `{0}` that this refers to", types.name(target));
}

} // namespace

/// A header is never unmapped, so even a stale reference's can be read.
ValueId cellOf(Emitter& emitter, ValueId reference, TypeId object) {
  if (object && !emitter.context.placements.isChecked(object)) return reference;
  uint64_t readable = object && isSmallStruct(emitter, object)
                          ? emitter.context.layouts.cellOf(object).size
                          : abi::SmallestCell;
  return emitter.add(Pointer,
                     MaskAddress{reference, static_cast<uint32_t>(readable), abi::AddressMask});
}

ValueId referenceTo(Emitter& emitter, ValueId cell, TypeId object) {
  if (object && !emitter.context.placements.isChecked(object)) return cell;
  ValueId generation =
      emitter.cast(CastKind::ZeroExtend, loadHidden(emitter, cell, Hidden::Generation), I64);
  return emitter.addBytes(
      cell, emitter.binary(BinaryOp::ShiftLeft, generation, emitter.i64(abi::GenerationShift)));
}

ValueId loadHidden(Emitter& emitter, ValueId cell, Hidden field, ScopeListId frozenIn) {
  return emitter.add(typeOf(field), Load{emitter.offsetBy(cell, offsetOf(field)),
                                         accessOf(emitter, field, frozenIn)});
}

ValueId loadSize(Emitter& emitter, ArrayCell array, Hidden field, ScopeListId frozenIn) {
  Access access = accessOf(emitter, field, frozenIn, array.type);
  if (emitter.context.options.optimizes) access.range = Access::Range::NotNegative;
  return emitter.add(I32, Load{emitter.offsetBy(array.cell, offsetOf(field)), access});
}

void storeSize(Emitter& emitter, ArrayCell array, Hidden field, ValueId value) {
  emitter.add(Void, Store{emitter.offsetBy(array.cell, offsetOf(field)), value,
                          accessOf(emitter, field, {}, array.type)});
}

void storeHidden(Emitter& emitter, ValueId cell, Hidden field, ValueId value) {
  emitter.add(Void,
              Store{emitter.offsetBy(cell, offsetOf(field)), value, accessOf(emitter, field, {})});
}

ValueId elementsOf(Emitter& emitter, ValueId cell) {
  return emitter.offsetBy(cell, sizeof(abi::ArrayHeader));
}

Address contentsOf(ValueId cell, TypeId type) {
  return {.pointer = cell, .type = type, .isTyped = true};
}

Address boxedIn(Emitter& emitter, ValueId cell, TypeId type) {
  return {elementsOf(emitter, cell), type};
}

void forInstance(Emitter& emitter, ValueId cell, ArrayRef<TypeId> structs,
                 llvm::function_ref<void(size_t)> emitCase) {
  const mono::Module& source = emitter.context.source;
  SmallVector<size_t> positions;
  SmallVector<uint32_t> ids;
  for (auto [position, type] : llvm::enumerate(structs)) {
    if (!source.constructed.contains(type)) continue;
    positions.push_back(position);
    ids.push_back(emitter.context.typeIds.of(type));
  }
  emitter.choose(loadHidden(emitter, cell, Hidden::TypeId), ids,
                 [&](size_t index) { emitCase(positions[index]); });
}

ValueId allocateObject(Emitter& emitter, TypeId type) {
  uint64_t size = emitter.context.layouts.cellOf(type).size;
  ValueId cell = hasFreeList(emitter, type)
                     ? takeCell(emitter, size)
                     : callRuntime(emitter, Runtime::Allocate, emitter.i64(size));
  storeHidden(emitter, cell, Hidden::TypeId, emitter.i32(emitter.context.typeIds.of(type)));
  return cell;
}

ValueId allocateBox(Emitter& emitter, TypeId type) {
  const Layout& layout = emitter.layoutOf(type);
  uint64_t size = abi::cellSizeFor(sizeof(abi::ArrayHeader) + layout.size, layout.alignment);
  ValueId cell = callRuntime(emitter, Runtime::Allocate, emitter.i64(size));
  storeHidden(emitter, cell, Hidden::TypeId, emitter.i32(emitter.context.typeIds.of(type)));
  storeHidden(emitter, cell, Hidden::Count, emitter.i32(1));
  return cell;
}

ValueId regrowArray(Emitter& emitter, ArrayCell array, ValueId capacity) {
  return callRuntime(emitter, Runtime::RegrowArray, {array.cell, capacity},
                     writesOfFreeing(emitter, array.type));
}

void noteDrop(Emitter& emitter, ValueId cell, ValueId site) {
  if (emitter.context.options.hasDebugInfo)
    callRuntime(emitter, Runtime::NoteDrop, {referenceTo(emitter, cell), site});
}

void freeCell(Emitter& emitter, ValueId cell, TypeId type, ValueId site) {
  noteDrop(emitter, cell, site);
  if (!emitter.context.source.framedArrays.contains(type)) return freeOnHeap(emitter, cell, type);
  ValueId address = emitter.offsetBy(cell, offsetof(abi::Header, sizeClass));
  ValueId sizeClass = emitter.add(I16, Load{address, accessToSizeClass(emitter, type)});
  emitter.when(
      emitter.compare(Comparison::NotEqual, sizeClass, emitter.integer(I16, abi::InFrameClass)),
      [&] { freeOnHeap(emitter, cell, type); });
}

void markAsInFrame(Emitter& emitter, ArrayCell array) {
  emitter.add(Void, Store{emitter.offsetBy(array.cell, offsetof(abi::Header, sizeClass)),
                          emitter.integer(I16, abi::InFrameClass),
                          accessToSizeClass(emitter, array.type)});
}

/// Its zeros are a header with no length, no capacity, and the generation of its plain address.
ValueId noElements(Emitter& emitter) {
  DataId& cell = emitter.context.noElements;
  if (!cell)
    cell = emitter.context.module.data.add({.kind = Data::Kind::Variable,
                                            .name = "glen#no_elements",
                                            .alignment = abi::Granule,
                                            .size = sizeof(abi::ArrayHeader)});
  return emitter.addressOf(cell);
}

void unlessNoElements(Emitter& emitter, ValueId owner, TypeId type,
                      llvm::function_ref<void()> emitFree) {
  if (!emitter.types.is(type, ir::TypeKind::Array)) return emitFree();
  emitter.when(emitter.compare(Comparison::NotEqual, owner, noElements(emitter)), emitFree);
}

ValueId arrayGuard(Emitter& emitter, ValueId reference, TypeId array) {
  if (!emitter.context.placements.isChecked(array)) return eternalGuard(emitter);
  return emitter.addBytes(reference, emitter.i64(ArrayGuardBit));
}

void forGuardedArray(Emitter& emitter, ValueId guard, llvm::function_ref<void(ValueId)> emitUse) {
  emitter.when(isArrayGuard(emitter, guard), [&] {
    ValueId cell = emitter.add(Pointer, MaskAddress{guard, 0, abi::AddressMask & ~ArrayGuardBit});
    emitter.when(hasGeneration(emitter, guard, cell, {}), [&] { emitUse(cell); });
  });
}

void forOtherGuardedCell(Emitter& emitter, ValueId guard,
                         llvm::function_ref<void(ValueId)> emitUse) {
  ValueId isOther =
      emitter.binary(BinaryOp::And, emitter.compareToZero(Comparison::NotEqual, guard),
                     emitter.compareToZero(Comparison::Equal, isArrayGuard(emitter, guard)));
  emitter.when(isOther, [&] {
    ValueId cell = emitter.add(Pointer, MaskAddress{guard, 0, abi::AddressMask});
    emitter.when(hasGeneration(emitter, guard, cell, {}), [&] { emitUse(cell); });
  });
}

ValueId isLive(Emitter& emitter, const Value& value, TypeId type, ScopeListId frozenIn) {
  if (emitter.types.isView(type)) return isViewLive(emitter, value, type, frozenIn);
  return hasGeneration(emitter, value.front(), cellOf(emitter, value.front()), frozenIn);
}

void trapIfStale(Emitter& emitter, const Value& value, TypeId type, ScopeListId frozenIn,
                 ValueId site) {
  trapUnless(emitter, isLive(emitter, value, type, frozenIn), Runtime::TrapStale, site, [&] {
    bool isView = !emitter.types.isReference(type);
    std::string what = describeTarget(emitter.context.source.program, type);
    ValueId reference =
        isView ? emitter.context.representations.startOf(value, type).guard : value.front();
    return Value{emitter.addressOf(addText(emitter.context, what)),
                 emitter.context.options.hasDebugInfo ? reference : emitter.zero(Pointer)};
  });
}

} // namespace glen::lower
