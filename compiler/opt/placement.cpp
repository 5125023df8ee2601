// Chooses where the objects of each type are kept. An object is a value unless something could
// tell, or the cost model prefers a cell.
#include "opt/columns/columns.h"
#include "opt/identity/identity.h"
#include "opt/passes.h"

namespace glen::opt {
namespace {

using ir::Builtin;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;
using mono::Obstacle;
using mono::Placement;

// The cost model, in bytes. A value is copied whenever it moves, and takes its room in every frame,
// spare element and `None` that could hold one.
constexpr uint64_t LargestValue = 256;
/// For what a sort, a heap or an insertion moves many times.
constexpr uint64_t LargestShuffledValue = 128;
/// An inline type that would grow past this keeps its objects in cells.
constexpr uint64_t LargestHolder = 4096;

class PlacementChooser {
public:
  PlacementChooser(mono::Module& module, const TypeReach& reach, const Identities& identities)
      : module_(module), types_(module.types), reach_(reach), identities_(identities) {}

  void run() {
    for (auto [type, location] : identities_)
      keepChecked(types_.unborrowed(type), Obstacle::OutlastingReference, location);
    // A parallel loop finds the array that it is to mark by a view's guard.
    for (TypeId array : module_.lentArrays) keepChecked(array, Obstacle::OutlastingReference, {});
    for (auto [element, owner] : module_.tiedViews) keepChecked(owner, Obstacle::RawPointer, {});
    for (const mono::Instance& function : module_.functions) findObstacles(function);
    for (TypeId type : structs())
      if (!reach_.relativesOf(type).empty()) keepInCell(type, Obstacle::Interface, {});
    breakCycles();
    for (TypeId type : module_.isHeld.ids())
      if (module_.isHeld[type]) estimateSize(type);

    for (TypeId type : structs()) {
      choices_.try_emplace(type, Placement::Value);
      for (TypeId interface : reach_.relativesOf(type))
        choices_.try_emplace(interface, Placement::PlainCell, Obstacle::Interface);
    }
    for (TypeId type : module_.isHeld.ids())
      if (module_.isHeld[type] && types_.is(type, TypeKind::Array))
        choices_.try_emplace(type, Placement::PlainCell);
    for (auto [type, choice] : choices_) module_.placements.choose(type, choice);
  }

private:
  SmallVector<TypeId> structs() const {
    return llvm::filter_to_vector(llvm::make_first_range(module_.constructed),
                                  [&](TypeId type) { return types_.isObject(type); });
  }

  bool mayBeValue(TypeId type) const {
    return types_.isObject(type) && module_.constructed.contains(type) && !choices_.contains(type);
  }

  void keepInCell(TypeId type, Obstacle obstacle, Location location) {
    if (mayBeValue(type)) choices_[type] = {Placement::PlainCell, obstacle, location};
  }

  /// A struct and its interfaces share their references' bits.
  void keepChecked(TypeId first, Obstacle obstacle, Location location) {
    for (SmallVector<TypeId> waiting{first}; !waiting.empty();) {
      TypeId type = waiting.pop_back_val();
      mono::PlacementChoice& choice = choices_[type];
      if (choice.placement == Placement::CheckedCell && choice.obstacle != Obstacle::None) continue;
      choice = {Placement::CheckedCell, obstacle, location};
      llvm::append_range(waiting, reach_.relativesOf(type));
    }
  }

  /// The objects that a type is, or has in place.
  llvm::SmallSetVector<TypeId, 4> objectsIn(TypeId type) {
    if (types_.isCopyable(type)) return {};
    if (auto known = objects_.find(type); known != objects_.end()) return known->second;
    llvm::SmallSetVector<TypeId, 4> objects;
    if (types_.isObject(type))
      objects.insert(type);
    else
      for (TypeId part : types_.parts(type)) objects.insert_range(objectsIn(part));
    return objects_[type] = objects;
  }

  void keepContentsInCells(TypeId holder, Obstacle obstacle, Location location) {
    for (TypeId object : objectsIn(holder)) keepInCell(object, obstacle, location);
  }

  void findObstacles(const mono::Instance& function) {
    // A generation tells an object from one that had its cell before.
    if (function.builtin == Builtin::IdentityOf)
      keepChecked(types_[function.typeArguments.front()].element(), Obstacle::Compared,
                  function.usersCall);
    // A send follows the references in an isolate, even those that the program would never use.
    if (function.builtin == Builtin::Sever) {
      const Reach& sent = reach_.of(function.typeArguments.front());
      for (unsigned index : sent.pointees | sent.storedPointees)
        keepChecked(types_.unborrowed(TypeId(index)), Obstacle::OutlastingReference,
                    function.usersCall);
    }
    if (function.builtin == Builtin::Swap || function.builtin == Builtin::MoveMemory)
      shuffled_.insert_range(objectsIn(function.typeArguments.front()));
    if (!function.body) return;
    for (const ir::Block& block : function.body->blocks)
      for (const ir::Instruction& instruction : block.instructions)
        findObstacles(instruction, function);
  }

  void findObstacles(const ir::Instruction& instruction, const mono::Instance& function) {
    auto typeOf = [&](ir::LocalId id) { return function.body->locals[id].type; };
    Location location = function.usesCallerSite ? function.usersCall : instruction.location;
    if (instruction.op == Op::Compute && types_.pointsToObject(typeOf(instruction.operand())))
      keepInCell(types_.unborrowed(typeOf(instruction.operand())), Obstacle::Compared, location);
    if (instruction.op == Op::Retype && types_.is(typeOf(instruction.result), TypeKind::Weak))
      keepChecked(types_[typeOf(instruction.result)].element(), Obstacle::WeakReference, location);
    if (instruction.op != Op::Call || module_.program.isLibrary(function)) return;

    // The library's unsafe code works with any layout, and keeps no address. The user's may not.
    const mono::Instance& callee = module_.functions[instruction.detail.callee().function];
    if (callee.builtin == Builtin::SizeOf || callee.builtin == Builtin::AlignOf)
      keepContentsInCells(callee.typeArguments.front(), Obstacle::Measured, location);
    if (callee.kind == ir::FunctionKind::Extern || callee.isUnsafe)
      for (ir::LocalId operand : instruction.operands) expose(typeOf(operand), location);
    if (types_.is(typeOf(instruction.result), TypeKind::Pointer))
      expose(typeOf(instruction.result), location);
  }

  /// Keeps in place all that code which the analysis cannot follow may reach through `type`.
  void expose(TypeId type, Location location) {
    if (!exposed_.insert(type).second) return;
    ObjectTypes reached = reach_.of(type).pointees | reach_.of(type).storedPointees;
    if (types_.isView(type) || types_.is(type, TypeKind::Pointer))
      reached |= reach_.of(types_[type].element()).owned;
    for (unsigned index : ObjectTypes(reached)) reached |= reach_.of(TypeId(index)).owned;
    for (unsigned index : reached)
      if (types_.isObject(TypeId(index)))
        keepChecked(TypeId(index), Obstacle::RawPointer, location);
  }

  /// Every struct that would lie in itself gets a cell.
  void breakCycles() {
    using NodeId = Id<struct StructTag>;
    auto candidates =
        llvm::filter_to_vector(structs(), [&](TypeId type) { return mayBeValue(type); });
    Graph<NodeId> contains;
    DenseMap<TypeId, NodeId> nodes;
    for (TypeId type : candidates) nodes[type] = contains.addNode();
    for (TypeId type : candidates)
      for (TypeId field : types_.fields(type))
        for (TypeId inner : objectsIn(field))
          if (NodeId node = nodes.lookup(inner)) contains.addEdge(nodes[type], node);
    contains.forEachComponent([&](ArrayRef<NodeId> members, bool isCycle) {
      for (NodeId node : members) {
        TypeId type = candidates[node.index];
        // Inner structs come first, which keeps the recursion of this shallow.
        isCycle ? keepInCell(type, Obstacle::Recursive, {}) : sizedFirst_.push_back(type);
      }
    });
    for (TypeId type : module_.isHeld.ids())
      if (module_.isHeld[type] && types_.is(type, TypeKind::FixedArray))
        keepContentsInCells(type, Obstacle::InFixedArray, {});
    for (TypeId type : sizedFirst_) estimateSize(type);
  }

  /// About the bytes that a value takes in place. Gives a cell to each object that is too large.
  uint64_t estimateSize(TypeId id) {
    constexpr uint64_t Word = 8;
    const ir::Type& type = types_[id];
    if (type.isNumberOrBool()) return type.isNumber() ? type.bits() / 8 : 1;
    if (id == ir::StrType || types_.isView(id)) return 2 * Word;
    if (type.kind == TypeKind::Pointer || (types_.isHandle(id) && !mayBeValue(id))) return Word;
    if (auto known = sizes_.find(id); known != sizes_.end()) return known->second;
    uint64_t size = estimateContents(id);
    if (mayBeValue(id) && size > (shuffled_.contains(id) ? LargestShuffledValue : LargestValue)) {
      keepInCell(id, Obstacle::Large, {});
      return Word;
    }
    if (size > LargestHolder) keepContentsInCells(id, Obstacle::Large, {});
    return sizes_[id] = std::min(size, LargestHolder + 1);
  }

  uint64_t estimateContents(TypeId id) {
    auto sumOf = [&](ArrayRef<TypeId> parts) {
      uint64_t size = 0;
      for (TypeId part : parts) size += estimateSize(part);
      return size;
    };
    if (types_.is(id, TypeKind::FixedArray) || types_.is(id, TypeKind::Simd))
      return estimateSize(types_[id].element()) * types_[types_[id].arguments[1]].payload;
    if (!types_.is(id, ir::NominalKind::Enum)) return sumOf(types_.parts(id));
    uint64_t largest = 0;
    for (uint32_t variant : llvm::seq<uint32_t>(types_.nominalOf(id)->variants.size()))
      largest = std::max(largest, sumOf(types_.fields(id, variant)));
    return largest + 1;
  }

  mono::Module& module_;
  ir::Types& types_;
  const TypeReach& reach_;
  const Identities& identities_;
  DenseMap<TypeId, mono::PlacementChoice> choices_;
  DenseMap<TypeId, llvm::SmallSetVector<TypeId, 4>> objects_;
  DenseMap<TypeId, uint64_t> sizes_;
  DenseSet<TypeId> shuffled_;
  DenseSet<TypeId> exposed_;
  std::vector<TypeId> sizedFirst_;
};

bool isNeverStale(const mono::Module& module, const TypeReach& reach, TypeId pointer) {
  if (!module.types.isReference(pointer) && reach.mayShowSharedValue(pointer)) return false;
  for (unsigned index : reach.of(pointer).pointees)
    if (module.placements.isChecked(module.types.unborrowed(TypeId(index)))) return false;
  return true;
}

void removeChecks(mono::Module& module, const TypeReach& reach) {
  for (mono::Instance& function : module.functions) {
    if (!function.body) continue;
    auto isNeedless = [&](const ir::Instruction& instruction) {
      return instruction.op == Op::CheckLive &&
             isNeverStale(module, reach, function.body->locals[instruction.operand()].type);
    };
    for (ir::Block& block : function.body->blocks) llvm::erase_if(block.instructions, isNeedless);
  }
}

} // namespace

void placeObjects(mono::Module& module, const mono::CallGraph& graph, bool mayUseColumns) {
  TypeReach reach(module);
  Identities identities = findIdentities(module, graph, reach);
  PlacementChooser(module, reach, identities).run();
  removeChecks(module, reach);
  if (mayUseColumns) chooseColumns(module, graph, reach);
}

} // namespace glen::opt
