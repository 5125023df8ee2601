// Follows a list that a call has made, through its variables, references and views.
#pragma once

#include "mono/module.h"
#include "opt/edit/body_index.h"

namespace glen::opt {

struct ListUses {
  /// Whether the instruction defines or uses an alias.
  bool isNamedBy(const ir::Instruction& instruction) const;

  /// The call that makes the list.
  Position origin;
  /// The locals that own the list, or refer to it or to its array, or show all of it.
  llvm::SmallSetVector<ir::LocalId, 8> aliases;
  /// The calls that take an alias, other than those for its length.
  SmallVector<Position, 1> calls;
  SmallVector<Position, 2> lengths;
  /// The reads of a whole element.
  SmallVector<Position, 1> elements;
  SmallVector<Position> drops;
  /// Every use but the drops. Those that are in no other list only make or check an alias.
  SmallVector<Position> all;
};

/// Absent if the list that a call gives in `list` has a use of any other kind, such as to be
/// changed or stored, or if it may be used after it is dropped.
std::optional<ListUses> findUses(const mono::Module& module, const BodyIndex& index,
                                 ir::LocalId list);

/// The result of the call from which `alias` is derived, if there is one.
ir::LocalId originOf(const BodyIndex& index, ir::LocalId alias);

/// A `foreach` over a list, as sema writes one:
///
///     header:  if counter < list.len() goto first, else leave
///     first:   item = list[counter]; ...
///     latch:   counter += 1; goto header
struct ElementLoop {
  ir::BlockId header;
  ir::BlockId latch;
  Position length;
  Position element;
};

/// The loop that reads the list's elements, if that is the only place where any is read, and if
/// nothing else in it depends on their positions.
std::optional<ElementLoop> findElementLoop(const BodyIndex& index, const ListUses& uses);

} // namespace glen::opt
