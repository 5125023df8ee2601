// What code reads and writes, and whether anything could tell when it runs. A pass that changes
// the order of two things asks this first.
#pragma once

#include "opt/edit/body_index.h"
#include "opt/effects.h"
#include "opt/order/locations.h"

namespace glen::opt {

struct Footprint {
  Footprint& operator|=(const Footprint& other);

  /// Whether to run it changes nothing, unless it stops the program.
  bool onlyReads() const { return writes.none() && !doesIo; }
  /// Whether a user could see it run before another thing that stops the program.
  bool hasEvents() const { return mayStop || doesIo; }
  /// Whether `other` could change what this does.
  bool dependsOn(const Footprint& other) const {
    return (reads & other.writes).any() || (pointers & other.invalidated).any();
  }

  Locations reads;
  Locations writes;
  /// The references and views that it follows, and those that it may make stale.
  Invalidated pointers;
  Invalidated invalidated;
  /// It may trap, or never end.
  bool mayStop = false;
  /// It does I/O, or something that is not modelled.
  bool doesIo = false;
  bool allocates = false;
  /// It calls a function that the user has marked `#!NoInline`, as a benchmark does with its job.
  bool isAskedFor = false;
  /// The most instructions that it can run, which is `Unbounded` if it has a loop or recurses.
  uint32_t steps = 0;

  static constexpr uint32_t Unbounded = UINT32_MAX;
};

class Footprints {
public:
  explicit Footprints(mono::Module& module);

  /// That of a call of the function.
  const Footprint& of(ir::FunctionId function) const {
    return summaries_[mono::CallGraph::nodeOf(function)];
  }
  /// That of one instruction, which includes what it does to the locals that views can show.
  Footprint of(Position at, const BodyIndex& index);
  /// That of following the references and views in a value, and reading the elements of a span.
  Footprint ofUsing(ir::TypeId type);

private:
  Footprint ofActivity(mono::Activity activity);
  Footprint ofBuiltin(const mono::Instance& builtin);
  Footprint ofExtern(const mono::Instance& function);
  Footprint ofInstruction(Position at, const BodyIndex& index);

  mono::Module& module_;
  ir::Types& types_;
  Effects effects_;
  LocationClasses classes_;
  IdVector<mono::CallNode, Footprint> summaries_;
};

/// Whether nothing that `value` leads to, however far, can change before the function returns.
bool isDeeplyFrozen(ir::Types& types, const mono::Instance& function, const BodyIndex& index,
                    ir::LocalId value);

} // namespace glen::opt
