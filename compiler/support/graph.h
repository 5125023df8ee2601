// A directed graph over typed ids, which LLVM's graph algorithms can walk.
#pragma once

#include "support/common.h"
#include "support/id.h"

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

namespace glen {

template <typename NodeId>
class Graph;

template <typename NodeId>
struct GraphNode {
  NodeId id;
  /// One for each edge, so a node may be here several times.
  SmallVector<const GraphNode*, 2> successors;
  SmallVector<NodeId, 2> predecessors;
};

} // namespace glen

template <typename NodeId>
struct llvm::GraphTraits<const glen::GraphNode<NodeId>*> {
  using NodeRef = const glen::GraphNode<NodeId>*;
  using ChildIteratorType = const NodeRef*;

  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace glen {

template <typename NodeId>
class Graph {
public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  NodeId addNode() {
    NodeId id = nodes_.add({NodeId(nodes_.size())});
    root_.successors.push_back(&nodes_[id]);
    return id;
  }

  void addEdge(NodeId from, NodeId to) {
    nodes_[from].successors.push_back(&nodes_[to]);
    nodes_[to].predecessors.push_back(from);
  }

  size_t size() const { return nodes_.size(); }
  auto ids() const { return nodes_.ids(); }
  auto successorsOf(NodeId id) const {
    return llvm::map_range(nodes_[id].successors, [](const Node* node) { return node->id; });
  }
  ArrayRef<NodeId> predecessorsOf(NodeId id) const { return nodes_[id].predecessors; }

  /// Visits the strongly connected components, each after all those that it leads to. `isCycle`
  /// says whether its members can reach themselves.
  void
  forEachComponent(llvm::function_ref<void(ArrayRef<NodeId> members, bool isCycle)> visit) const {
    SmallVector<NodeId> members;
    for (auto component = llvm::scc_begin(&root_); !component.isAtEnd(); ++component) {
      members.clear();
      for (const Node* node : *component)
        if (node != &root_) members.push_back(node->id);
      if (!members.empty()) visit(members, component.hasCycle());
    }
  }

private:
  using Node = GraphNode<NodeId>;

  StableVector<NodeId, Node> nodes_;
  /// Leads to every node, since LLVM's walks start from one.
  Node root_;
};

} // namespace glen
