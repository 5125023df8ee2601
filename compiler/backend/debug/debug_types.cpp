#include "backend/debug/debug_types.h"

namespace glen::backend {

llvm::DIType* DebugTypes::of(lower::DebugTypeId id) {
  if (!id) return nullptr;
  if (llvm::DIType* known = known_.lookup(id)) return known;
  llvm::DIType* type = translate(id);
  return known_[id] = type;
}

llvm::DIType* DebugTypes::translate(lower::DebugTypeId id) {
  using Kind = lower::DebugType::Kind;
  const lower::DebugType& type = program_.debugTypes[id];
  uint64_t bits = type.bytes * 8;
  switch (type.kind) {
    case Kind::Basic: return builder_.createBasicType(type.name, bits, type.encoding);
    case Kind::Pointer: return builder_.createPointerType(of(type.element), bits);
    case Kind::Array: {
      llvm::Metadata* range = builder_.getOrCreateSubrange(0, static_cast<int64_t>(type.count));
      return builder_.createArrayType(bits, 0, of(type.element), builder_.getOrCreateArray(range));
    }
    case Kind::Sequence: {
      llvm::Metadata* range = builder_.getOrCreateSubrange(builder_.createExpression(type.length),
                                                           nullptr, nullptr, nullptr);
      return builder_.createArrayType(bits, 0, of(type.element), builder_.getOrCreateArray(range),
                                      builder_.createExpression(type.first));
    }
    case Kind::Struct: {
      llvm::TempDICompositeType whole(builder_.createReplaceableCompositeType(
          llvm::dwarf::DW_TAG_structure_type, type.name, nullptr, nullptr, 0, 0, bits, 0,
          llvm::DINode::FlagZero));
      return pending_.emplace_back(id, llvm::MDNode::replaceWithDistinct(std::move(whole))).second;
    }
    case Kind::Enumeration: {
      SmallVector<llvm::Metadata*> cases;
      for (const auto& [name, value] : type.cases)
        cases.push_back(builder_.createEnumerator(name, value, /*IsUnsigned=*/true));
      return builder_.createEnumerationType(nullptr, "", nullptr, 0, bits, 0,
                                            builder_.getOrCreateArray(cases), of(type.element));
    }
  }
  llvm_unreachable("every kind of type is handled");
}

llvm::DIType* DebugTypes::translate(const lower::DebugMember& member,
                                    llvm::DICompositeType* whole) {
  llvm::DIType* type = of(member.type);
  uint64_t offset = member.offset * 8;
  if (member.bits > 0)
    return builder_.createBitFieldMemberType(whole, member.name, nullptr, 0, member.bits, offset,
                                             offset, llvm::DINode::FlagZero, type);
  return builder_.createMemberType(whole, member.name, nullptr, 0, type->getSizeInBits(), 0, offset,
                                   llvm::DINode::FlagZero, type);
}

void DebugTypes::finish() {
  while (!pending_.empty()) {
    auto [id, whole] = pending_.back();
    pending_.pop_back();
    SmallVector<llvm::Metadata*> members;
    for (const lower::DebugMember& member : program_.debugTypes[id].members)
      members.push_back(translate(member, whole));
    whole->replaceElements(builder_.getOrCreateArray(members));
  }
}

} // namespace glen::backend
