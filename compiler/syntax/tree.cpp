#include "syntax/tree.h"

namespace glen::syntax {
namespace {

Untyped join(ArrayRef<Node> nodes) {
  Untyped joined = Untyped::No;
  for (Node node : nodes) {
    if (!node || node.untyped() == Untyped::No) return Untyped::No;
    joined = std::max(joined, node.untyped());
  }
  return joined;
}

Untyped untypedOfOperator(Symbol name, ArrayRef<Node> operands) {
  if (name == word::ShiftLeft || name == word::ShiftRight) return operands.front().untyped();
  bool keepsType = name >= word::Plus && name <= word::Complement;
  return keepsType ? join(operands) : Untyped::No;
}

Untyped untypedOf(NodeKind kind, Symbol symbol, ArrayRef<Node> children, NodeFlag flag) {
  switch (kind) {
    case NodeKind::Integer: return children.front() ? Untyped::No : Untyped::Integer;
    case NodeKind::Float: return children.front() ? Untyped::No : Untyped::Float;
    case NodeKind::Operator: return untypedOfOperator(symbol, children);
    case NodeKind::Parentheses: return join(children);
    case NodeKind::Block: return flag == NodeFlag::Valued ? join(children.back()) : Untyped::No;
    case NodeKind::If:
    case NodeKind::Match: return join(children.drop_front());
    case NodeKind::Arm: return join(children[1]);
    default: return Untyped::No;
  }
}

} // namespace

Node Tree::add(NodeKind kind, Location location, Symbol symbol, ArrayRef<Node> children,
               NodeFlag flag) {
  auto firstChild = static_cast<uint32_t>(children_.size());
  unsigned height = 0;
  for (Node child : children) {
    children_.push_back(child.id_);
    if (child) height = std::max(height, child.height() + 1);
  }
  return {this, entries_.add({.kind = kind,
                              .flag = flag,
                              .untyped = untypedOf(kind, symbol, children, flag),
                              .height = static_cast<uint16_t>(height),
                              .location = location,
                              .symbol = symbol,
                              .firstChild = firstChild,
                              .childCount = static_cast<uint32_t>(children.size())})};
}

void Tree::qualify(Node node, Node qualifier) {
  if (node && qualifier) qualifiers_[node.id_] = qualifier.id_;
}

std::vector<Location> Tree::locationsOf(NodeKind kind) const {
  std::vector<Location> locations;
  for (const Entry& entry : entries_)
    if (entry.kind == kind) locations.push_back(entry.location);
  return locations;
}

void forEachNode(Node root, llvm::function_ref<void(Node)> visit) {
  if (!root) return;
  visit(root);
  for (Node child : root.children()) forEachNode(child, visit);
}

} // namespace glen::syntax
