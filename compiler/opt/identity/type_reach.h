// What the values of each type can own and point to, as sets of object types.
#pragma once

#include "mono/module.h"

#include "llvm/ADT/SparseBitVector.h"

namespace glen::opt {

/// Structs, interfaces and arrays, indexed by their ids. A view goes stale when its array is
/// shortened, and a reference does not, so `TypeReach::lengthOf` stands for an array's length.
using ObjectTypes = llvm::SparseBitVector<>;

struct Reach {
  /// The objects that the value is or owns, at any depth. A struct counts as its interfaces too.
  ObjectTypes owned;
  /// The objects that the references and views in the value itself point to, or into.
  ObjectTypes pointees;
  /// The same for those that lie in memory which the value owns or leads to.
  ObjectTypes storedPointees;
  /// The references, views and raw pointers in the value itself. It counts no further than 2.
  uint8_t pointerCount = 0;
};

class TypeReach {
public:
  explicit TypeReach(mono::Module& module);

  /// It is empty for a type of which no value exists.
  const Reach& of(ir::TypeId type) const {
    auto known = nodes_.find(type);
    return known == nodes_.end() ? nothing_ : reaches_[known->second];
  }
  /// What the views of an array of this element point to besides the array, and a pop displaces.
  ir::TypeId lengthOf(ir::TypeId element) const {
    return types_.borrow(types_.make(ir::TypeKind::Array, element));
  }
  /// Whether a view of this type may show a string or a `#[]T`, whose life is not followed.
  bool mayShowSharedValue(ir::TypeId view) const {
    return hosts_.lookup(types_[view].element()).test(ir::StrType.index);
  }
  /// The interfaces of a struct, or the structs of an interface.
  ArrayRef<ir::TypeId> relativesOf(ir::TypeId type) const {
    auto known = relatives_.find(type);
    return known == relatives_.end() ? ArrayRef<ir::TypeId>() : known->second;
  }

private:
  using NodeId = Id<struct ReachTag>;

  void findHosts();
  void addHost(ir::TypeId part, ir::TypeId host);
  void addNode(ir::TypeId type);
  bool exists(ir::TypeId type) const;
  SmallVector<ir::TypeId, 8> contentsOf(ir::TypeId type);
  bool isPointer(ir::TypeId type) const;
  void describeInPlace(NodeId node);
  void closeOverMemory();

  mono::Module& module_;
  ir::Types& types_;
  DenseMap<ir::TypeId, SmallVector<ir::TypeId, 2>> relatives_;
  /// For each type, the objects in which a view of that type may show a part.
  DenseMap<ir::TypeId, ObjectTypes> hosts_;
  DenseMap<ir::TypeId, NodeId> nodes_;
  IdVector<NodeId, ir::TypeId> typeOfNode_;
  IdVector<NodeId, SmallVector<NodeId, 4>> contents_;
  IdVector<NodeId, Reach> reaches_;
  IdVector<NodeId, bool> isDescribed_;
  Reach nothing_;
};

} // namespace glen::opt
