// Infers regions by unification: each region is a variable in a union-find, which remembers its
// name, if it has one, and the first write to it.
//
// Three kinds of constraint arise. `unify(a, b)` comes from a value that moves between holders.
// `demandWrite(a)` comes from a store, a drop, an allocation or a call. `addFlow(a, b)` comes from
// a read-only use, and is solved last: `b` is the one region that flows into it, or else `any'`.
//
//   pure func pick(ship &Ship) List<&Ship> {   // ship: arguments' (imm). The default is x' (rw).
//     found = List<&Ship>();                   // The list is in v1, and its elements point to v2.
//     found.add(ship);                         // demandWrite(v1), unify(v2, arguments')
//     return found;                            // unify(v1, x'), unify(v2, arguments')
//   }
//
// That solves to v1 = x' and v2 = arguments'. With `set found[0].hp = 0`, demandWrite(v2) would
// meet a class whose name is not writable: `region.frozen`. With `found.add(&Ship(1))`, the new
// ship's region would be written first and then unified with v2: `region.mixed`. Each error is
// reported at whichever of its two constraints stands later in the source.
#pragma once

#include "ir/declarations.h"
#include "support/diagnostics.h"

namespace glen::regions {

using Region = Id<struct RegionTag>;
using Regions = SmallVector<Region, 3>;

/// A region that inference cannot choose: a parameter of the function, `any'`, an opened isolate,
/// or what a pure bound is given. `Own` is no region itself: it stands for that of the isolate
/// around it.
struct NamedRegion {
  enum class Role : uint8_t { Declared, Default, Fresh, Any, Opened, Given, Own };

  bool isDefault() const { return role == Role::Default || role == Role::Fresh; }

  Symbol name;
  ir::Permission permission = ir::Permission::ReadOnly;
  Role role = Role::Declared;
  /// Says, in the user's terms, what lies in it. `{0}` stands for `subject`.
  const char* description = "";
  Symbol subject;
  Location location;
};

/// Why a region must be writable.
struct Write {
  enum class Kind : uint8_t {
    Create,
    Store,
    Move,
    Drop,
    /// A function value lies in the region of what it captures, and is dropped there.
    Capture,
    Call,
    LibraryCall,
    InferredCall,
    Nested,
  };

  Kind kind = Kind::Create;
  Location location;
  /// The function that is called, or the local that is written, if there is one.
  Symbol name;
  /// Where a lambda or a bound's function does the writing.
  Location inner;
  /// For an `InferredCall`, what the callee does.
  const Write* cause = nullptr;
  /// For a `Call`, why only the callee's signature counts, if it looks as if its body could.
  const char* reason = nullptr;
};

/// Pure blocks are levels. A region belongs to the outermost level at which anything is in it, and
/// is frozen at deeper ones. When a block closes, its regions merge into the level around it.
class Solver {
public:
  explicit Solver(Diagnostics& diagnostics);

  /// A variable that belongs to `level`, or else to the current one.
  Region fresh(std::optional<uint16_t> level = {});
  Region addNamed(NamedRegion named);
  static Region any() { return Region(0); }
  static Region own() { return Region(1); }
  /// A variable for a slot inside an isolate. It can still become `own()`, which no other can.
  Region undecided();
  bool isUndecided(Region region) { return nodes_[find(region)].isUndecided; }
  /// Makes a slot inside an isolate point into that isolate, and says whether it can.
  bool keepInside(Region slot);

  Region find(Region region);
  /// Null while the region is unknown.
  const NamedRegion* nameOf(Region region);
  uint16_t levelOf(Region region) { return nodes_[find(region)].level; }
  const std::optional<Write>& writeOf(Region region) { return nodes_[find(region)].write; }
  /// Marks a variable that stands for whatever region a caller will give.
  void markInterface(Region region, Location location);
  bool isInterface(Region region) { return nodes_[find(region)].isInterface; }

  void unify(Region a, Region b, Location location);
  /// Demands that the region be writable at `level`, or else at the current one.
  void demandWrite(Region region, Write write, std::optional<uint16_t> level = {});
  /// `to` is the one region of all that flows into it, or `any'` if there are several.
  void addFlow(Region from, Region to, Location location);

  uint16_t level() const { return blocks_.size() - 1; }
  void openBlock(Location location, std::string description, StringRef help = "");
  /// Decides the flows that were added in the current block.
  void solveFlows();
  void closeBlock();

  /// Whether nothing writes the region at the current level.
  bool isFrozen(Region region);
  bool mayOverlap(Region a, Region b);
  /// Unknown regions outside all pure blocks are in this one.
  void setDefault(Region region) { default_ = region; }

  /// From now on, `whereJoined` knows of each unification.
  void keepHistory() { keepsHistory_ = true; }
  /// Where two regions that are now one became so. Absent if they always were.
  Location whereJoined(Region a, Region b) const;

  /// Adds a note that says what lies in the region.
  void explain(Diagnostic& error, Region region);

private:
  struct Node {
    Region parent;
    /// An index into `named_`, or -1.
    int32_t named = -1;
    uint16_t level = 0;
    /// The deepest level at which it is written.
    uint16_t writeLevel = 0;
    bool isInterface = false;
    bool isUndecided = false;
    std::optional<Write> write;
  };

  struct Flow {
    Region from;
    Region to;
    Location location;
  };

  struct Merge {
    Region kept;
    Region merged;
    Location location;
  };

  struct Block {
    Location location;
    std::string description;
    /// What to do in place of a write, if the block has a way of its own.
    StringRef help;
    size_t firstRegion = 0;
    std::vector<Flow> flows;
  };

  static void noteWrite(Node& node, const Write& write);
  bool isWritable(const Node& node, uint16_t level) const;
  void reportWrite(const Write& write, Region frozen);
  bool canBeOne(const Node& named, const Node& other) const;
  void reportMix(Region a, Region b, Location location);
  Region anchorOf(Region region, DenseMap<uint16_t, Region>& defaults);
  void unifyWithDecided(ArrayRef<Flow> flows, DenseMap<uint16_t, Region>& defaults);
  Region resolved(Region region);

  Diagnostics& diagnostics_;
  IdVector<Region, Node> nodes_;
  std::deque<NamedRegion> named_;
  std::vector<Block> blocks_;
  Region default_;
  bool keepsHistory_ = false;
  std::vector<Merge> history_;
  /// A second error at one place would only echo the first.
  DenseSet<Location> reported_;
};

} // namespace glen::regions
