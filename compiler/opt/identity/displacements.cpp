#include "opt/identity/displacements.h"

#include "ir/live_variables.h"
#include "opt/identity/ancestry.h"
#include "opt/identity/origins.h"

namespace glen::opt {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

struct Displacement {
  const ObjectTypes* types;
  Origins origins;
  /// A pointer under whose target it happens, if one is known.
  LocalId under;
  /// It comes before the instruction is done with its operands.
  bool precedesUses = false;
};

using Displacements = SmallVector<Displacement, 2>;

class BodyExaminer {
public:
  BodyExaminer(const IdentityFacts& facts, const mono::Instance& function, BodyFindings& findings)
      : facts_(facts), types_(facts.module.types), body_(*function.body), findings_(findings),
        parameterCount_(function.signature.parameters.size()),
        origins_(facts, function, findings.summary) {}

  void run() {
    findings_.strayed = origins_.strayed();
    ObjectTypes pointees;
    for (LocalId id : body_.locals.ids()) {
      pointees |= reachOf(id).pointees;
      pointees |= reachOf(id).storedPointees;
    }
    for (const ir::Block& block : body_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        for (Displacement& displacement : displacementsOf(instruction)) {
          summarize(displacement);
          if (!displacement.types->intersects(pointees)) continue;
          displaced_ |= *displacement.types;
          displacements_[&instruction].push_back(std::move(displacement));
        }
      }
    }
    if (!displacements_.empty()) findOutlastingPointers();
  }

private:
  const Reach& reachOf(LocalId id) const { return facts_.reach.of(body_.locals[id].type); }

  Displacements displacementsOf(const Instruction& instruction) const {
    Displacements found;
    auto add = [&](const ObjectTypes& types, auto findOrigins, LocalId under, bool precedesUses) {
      if (!types.empty()) found.push_back({&types, findOrigins(), under, precedesUses});
    };
    if (instruction.op == Op::Call || ir::consumesOperands(instruction.op))
      for (LocalId operand : instruction.operands)
        add(reachOf(operand).owned, [&] { return Origins::under(operand); }, {}, true);
    const ir::Place& place = instruction.place;
    if (llvm::is_contained({Op::Move, Op::Take, Op::Exchange}, instruction.op))
      add(
          facts_.reach.of(types_.typeOf(place, body_)).owned, [&] { return origins_.of(place); },
          types_.isIndirect(place, body_) ? place.base : LocalId(), false);
    mono::CallNode started = facts_.graph.startedBy(instruction, body_);
    if (!started) return found;

    const Summary& callee = facts_.summaries[started];
    for (auto [operand, parameter] : llvm::zip(instruction.operands, callee.parameters)) {
      // The callee counts on ownership being a tree, and only a roaming pointer leads to a cycle.
      const Origins& origins = origins_.of(operand);
      add(parameter.displaced, [&] { return origins; }, operand, origins.includesRoaming());
    }
    // A generated drop has no body to examine. The drop of one part may displace what the drop of
    // the next part uses.
    bool isDrop = instruction.op == Op::Drop;
    add(callee.displacedThroughStored, Origins::stored, {}, isDrop);
    add(callee.displacedThroughRoaming, Origins::roaming, {}, isDrop);
    return found;
  }

  void summarize(const Displacement& displacement) {
    Summary& summary = findings_.summary;
    const Origins& origins = displacement.origins;
    if (origins.includesStored()) summary.displacedThroughStored |= *displacement.types;
    if (origins.includesRoaming()) summary.displacedThroughRoaming |= *displacement.types;
    for (LocalId parameter : origins.parameters())
      summary.parameters[parameter.index].displaced |= *displacement.types;
  }

  void findOutlastingPointers() {
    ancestry_.emplace(facts_, body_);
    ir::LiveVariables liveness(body_, [&](LocalId id) {
      return reachOf(id).pointees.intersects(displaced_) ||
             reachOf(id).storedPointees.intersects(displaced_);
    });
    // The caller may yet use what is stored in the memory that it has lent.
    for (size_t index : llvm::seq(parameterCount_))
      storedForCaller_ |= storedBehindPointers(LocalId(index));

    for (ir::BlockId id : body_.blocks.ids()) {
      ir::LocalSet live = liveness.onExit(id);
      for (const Instruction& instruction : llvm::reverse(body_.blocks[id].instructions)) {
        if (auto known = displacements_.find(&instruction); known != displacements_.end())
          for (const Displacement& displacement : known->second)
            examine(displacement, instruction, live);
        liveness.stepBack(instruction, live);
      }
    }
  }

  /// What is stored in the memory that a value points to, from in place or from anything it owns.
  ObjectTypes storedBehindPointers(LocalId id) const {
    const Reach& reach = reachOf(id);
    if (reach.pointerCount > 0) return reach.storedPointees;
    ObjectTypes stored;
    for (unsigned index : reach.storedPointees)
      stored |= facts_.reach.of(ir::TypeId(index)).storedPointees;
    return stored;
  }

  void examine(const Displacement& displacement, const Instruction& instruction,
               const ir::LocalSet& liveAfter) {
    examineStored(storedForCaller_, displacement, instruction);
    for (unsigned index : liveAfter) {
      LocalId id(index);
      // What a call gives was made, or derived, after all that the call displaces.
      if (id == instruction.result && instruction.op == Op::Call)
        examineStored(reachOf(id).storedPointees, displacement, instruction);
      else
        examineLocal(id, displacement, instruction);
    }
    if (displacement.precedesUses)
      ir::forEachUse(instruction, [&](LocalId id) { examineLocal(id, displacement, instruction); });
  }

  void examineLocal(LocalId id, const Displacement& displacement, const Instruction& instruction) {
    const Reach& reach = reachOf(id);
    examineStored(reach.storedPointees, displacement, instruction);
    if (reach.pointees.intersects(*displacement.types) &&
        origins_.of(id).overlaps(displacement.origins, origins_.escaped()) &&
        !isAbove(id, displacement))
      report(reach.pointees & *displacement.types, instruction);
  }

  void examineStored(const ObjectTypes& pointees, const Displacement& displacement,
                     const Instruction& instruction) {
    if (!pointees.intersects(*displacement.types)) return;
    ObjectTypes outlasted = pointees & *displacement.types;
    if (!Origins::stored().overlaps(displacement.origins, origins_.escaped()))
      outlasted &= facts_.roaming;
    report(outlasted, instruction);
  }

  bool isAbove(LocalId pointer, const Displacement& displacement) const {
    if (displacement.origins.includesRoaming()) return false;
    if (displacement.under && ancestry_->isAtOrAbove(pointer, displacement.under)) return true;
    LocalId original = ancestry_->originalOf(pointer);
    return displacement.origins == Origins::behind(original) && ancestry_->isSteadyPath(original);
  }

  void report(const ObjectTypes& types, const Instruction& instruction) {
    for (unsigned index : types)
      if (reported_.test_and_set(index))
        findings_.outlasted.emplace_back(ir::TypeId(index), instruction.location);
  }

  const IdentityFacts& facts_;
  ir::Types& types_;
  const ir::Body& body_;
  BodyFindings& findings_;
  size_t parameterCount_;
  OriginAnalysis origins_;
  std::optional<Ancestry> ancestry_;
  /// Only those that some local could outlast.
  DenseMap<const Instruction*, Displacements> displacements_;
  ObjectTypes displaced_;
  ObjectTypes storedForCaller_;
  ObjectTypes reported_;
};

} // namespace

BodyFindings examineBody(const IdentityFacts& facts, const mono::Instance& function) {
  BodyFindings findings;
  findings.summary.parameters.resize(function.signature.parameters.size());
  BodyExaminer(facts, function, findings).run();
  return findings;
}

} // namespace glen::opt
