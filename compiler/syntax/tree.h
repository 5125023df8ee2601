// The syntax of types, patterns, expressions and statements, as one flat tree for each file.
#pragma once

#include "support/source.h"
#include "support/symbol.h"

namespace glen::syntax {

enum class NodeKind : uint8_t {
#define GLEN_NODE(Kind) Kind,
#include "syntax/node_kinds.def"
};

/// What each flag means depends on the node's kind.
enum class NodeFlag : uint8_t {
  None = 0,
  ReadOnly = 1,
  Shared = 1,
  ByRef = 1,
  Negative = 1,
  Valued = 1,
  Parallel = 1,
  Pure = 1,
  Inclusive = 1,
  Scoped = 2,
  Extern = 2,
};

/// The kind of unsuffixed literal that gives an expression its type, if only such literals do.
enum class Untyped : uint8_t { No, Integer, Float };

using NodeId = Id<struct NodeTag>;
class Node;

class Tree {
public:
  Node add(NodeKind kind, Location location, Symbol symbol, ArrayRef<Node> children,
           NodeFlag flag = NodeFlag::None);

  /// Records what stands before the dot in a `NamedType` or a `Binding`, such as `table.Row`.
  void qualify(Node node, Node qualifier);

  /// Makes room for about as many nodes as `tokenCount` tokens give.
  void reserveFor(size_t tokenCount) {
    entries_.reserve(tokenCount);
    children_.reserve(tokenCount);
  }

  /// Where the nodes of one kind are, in whatever declaration or type they stand.
  std::vector<Location> locationsOf(NodeKind kind) const;

private:
  friend class Node;

  struct Entry {
    NodeKind kind;
    NodeFlag flag : 4;
    Untyped untyped : 4;
    uint16_t height;
    Location location;
    Symbol symbol;
    uint32_t firstChild;
    uint32_t childCount;
  };
  static_assert(sizeof(Entry) == 20);

  IdVector<NodeId, Entry> entries_;
  std::vector<NodeId> children_;
  DenseMap<NodeId, NodeId> qualifiers_;
};

/// A handle to a node of a tree, or to nothing.
class Node {
public:
  Node() = default;

  explicit operator bool() const { return static_cast<bool>(id_); }
  bool operator==(const Node&) const = default;
  bool is(NodeKind wanted) const { return id_ && kind() == wanted; }
  bool has(NodeFlag flag) const { return entry().flag == flag; }

  NodeKind kind() const { return entry().kind; }
  Location location() const { return entry().location; }
  Symbol symbol() const { return entry().symbol; }
  Untyped untyped() const { return entry().untyped; }
  unsigned height() const { return entry().height; }

  /// A `Name` or a `Member`, as it would be in an expression. Most nodes have none.
  Node qualifier() const { return {tree_, tree_->qualifiers_.lookup(id_)}; }

  size_t size() const { return entry().childCount; }
  Node operator[](size_t index) const {
    assert(index < size());
    return {tree_, tree_->children_[entry().firstChild + index]};
  }
  Node last() const { return (*this)[size() - 1]; }

  /// The children after the first `skipped`.
  auto children(size_t skipped = 0) const {
    return llvm::map_range(llvm::seq(skipped, size()),
                           [self = *this](size_t index) { return self[index]; });
  }

private:
  friend class Tree;
  Node(const Tree* tree, NodeId id) : tree_(tree), id_(id) {}
  const Tree::Entry& entry() const { return tree_->entries_[id_]; }

  const Tree* tree_ = nullptr;
  NodeId id_;
};

/// Calls `visit` on `root` and on every node below it.
void forEachNode(Node root, llvm::function_ref<void(Node)> visit);

} // namespace glen::syntax
