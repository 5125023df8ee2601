#include "regions/solver.h"

namespace glen::regions {

using Role = NamedRegion::Role;

namespace {

bool isCall(const Write& write) {
  return llvm::is_contained(
      {Write::Kind::Call, Write::Kind::LibraryCall, Write::Kind::InferredCall}, write.kind);
}

/// Adds a note for each step from a call down to the write. A long way is shown by its two ends.
void followCalls(Diagnostic& error, const Write& first) {
  constexpr size_t StepsAtEachEnd = 5;
  SmallVector<Diagnostic::Note> notes;
  const Write* last = &first;
  for (const Write* step = &first; step; step = step->cause) {
    last = step;
    std::string text = isCall(*step) && step->name ? format("`{0}` is called here", step->name)
                                                   : "the write is here";
    if (step != &first && !step->inner) notes.push_back({step->location, text});
    if (step->inner && step->inner != step->location) notes.push_back({step->inner, text});
  }
  if (notes.size() > 2 * StepsAtEachEnd)
    notes.erase(notes.begin() + StepsAtEachEnd, notes.end() - StepsAtEachEnd);
  llvm::append_range(error.notes, notes);
  if (last->reason)
    error.note({},
               format("only the signature of `{0}` counts, since {1}", last->name, last->reason));
  if (last != &first && last->kind == Write::Kind::Call)
    error.help(format(
        "if `{0}` only reads, mark it `pure`, or give it a read-only region: `{0}<r'>(x &r'T)`",
        last->name));
}

} // namespace

Solver::Solver(Diagnostics& diagnostics) : diagnostics_(diagnostics), blocks_(1) {
  addNamed({.name = word::Any, .role = Role::Any});
  addNamed({.name = word::OwnRegion,
            .permission = ir::Permission::Writable,
            .role = Role::Own,
            .description = "a reference in an isolate points into that isolate, unless its type "
                           "names a region{0}"});
}

Region Solver::undecided() {
  Region region = fresh();
  nodes_[region].isUndecided = true;
  return region;
}

bool Solver::keepInside(Region slot) {
  if (isUndecided(slot)) unify(slot, own(), {});
  return find(slot) == own();
}

void Solver::markInterface(Region region, Location location) {
  const NamedRegion* named = nameOf(region);
  if (!named)
    nodes_[find(region)].isInterface = true;
  else if (named->role == Role::Opened)
    reportMix(region, fresh(), location);
}

Location Solver::whereJoined(Region a, Region b) const {
  for (const Merge& merge : history_) {
    if (a == b) break;
    if (a == merge.merged) a = merge.kept;
    if (b == merge.merged) b = merge.kept;
    if (a == b) return merge.location;
  }
  return {};
}

/// What a caller gives is never in an isolate that this function opens.
bool Solver::canBeOne(const Node& named, const Node& other) const {
  if (named.named < 0) return true;
  Role role = named_[named.named].role;
  return other.named < 0 && (role != Role::Own || other.isUndecided) &&
         (role != Role::Opened || !other.isInterface);
}

Region Solver::fresh(std::optional<uint16_t> level) {
  return nodes_.add({.parent = Region(nodes_.size()), .level = level.value_or(this->level())});
}

Region Solver::addNamed(NamedRegion named) {
  Region region = fresh();
  nodes_[region].named = static_cast<int32_t>(named_.size());
  named_.push_back(named);
  return region;
}

Region Solver::find(Region region) {
  while (nodes_[region].parent != region) {
    Region grandparent = nodes_[nodes_[region].parent].parent;
    region = nodes_[region].parent = grandparent;
  }
  return region;
}

const NamedRegion* Solver::nameOf(Region region) {
  int32_t named = nodes_[find(region)].named;
  return named < 0 ? nullptr : &named_[named];
}

bool Solver::isWritable(const Node& node, uint16_t level) const {
  if (node.named >= 0 && named_[node.named].role == Role::Own) return true;
  return node.level >= level &&
         (node.named < 0 || named_[node.named].permission == ir::Permission::Writable);
}

/// Keeps the first write that does more than make new data.
void Solver::noteWrite(Node& node, const Write& write) {
  if (!node.write || (node.write->kind == Write::Kind::Create && write.kind != Write::Kind::Create))
    node.write = write;
}

void Solver::unify(Region a, Region b, Location location) {
  a = find(a);
  b = find(b);
  if (a == b) return;
  if (!canBeOne(nodes_[a], nodes_[b]) || !canBeOne(nodes_[b], nodes_[a]))
    return reportMix(a, b, location);
  for (auto [written, other] : {std::pair(a, b), std::pair(b, a)}) {
    const Node& node = nodes_[written];
    if (!node.write || isWritable(nodes_[other], node.writeLevel)) continue;
    // The error is at whichever of the write and the mixing comes later.
    bool isWriteLater = node.write->kind != Write::Kind::Create && node.write->location >= location;
    return isWriteLater ? reportWrite(*node.write, other) : reportMix(written, other, location);
  }
  if (b < a) std::swap(a, b);
  Node& kept = nodes_[a];
  Node& merged = nodes_[b];
  merged.parent = a;
  kept.named = std::max(kept.named, merged.named);
  kept.level = std::min(kept.level, merged.level);
  kept.writeLevel = std::max(kept.writeLevel, merged.writeLevel);
  kept.isInterface |= merged.isInterface && kept.named < 0;
  kept.isUndecided &= merged.isUndecided;
  if (keepsHistory_) history_.push_back({a, b, location});
  if (merged.write) noteWrite(kept, *merged.write);
}

void Solver::demandWrite(Region region, Write write, std::optional<uint16_t> level) {
  Node& node = nodes_[find(region)];
  uint16_t at = level.value_or(this->level());
  if (!isWritable(node, at)) return reportWrite(write, region);
  node.writeLevel = std::max(node.writeLevel, at);
  noteWrite(node, write);
}

void Solver::addFlow(Region from, Region to, Location location) {
  if (find(from) != find(to) && find(to) != any())
    blocks_.back().flows.push_back({from, to, location});
}

void Solver::openBlock(Location location, std::string description, StringRef help) {
  blocks_.push_back({location, std::move(description), help, nodes_.size(), {}});
}

void Solver::closeBlock() {
  size_t first = blocks_.back().firstRegion;
  blocks_.pop_back();
  for (Node& node : llvm::drop_begin(nodes_, first)) {
    node.level = std::min(node.level, level());
    node.writeLevel = std::min(node.writeLevel, level());
  }
}

/// A region that stands for all that are known to be the same as this one, or nothing if it could
/// still be any. What is written and has no name is in the default region of its level.
Region Solver::anchorOf(Region region, DenseMap<uint16_t, Region>& defaults) {
  const Node& node = nodes_[region];
  bool isDefault =
      node.named < 0 ? node.write && !node.isInterface : named_[node.named].isDefault();
  if (isDefault) return defaults.try_emplace(node.level, region).first->second;
  return node.named >= 0 || node.isInterface || node.level < level() ? region : Region();
}

/// What flows into a region that is already decided has to be that region, and not `any'`.
void Solver::unifyWithDecided(ArrayRef<Flow> flows, DenseMap<uint16_t, Region>& defaults) {
  DenseMap<Region, SmallVector<const Flow*>> waiting;
  SmallVector<const Flow*> decided;
  for (const Flow& flow : flows) {
    Region to = find(flow.to);
    if (to != any()) (anchorOf(to, defaults) ? decided : waiting[to]).push_back(&flow);
  }
  for (size_t next = 0; next < decided.size(); ++next) {
    const Flow& flow = *decided[next];
    if (anchorOf(find(flow.from), defaults)) continue;
    llvm::append_range(decided, std::exchange(waiting[find(flow.from)], {}));
    unify(flow.from, flow.to, flow.location);
  }
}

void Solver::solveFlows() {
  std::vector<Flow> flows = std::move(blocks_.back().flows);
  if (flows.empty()) return;
  DenseMap<uint16_t, Region> defaults;
  unifyWithDecided(flows, defaults);
  DenseMap<Region, SmallVector<Region, 2>> successors;
  DenseMap<Region, Region> received;
  SmallVector<Region> changed;
  for (Flow& flow : flows) {
    Region from = find(flow.from);
    if (!anchorOf(find(flow.to), defaults)) successors[from].push_back(find(flow.to));
    if (Region anchor = anchorOf(from, defaults);
        anchor && received.try_emplace(from, anchor).second)
      changed.push_back(from);
  }
  while (!changed.empty()) {
    Region from = changed.pop_back_val();
    for (Region to : successors.lookup(from)) {
      Region before = received.lookup(to);
      Region after = !before || before == received.lookup(from) ? received.lookup(from) : any();
      if (after == before) continue;
      received[to] = after;
      changed.push_back(to);
    }
  }
  for (Flow& flow : flows)
    if (received.lookup(find(flow.to)) == any()) unify(flow.to, any(), flow.location);
  for (Flow& flow : flows)
    if (find(flow.to) != any()) unify(flow.from, flow.to, flow.location);
}

bool Solver::isFrozen(Region region) {
  const NamedRegion* named = nameOf(region);
  if (named && named->role == Role::Any) return false;
  return levelOf(region) < level() || (named && named->permission == ir::Permission::Immutable);
}

Region Solver::resolved(Region region) {
  return default_ && !nameOf(region) && levelOf(region) == 0 ? find(default_) : find(region);
}

bool Solver::mayOverlap(Region a, Region b) {
  a = resolved(a);
  b = resolved(b);
  const NamedRegion* first = nameOf(a);
  const NamedRegion* second = nameOf(b);
  if (a == b || a == any() || b == any()) return true;
  if (!first || !second) return !first && !second && levelOf(a) == levelOf(b);
  auto isShared = [](const NamedRegion* named) { return named->role <= Role::Default; };
  return isShared(first) && isShared(second);
}

void Solver::explain(Diagnostic& error, Region region) {
  const NamedRegion* named = nameOf(region);
  if (named && named->role == Role::Any) {
    error.note({}, "`any'` holds views of text, and what a call gives back from several regions; "
                   "it is read-only");
  } else if (levelOf(region) < level() &&
             !(named && named->permission != ir::Permission::Writable)) {
    const Block& block = blocks_[levelOf(region) + 1];
    error.note(block.location, block.description);
  } else if (named) {
    error.note(named->location, format(named->description, named->subject));
  } else if (isInterface(region)) {
    error.note(
        {}, "the function's caller chooses the region of each parameter, and may give one for all");
  } else if (const std::optional<Write>& write = writeOf(region)) {
    error.note(write->location, write->kind == Write::Kind::Create
                                    ? "new data, which can be written, is made here"
                                    : "it must be writable here");
  }
}

void Solver::reportWrite(const Write& write, Region frozen) {
  if (!reported_.insert(write.location).second) return;
  const NamedRegion* named = nameOf(frozen);
  bool isReadOnly = named && named->permission == ir::Permission::ReadOnly;
  StringRef state = isReadOnly ? "read-only" : "frozen";
  std::string subject = write.name ? format("`{0}`", write.name) : "data";
  std::string message;
  std::string help =
      isReadOnly && named->role == Role::Declared
          ? format("to write it, declare the region as `{0}' rw`, or leave it unannotated",
                   named->name)
          : "change a `clone()` of it, or a new value, and give that back as the result";
  if (!isReadOnly && !blocks_.back().help.empty()) help = blocks_.back().help;
  switch (write.kind) {
    case Write::Kind::Create:
    case Write::Kind::Store:
      message = format("this writes to {0} that is {1}",
                       write.name ? subject + ", a local" : subject, state);
      break;
    case Write::Kind::Move: message = format("this moves {0}, which is {1}", subject, state); break;
    case Write::Kind::Drop:
      message = format("this drops something that is {0}, or whose `drop` writes to it", state);
      break;
    case Write::Kind::Capture:
      message = format("a function value cannot capture a reference to data that is {0}", state);
      help = "capture copies, or let the callee take any lambda: `f &F`, with `where pure func(&F, "
             "A) R`";
      break;
    case Write::Kind::Nested:
      message = format("what this calls writes to data that is {0}", state);
      break;
    case Write::Kind::LibraryCall:
      if (!write.name) {
        message = format("a function value may write to what it holds or is given, and this is {0}",
                         state);
        help = "make its type a `pure func`";
        break;
      }
      message = format("{0} writes to its argument, and this one is {1}", subject, state);
      break;
    case Write::Kind::InferredCall:
      message = format("{0} writes to its argument, and this one is {1}", subject, state);
      break;
    case Write::Kind::Call:
      message = format("{0} may write to its arguments, and this one is {1}", subject, state);
      help = format(
          "if {0} only reads, mark it `pure`, or give it a read-only region: `{1}<r'>(x &r'T)`",
          subject, write.name);
      break;
  }
  Diagnostic& error =
      diagnostics_.error(ErrorKind::RegionFrozen, write.location, message).help(help);
  if (named && named->role == Role::Opened && named->permission != ir::Permission::Writable &&
      write.kind != Write::Kind::Call)
    error.help("to write, open the isolate with `.rw`");
  if (write.kind == Write::Kind::Drop)
    error.note({}, "a new object counts as that, if one variable or type argument points to both; "
                   "a variable that only reads from both is declared `&any'T`");
  followCalls(error, write);
  explain(error, frozen);
}

void Solver::reportMix(Region a, Region b, Location location) {
  if (!reported_.insert(location).second) return;
  auto isOpened = [&](Region region) {
    return nameOf(region) && nameOf(region)->role == Role::Opened;
  };
  if (isOpened(a) || isOpened(b)) {
    Diagnostic& error =
        diagnostics_.error(ErrorKind::RegionOpened, location,
                           "this mixes what is in an opened isolate with what is outside it");
    for (Region region : {a, b})
      if (isOpened(region)) explain(error, region);
    error.help("take out copies or indices, and put in only new objects or other isolates");
    return;
  }
  if (find(a) == own() || find(b) == own()) {
    diagnostics_
        .error(ErrorKind::RegionMixed, location,
               "this mixes an isolate that points only into itself with one that points out")
        .help(level() > 0 ? "make the isolate own what it points to, or keep an index in place of "
                            "the reference"
                          : "name the region that it points into, as in `'List<&e'Ship>`");
    return;
  }
  Diagnostic& error =
      diagnostics_.error(ErrorKind::RegionMixed, location, "this mixes data from two regions");
  explain(error, a);
  explain(error, b);
  error.help("keep them in separate variables or containers; a struct takes another region as a "
             "parameter, as in `struct Path<r'> { start &r'Node; }`, and hands it on to itself, as "
             "in `&r'Path<r'>`; a variable that only reads from both is declared `&any'T`");
}

} // namespace glen::regions
