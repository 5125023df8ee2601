#include "codegen/representation.h"

namespace glen::codegen {
namespace {

using ir::TypeId;
using ir::TypeKind;

constexpr size_t MostLeaves = 10;

StringRef nameOf(const llvm::MDNode* tag) {
  if (!tag) return "";
  const auto* type = llvm::cast<llvm::MDNode>(tag->getOperand(0));
  return llvm::cast<llvm::MDString>(type->getOperand(0))->getString();
}

} // namespace

const Representation& Representations::of(TypeId type) {
  if (auto known = known_.find(type); known != known_.end()) return *known->second;
  auto representation = std::make_unique<Representation>(compute(layouts_.shapeOf(type)));
  if (representation->isInMemory || representation->leaves.size() > MostLeaves)
    *representation = {{}, true};
  return *(known_[type] = std::move(representation));
}

llvm::Type* Representations::scalarType(TypeId id) {
  const ir::Type& type = types_[id];
  if (type.kind == TypeKind::Simd)
    return llvm::FixedVectorType::get(scalarType(type.element()),
                                      types_[type.arguments[1]].payload);
  if (type.isFloat())
    return id == ir::F32Type ? llvm::Type::getFloatTy(context_) : llvm::Type::getDoubleTy(context_);
  return llvm::Type::getIntNTy(context_, id == ir::BoolType ? 1 : type.bits());
}

llvm::Type* Representations::storedType(llvm::Type* type) {
  return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type;
}

Representation Representations::compute(TypeId id) {
  const ir::Type& type = types_[id];
  llvm::Type* pointer = llvm::PointerType::get(context_, 0);
  llvm::Type* int32 = llvm::Type::getInt32Ty(context_);
  if (type.isNumberOrBool() || type.kind == TypeKind::Simd) return {{{0, scalarType(id)}}};
  if (layouts_.isPointer(id) || type.kind == TypeKind::Pointer) return {{{0, pointer}}};
  if (id == ir::StrType) return {{{0, pointer}, {8, int32, false, true}, {12, int32, false, true}}};
  if (type.isRef()) return {{{0, pointer}, {8, pointer}}};
  if (type.isSpan()) return {{{0, pointer}, {8, pointer}, {16, int32, false, true}}};

  Representation whole;
  if (layouts_.of(id).size == 0) return whole;
  if (type.kind == TypeKind::FixedArray) {
    uint32_t count = types_[type.arguments[1]].payload;
    whole.isInMemory = count > MostLeaves;
    for (uint32_t index : llvm::seq(whole.isInMemory ? 0 : count))
      addLeaves(whole, type.element(), index * layouts_.of(type.element()).size);
  } else if (types_.is(id, ir::NominalKind::Enum)) {
    addEnumLeaves(whole, id);
  } else {
    for (auto [field, offset] : llvm::zip(types_.fields(id), layouts_.of(id).offsets.front()))
      addLeaves(whole, field, offset);
  }
  return whole;
}

void Representations::addLeaves(Representation& whole, TypeId part, uint64_t offset) {
  const Representation& inner = of(part);
  whole.isInMemory |= inner.isInMemory;
  for (Leaf leaf : inner.leaves) {
    leaf.offset += offset;
    whole.leaves.push_back(leaf);
  }
}

/// Where variants agree on the leaves of a word it keeps them, and otherwise it is one leaf.
void Representations::addEnumLeaves(Representation& whole, TypeId type) {
  const mono::Layout& layout = layouts_.of(type);
  Representation fields;
  for (auto [variant, offsets] : llvm::enumerate(layout.offsets))
    for (auto [field, offset] : llvm::zip(types_.fields(type, variant), offsets))
      addLeaves(fields, field, offset);
  auto isVector = [](const Leaf& leaf) { return leaf.type->isVectorTy(); };
  whole.isInMemory =
      fields.isInMemory || llvm::any_of(fields.leaves, isVector) || layout.size > MostLeaves * 8;
  if (whole.isInMemory) return;
  if (layout.tag == mono::Layout::Tag::Stored)
    whole.leaves.push_back({0, llvm::Type::getIntNTy(context_, layout.tagBytes * 8), true});

  uint64_t word = layout.alignment;
  for (uint64_t start = llvm::alignTo(layout.tagBytes, word); start < layout.size; start += word) {
    SmallVector<Leaf, 4> inside;
    bool agrees = true;
    for (const Leaf& leaf : fields.leaves) {
      llvm::Type* stored = storedType(leaf.type);
      uint64_t size = stored->isPointerTy() ? 8 : stored->getScalarSizeInBits() / 8;
      if (leaf.offset >= start + word || leaf.offset + size <= start) continue;
      if (llvm::none_of(inside, [&](const Leaf& other) {
            return other.offset == leaf.offset && other.type == stored;
          })) {
        agrees &=
            leaf.offset % size == 0 && size <= word &&
            (inside.empty() ||
             leaf.offset >=
                 inside.back().offset + inside.back().type->getPrimitiveSizeInBits() / 8) &&
            (inside.empty() || (!stored->isPointerTy() && !inside.back().type->isPointerTy()));
        inside.push_back({leaf.offset, stored, true});
      }
    }
    bool hasPointer = word == 8 && llvm::any_of(inside, [](const Leaf& leaf) {
                        return leaf.type->isPointerTy();
                      });
    if (agrees)
      whole.leaves.append(inside);
    else
      whole.leaves.push_back({start,
                              hasPointer
                                  ? static_cast<llvm::Type*>(llvm::PointerType::get(context_, 0))
                                  : llvm::Type::getIntNTy(context_, word * 8),
                              true});
  }
}

AliasTags::AliasTags(llvm::LLVMContext& context, ir::Types& types)
    : builder_(context), types_(types), root_(builder_.createTBAARoot("glen")),
      data_(node("data", root_)) {}

void AliasTags::allowPunning(TypeId type, Representations& representations) {
  if (types_.is(type, ir::NominalKind::Enum)) tags_[{nullptr, TypeId(), 0}] = ofAnyData();
  for (const Leaf& leaf : representations.of(type).leaves)
    tags_[{leaf.type->getScalarType(), TypeId(), 0}] = ofAnyData();
  if (representations.of(type).isInMemory)
    for (TypeId part : types_.parts(type)) allowPunning(part, representations);
}

llvm::MDNode* AliasTags::ofAnyData() { return builder_.createTBAAStructTagNode(data_, data_, 0); }

llvm::MDNode* AliasTags::node(StringRef name, llvm::MDNode* parent) {
  return builder_.createTBAAScalarTypeNode(name, parent);
}

llvm::MDNode* AliasTags::of(Hidden field) {
  static constexpr const char* names[] = {"header generation", "header type", "header length",
                                          "header capacity",   "count",       "heap"};
  llvm::MDNode*& tag = hidden_[static_cast<size_t>(field)];
  if (!tag) {
    llvm::MDNode* type = node(names[static_cast<size_t>(field)], root_);
    tag = builder_.createTBAAStructTagNode(type, type, 0);
  }
  return tag;
}

llvm::MDNode* AliasTags::of(const Leaf& leaf, Container container) {
  llvm::Type* scalar = leaf.isInEnum ? nullptr : leaf.type->getScalarType();
  llvm::MDNode*& tag = tags_[{scalar, container.type, container.field}];
  if (tag) return tag;
  std::string name = "enum";
  if (scalar) {
    name.clear();
    llvm::raw_string_ostream(name) << *scalar;
  }
  llvm::MDNode* type = node(name, data_);
  // Two types may have one name, which only makes their accesses meet.
  if (container.type && types_.is(container.type, TypeKind::Array))
    type = node(types_.name(container.type), type);
  else if (container.type)
    type = node(format("{0} {1}.{2}", scalar ? "field" : "enum", types_.name(container.type),
                       container.field),
                type);
  return tag = builder_.createTBAAStructTagNode(type, type, 0);
}

bool AliasTags::isTyped(const llvm::MDNode* tag) { return tag && nameOf(tag) != "data"; }

bool AliasTags::isHeader(const llvm::MDNode* tag) { return nameOf(tag).starts_with("header "); }

/// The kinds of memory form a tree, and two meet if one contains the other.
bool AliasTags::canMeet(const llvm::MDNode* tag, const llvm::MDNode* other) {
  // The second operand of a tag is its kind, and that of a kind is its parent.
  auto above = [](const llvm::MDNode* node) {
    return node->getNumOperands() > 1 ? llvm::cast<llvm::MDNode>(node->getOperand(1)) : nullptr;
  };
  auto isWithin = [&](const llvm::MDNode* inner, const llvm::MDNode* outer) {
    while (inner && inner != outer) inner = above(inner);
    return inner != nullptr;
  };
  return isWithin(above(tag), above(other)) || isWithin(above(other), above(tag));
}

} // namespace glen::codegen
