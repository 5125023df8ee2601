#include "lower/layout.h"

#include "runtime/abi.h"
#include "support/limits.h"

namespace glen::lower {

using ir::TypeId;
using ir::TypeKind;

constexpr uint32_t Word = 8;

const Layout& Layouts::of(TypeId type) {
  if (const Layout* known = values_.lookup(type)) return *known;
  Layout layout = compute(shapeOf(type));
  layout.size = std::min(llvm::alignTo(layout.size, layout.alignment), limits::TypeBytes + 1);
  return *(values_[type] = &storage_.emplace_back(std::move(layout)));
}

const Layout& Layouts::cellOf(TypeId type) {
  if (const Layout* known = cells_.lookup(type)) return *known;
  Layout layout;
  addObjectFields(layout, type, sizeof(abi::Header));
  layout.alignment = std::max(layout.alignment, types_.nominalOf(type)->leastAlignment);
  if (layout.alignment > abi::CellAlignment) {
    // Its fields lie where an array's elements would, which is what the heap aligns.
    layout = {.alignment = layout.alignment};
    addObjectFields(layout, type, 0);
    for (uint64_t& offset : layout.offsets.front()) offset += sizeof(abi::ArrayHeader);
    layout.size += sizeof(abi::ArrayHeader);
  }
  layout.size = abi::cellSizeFor(layout.size, layout.alignment);
  return *(cells_[type] = &storage_.emplace_back(std::move(layout)));
}

bool Layouts::isIndirectSnapshot(TypeId type) {
  return types_.is(type, TypeKind::Borrow) &&
         types_.is(types_[type].element(), ir::NominalKind::Enum) &&
         placements_.holdsValueObject(types_[type].element());
}

TypeId Layouts::shapeOf(TypeId type) {
  TypeId original = types_.unborrowed(type);
  bool copiesBits =
      original != type && !types_.isObject(original) && !placements_.holdsValueObject(original);
  return copiesBits ? original : type;
}

/// Whether a value is one word that is never zero.
bool Layouts::isNeverNull(TypeId type) {
  if (!placements_.isValue(type)) return isAddress(type);
  SmallVector<TypeId, 8> fields = types_.fields(type);
  return fields.size() == 1 && isNeverNull(fields.front());
}

Layout Layouts::compute(TypeId id) {
  const ir::Type& type = types_[id];
  if (type.isNumber()) return {type.bits() / 8, type.bits() / 8};
  if (id == ir::BoolType) return {1, 1};
  if (isAddress(id) || type.kind == TypeKind::Pointer) return {Word, Word};
  if (id == ir::StrType) return {sizeof(abi::Str), alignof(abi::Str)};
  if (type.isRef() || isReferenceIntoColumns(id)) return {sizeof(StoredRef), alignof(StoredRef)};
  if (type.isSpan()) return {sizeof(StoredSpan), alignof(StoredSpan)};
  if (type.kind == TypeKind::FixedArray || type.kind == TypeKind::Simd) {
    const Layout& element = of(type.element());
    uint64_t size = element.size * types_[type.arguments[1]].payload;
    return {size, type.kind == TypeKind::Simd
                      ? static_cast<uint32_t>(std::clamp<uint64_t>(size, 1, 16))
                      : element.alignment};
  }
  if (types_.is(id, ir::NominalKind::Enum)) return computeEnum(id);
  Layout layout;
  const ir::Nominal* nominal = types_.nominalOf(id);
  if (nominal) layout.alignment = nominal->leastAlignment;
  if (types_.isUnion(id)) {
    for (TypeId field : fieldsOf(id)) addFields(layout, field, 0, nominal->isPacked);
    layout.offsets.assign(1, SmallVector<uint64_t, 4>(fieldsOf(id).size(), 0));
  } else if (types_.isObject(id)) {
    addObjectFields(layout, id, 0);
  } else if (nominal || type.kind == TypeKind::Tuple || type.kind == TypeKind::Borrow)
    addFields(layout, fieldsOf(id), 0, nominal && nominal->isPacked);
  return layout;
}

Layout Layouts::computeEnum(TypeId type) {
  auto count = static_cast<uint32_t>(types_.nominalOf(type)->variants.size());
  SmallVector<TypeId, 8> parts = types_.parts(type);
  Layout layout;
  if (count == 2 && parts.size() == 1 && isNeverNull(parts.front())) {
    layout.tag = Layout::Tag::Null;
    layout.nullVariant = types_.fields(type, 0).empty() ? 0 : 1;
  } else {
    layout.tag = Layout::Tag::Stored;
    layout.size = layout.alignment = layout.tagBytes = count <= UINT8_MAX ? 1 : 4;
    for (TypeId part : parts) layout.alignment = std::max(layout.alignment, of(part).alignment);
  }
  uint64_t payload = llvm::alignTo(layout.tagBytes, layout.alignment);
  for (uint32_t variant : llvm::seq(count))
    addFields(layout, types_.fields(type, variant), payload, /*isPacked=*/false);
  return layout;
}

/// C never sees an object, so its narrow fields go last, where they need no padding between them.
void Layouts::addObjectFields(Layout& layout, TypeId object, uint64_t start) {
  SmallVector<TypeId, 8> fields = types_.fields(object);
  auto order = llvm::to_vector<8>(llvm::seq(fields.size()));
  auto rankOf = [&](size_t index) {
    return std::pair(Word - std::min(of(fields[index]).alignment, Word), index);
  };
  llvm::sort(order, [&](size_t a, size_t b) { return rankOf(a) < rankOf(b); });
  addFields(layout, llvm::map_to_vector(order, [&](size_t index) { return fields[index]; }), start,
            /*isPacked=*/false);
  SmallVector<uint64_t, 4> inOrder = layout.offsets.back();
  for (auto [index, offset] : llvm::zip(order, inOrder)) layout.offsets.back()[index] = offset;
}

/// Adds a variant whose fields begin at `start`.
void Layouts::addFields(Layout& layout, ArrayRef<TypeId> fields, uint64_t start, bool isPacked) {
  SmallVector<uint64_t, 4>& offsets = layout.offsets.emplace_back();
  uint64_t end = start;
  for (TypeId field : fields) {
    const Layout& inner = of(field);
    uint32_t alignment = isPacked ? 1 : inner.alignment;
    offsets.push_back(llvm::alignTo(end, alignment));
    end = offsets.back() + inner.size;
    layout.alignment = std::max(layout.alignment, alignment);
  }
  layout.size = std::max(layout.size, end);
}

} // namespace glen::lower
