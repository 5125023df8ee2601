// Where a type has regions.
//
// A value has one *home*, in which lies all that it owns, and a *slot* for each region that it
// points into. The slots of `&T`, `ref T` or a span are its target's region, and then the slots of
// `T`. A struct has those of its region parameters and then of its type arguments; an inline struct
// whose fields point somewhere unannotated has one more, in front. A type parameter has none.
// An isolate has the slots of its contents: each is a region outside it, or else `Solver::own()`.
#pragma once

#include "ir/program.h"
#include "regions/solver.h"

namespace glen::regions {

struct Shape {
  bool operator==(const Shape&) const = default;

  Region home;
  Regions slots;
};

enum class SlotKind : uint8_t {
  Invariant,
  /// That of a read-only view of immutable elements, which converts to `any'`.
  Widening,
  /// It is inside an isolate.
  Isolated,
  /// That of such a view in an interface's type arguments. It holds nothing, and is `any'`, since
  /// that is where an override takes and gives the view.
  AlwaysAny,
};

/// What the names in an annotated type stand for.
struct Frame {
  llvm::function_ref<Region(Symbol)> named;
  /// The region of what is not annotated.
  Region ambient;
  /// The region of an unannotated read-only view of immutable elements.
  Region views;
  ir::Substitution substitution;
  /// The slots of each type argument.
  ArrayRef<Regions> arguments;
  /// Whether `views` is also for a view whose elements are immutable only once they are
  /// substituted. Generic code takes that to be in `ambient`.
  bool movesGenericViews = true;
};

/// A read-only view whose elements are immutable for some type arguments.
struct GenericView {
  size_t slot;
  ir::TypeId element;
};

class Shapes {
public:
  explicit Shapes(ir::Program& program);

  ArrayRef<SlotKind> slotsOf(ir::TypeId type);
  /// Whether the first slot is that of the type's own target.
  bool isPointer(ir::TypeId type) const;
  /// Whether this is a type parameter whose values may hold pointers, which no slot shows.
  bool isOpaque(ir::TypeId type) const;
  bool hasOpaque(ir::TypeId type) const {
    return types_.mentions(type, [&](ir::TypeId part) { return isOpaque(part); });
  }
  bool isReadOnlyView(ir::TypeId type) const {
    return types_.is(type, ir::TypeKind::ReadOnlySpan) ||
           types_.is(type, ir::TypeKind::ReadOnlyRef);
  }
  /// Whether it is a read-only view of immutable elements.
  bool isWidening(ir::TypeId id);
  /// Whether a value has a view in place whose region is a parameter of its struct.
  bool hasViewWithRegion(ir::TypeId type);
  /// Those that a value has in place, or behind a `ref`.
  SmallVector<GenericView, 1> genericViewsIn(ir::TypeId type);
  /// Whether a value has something in its home.
  bool ownsData(ir::TypeId type) {
    return !types_.isCopyable(type) && !types_.is(type, ir::TypeKind::Isolate);
  }

  /// Whether to drop a value may run code, with or without a home.
  bool ownsAnything(ir::TypeId type) { return !types_.isCopyable(type); }

  /// The slots that an annotated type has in `frame`.
  Regions instantiate(const ir::AnnotatedType& type, const Frame& frame);
  /// The slots of a generic type once its parameters are replaced as in `frame`, given those that
  /// it has by itself. `viewOf` may replace that of a view whose elements turn out to be immutable.
  Regions expand(ir::TypeId type, ArrayRef<Region> slots, const Frame& frame,
                 llvm::function_ref<Region(Region)> viewOf);
  /// The region that an annotation gives to the owners in a type, if it gives one.
  Symbol homeOf(const ir::AnnotatedType& type);
  /// The slots of each type argument of a nominal type, or of each part of a tuple or lambda.
  SmallVector<Regions, 2> split(ir::TypeId type, ArrayRef<Region> slots);
  /// The slots of a part of a value that lies in `home`.
  Regions project(ir::TypeId type, Region home, ArrayRef<Region> slots,
                  const ir::Projection& projection, Region any);
  /// Adds the slots that dropping a value may write to.
  void addDropWrites(ir::TypeId type, ArrayRef<Region> slots, Regions& written);

  /// The type with its regions spelled out.
  std::string describe(ir::TypeId id, const Shape& shape,
                       llvm::function_ref<std::string(Region)> nameOf);

private:
  /// Which slots of a declared type its drop may write: none, those that come before its type
  /// arguments', or all.
  enum class DropWrites : uint8_t { Nothing, OwnSlots, AllSlots };

  void findLooseTypes();
  bool pointsLoosely(ir::TypeId id, const ir::RegionAnnotation& regions);
  size_t ownSlotCount(ir::TypeId type) const;
  SmallVector<ir::TypeId, 8> partsWithSlots(ir::TypeId type);
  void addSlotsOfArgument(ir::TypeId type, SmallVector<SlotKind>& kinds);
  void instantiate(ir::TypeId id, const ir::RegionAnnotation& regions, Region ambient,
                   const Frame& frame, bool isInInterface, Regions& out);
  bool vanishes(ir::TypeId id, const Frame& frame);
  DropWrites writesOfDeclaredDrop(ir::NominalId id) const;
  void findDropWrites();
  void forEachOwned(ir::TypeId type, llvm::function_ref<void(ir::NominalId)> visit);

  ir::Program& program_;
  ir::Types& types_;
  /// The inline types with a slot for their unannotated references.
  DenseSet<ir::NominalId> loose_;
  IdVector<ir::TypeId, std::optional<ArrayRef<SlotKind>>> slots_;
  IdVector<ir::NominalId, DropWrites> dropWrites_;
  Arena arena_;
};

} // namespace glen::regions
