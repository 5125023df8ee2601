#include "backend/alias_tags.h"

namespace glen::backend {
namespace {

/// The second operand of a tag is its class, and that of a class is its parent.
const llvm::MDNode* above(const llvm::MDNode* node) {
  return node->getNumOperands() > 1 ? llvm::cast<llvm::MDNode>(node->getOperand(1)) : nullptr;
}

/// LLVM keeps one node for equal contents, so this finds the node that `AliasTags` has made.
llvm::MDNode* topNode(llvm::MDBuilder builder, StringRef name) {
  return builder.createTBAAScalarTypeNode(name, builder.createTBAARoot("glen"));
}

} // namespace

/// Two classes that have one name and one parent get one node, which only makes their accesses
/// meet.
llvm::MDNode* AliasTags::nodeOf(lower::AliasClassId id) {
  const lower::AliasClass& each = program_.aliasClasses[id];
  return each.parent ? builder_.createTBAAScalarTypeNode(each.name, nodeOf(each.parent))
                     : topNode(builder_, each.name);
}

llvm::MDNode* AliasTags::of(lower::AliasClassId id) {
  if (!id) return nullptr;
  llvm::MDNode*& tag = tags_[id];
  if (!tag) tag = builder_.createTBAAStructTagNode(nodeOf(id), nodeOf(id), 0);
  return tag;
}

llvm::MDNode* AliasTags::of(ArrayRef<lower::AliasClassId> ids) {
  auto tags =
      llvm::map_to_vector(ids, [&](lower::AliasClassId id) -> llvm::Metadata* { return of(id); });
  return llvm::MDNode::get(context_, tags);
}

bool isTypedTag(const llvm::MDNode* tag) {
  return tag && above(tag) != topNode(tag->getContext(), lower::ValueClassName);
}

bool isHeaderTag(const llvm::MDNode* tag) {
  return tag && above(above(tag)) == topNode(tag->getContext(), lower::HeaderClassName);
}

bool tagsCanMeet(const llvm::MDNode* tag, const llvm::MDNode* other) {
  auto isWithin = [](const llvm::MDNode* inner, const llvm::MDNode* outer) {
    while (inner && inner != outer) inner = above(inner);
    return inner != nullptr;
  };
  return isWithin(above(tag), above(other)) || isWithin(above(other), above(tag));
}

} // namespace glen::backend
