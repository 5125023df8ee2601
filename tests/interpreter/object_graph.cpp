#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {
namespace {

using Kind = Shape::Kind;

/// A breadth-first search whose queue is the end of the set that it fills.
class Search {
public:
  Search(Machine& machine, Edges edges, AllocationSet& found)
      : machine_(machine), edges_(edges), found_(found), next_(found.size()) {}

  void add(AllocationId id) {
    const Allocation& allocation = machine_.memory[id];
    bool isImmutable = allocation.kind == Allocation::Kind::Shared ||
                       allocation.kind == Allocation::Kind::Constant;
    if (allocation.isLive && !isImmutable) found_.insert(id);
  }

  /// Parts that hold no value are passed over.
  void scan(const Shape& shape, ArrayRef<Scalar> value, bool staysInRegion = false) {
    if (!shape.holdsPointer) return;
    switch (shape.kind) {
      case Kind::Owner: return follow(value.front(), Edges::Owners);
      case Kind::Reference:
      case Kind::View:
        return follow(value.front(), staysInRegion ? Edges::WithinRegion : Edges::All);
      case Kind::Repeated: return scanElements(*shape.element, shape.count, value);
      case Kind::Enum:
        if (!value.front().hasValue()) return;
        [[fallthrough]];
      case Kind::Record:
        for (const Shape::Field& field : shape.fieldsOf(value))
          scan(*field.shape, field.in(value), field.staysInRegion);
        return;
      case Kind::Number:
      case Kind::Shared:
      case Kind::RawPointer: return;
    }
  }

  void finish() {
    for (; next_ < found_.size(); ++next_) {
      const Allocation& allocation = machine_.memory[found_[next_]];
      machine_.budget.spendSteps(1);
      scanElements(*allocation.element, allocation.length, allocation.scalars);
    }
  }

private:
  void scanElements(const Shape& element, size_t count, ArrayRef<Scalar> elements) {
    if (!element.holdsPointer) return;
    machine_.budget.spendOnScalars(elements.size());
    for (size_t index : llvm::seq(count)) scan(element, element.at(elements, index));
  }

  void follow(const Scalar& pointer, Edges kind) {
    if (kind <= edges_ && pointer.hasValue() && !pointer.pointer().isRaw)
      add(pointer.pointer().allocation);
  }

  Machine& machine_;
  Edges edges_;
  AllocationSet& found_;
  size_t next_;
};

} // namespace

void addReachable(Machine& machine, TypedValue root, Edges edges, AllocationSet& found) {
  Search search(machine, edges, found);
  search.scan(*root.shape, root.scalars);
  search.finish();
}

void addReachable(Machine& machine, AllocationId root, Edges edges, AllocationSet& found) {
  Search search(machine, edges, found);
  search.add(root);
  search.finish();
}

} // namespace glen::interpreter
