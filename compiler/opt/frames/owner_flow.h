// Follows an array, or a list that holds one, from the call that gives it to where it ends.
#pragma once

#include "opt/edit/body_index.h"
#include "opt/reached_functions.h"

namespace glen::opt {

struct OwnerFlow {
  /// Otherwise it is dropped on every path.
  bool isReturned = false;
  /// It is or becomes a list, whose capacity the program cannot tell.
  bool isList = false;
};

/// A *list* is an object of the library whose one field is an array.
class OwnerFlows {
public:
  OwnerFlows(mono::Module& module, const ReachedFunctions& reached);

  /// The array that a value of this type is or holds, if that kind of array can lie in a frame.
  ir::TypeId arrayOf(ir::TypeId type) const;
  /// Absent unless `owner` is only lent, and passed between variables, until it is dropped or
  /// returned.
  std::optional<OwnerFlow> follow(const BodyIndex& index, ir::LocalId owner) const;

private:
  void findUnsuitableLists(const mono::Instance& function);

  mono::Module& module_;
  ir::Types& types_;
  /// Those that can lose their array while they are lent, or whose capacity the user asks for.
  DenseSet<ir::TypeId> unsuitable_;
};

} // namespace glen::opt
