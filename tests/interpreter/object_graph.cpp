#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {
namespace {

using Kind = Shape::Kind;
using Enclosure = Link::Enclosure;

/// Each `link` that is passed down says what is known so far of the links below.
class LinkFinder {
public:
  LinkFinder(Machine& machine, llvm::function_ref<void(const Link&)> visit)
      : machine_(machine), visit_(visit) {}

  void scanElements(TypedValue elements, Link link) {
    if (!elements.shape->holdsPointer) return;
    machine_.budget.spendOnScalars(elements.scalars.size());
    for (size_t index : llvm::seq(elements.count))
      scan(*elements.shape, elements.shape->at(elements.scalars, index), link);
  }

private:
  void scan(const Shape& shape, ArrayRef<Scalar> value, Link link) {
    if (!shape.holdsPointer) return;
    switch (shape.kind) {
      case Kind::Owner:
      case Kind::Reference:
      case Kind::Shared:
      case Kind::View: link.kind = shape.kind; return follow(value.front(), link);
      case Kind::Repeated: return scanElements({shape.element, value, shape.count}, link);
      case Kind::Enum:
        if (!value.front().hasValue()) return;
        [[fallthrough]];
      case Kind::Record:
        return shape.isIsolate ? scanIsolate(shape, value, link) : scanFields(shape, value, link);
      case Kind::Number:
      case Kind::RawPointer: return;
    }
  }

  void scanFields(const Shape& shape, ArrayRef<Scalar> value, Link link) {
    for (const Shape::Field& field : shape.fieldsOf(value)) {
      Link inner = link;
      inner.staysInRegion = field.staysInRegion;
      inner.isConfined |= field.namesNoRegion;
      scan(*field.shape, field.in(value), inner);
    }
  }

  void scanIsolate(const Shape& shape, ArrayRef<Scalar> value, Link link) {
    if (shape.isCopyable || !value.front().hasValue()) return;
    link.enclosure = std::max(link.enclosure, Enclosure::ClosedIsolate);
    follow(value.front(), link);
    const Allocation& state = machine_.memory[value.front().pointer().allocation];
    if (!state.isLive || state.scalars.front().bits() != 0) link.enclosure = Enclosure::OpenIsolate;
    const Shape::Field& contents = shape.variants.front().back();
    scan(*contents.shape, contents.in(value), link);
  }

  void follow(const Scalar& pointer, Link link) {
    if (!pointer.hasValue() || pointer.pointer().isRaw) return;
    link.target = pointer.pointer().allocation;
    const Allocation& target = machine_.memory[link.target];
    bool isViewOfCounted = link.isBorrow() && target.kind == Allocation::Kind::Shared;
    if (target.isLive && target.kind != Allocation::Kind::Constant && !isViewOfCounted)
      visit_(link);
  }

  Machine& machine_;
  llvm::function_ref<void(const Link&)> visit_;
};

bool isAmong(const Link& link, Edges edges) {
  bool isReachable = link.enclosure != Enclosure::OpenIsolate;
  switch (edges) {
    case Edges::Members: return link.isOwner() && link.enclosure == Enclosure::None;
    case Edges::Owners: return link.isOwner() && isReachable;
    case Edges::WithinRegion: return (link.isOwner() || link.staysInRegion) && isReachable;
    case Edges::Holdings: return !link.isBorrow();
  }
  llvm_unreachable("every kind of edge is handled");
}

} // namespace

void forEachLink(Machine& machine, TypedValue value, llvm::function_ref<void(const Link&)> visit) {
  machine.budget.spendSteps(1);
  LinkFinder(machine, visit).scanElements(value, {});
}

void addReachable(Machine& machine, TypedValue root, Edges edges, AllocationSet& found) {
  auto add = [&](const Link& link) {
    if (isAmong(link, edges)) found.insert(link.target);
  };
  // The search is breadth-first, and its queue is the end of the set.
  size_t next = found.size();
  forEachLink(machine, root, add);
  for (; next < found.size(); ++next)
    forEachLink(machine, contentsOf(machine.memory[found[next]]), add);
}

} // namespace glen::interpreter
