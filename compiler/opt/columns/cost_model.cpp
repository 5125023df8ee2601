// A *sweep* is a loop that goes through an array's elements in order. It gains from columns if it
// uses at most half of each. To reach one element out of order takes a cache line for each of its
// words, and so loses far more. Only code that runs many times counts.
#include "opt/columns/columns.h"
#include "opt/edit/body_index.h"

#include "llvm/ADT/SmallBitVector.h"

namespace glen::opt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::TypeId;

using Fields = llvm::SmallBitVector;

/// Whether `position` is a copy of a variable that goes up or down by a constant.
bool isCounter(const BodyIndex& index, LocalId position) {
  while (index.isSteady(position) && !index.isParameter(position)) {
    const Instruction& definition = index[*index.definitionOf(position)];
    if (definition.op == Op::Init)
      position = definition.operand();
    else if (definition.op == Op::Read && definition.place.isLocal())
      position = definition.place.base;
    else
      return false;
  }
  return llvm::any_of(index.usesOf(position), [&](Position at) {
    const Instruction* step =
        index[at].op == Op::Assign && index[at].place.isLocal() && index[at].place.base == position
            ? index.definitionOf(index[at].operand(), Op::Compute)
            : nullptr;
    if (!step) return false;
    ir::Operation operation = step->detail.operation();
    return operation == ir::Operation::Increment ||
           ((operation == ir::Operation::Add || operation == ir::Operation::Subtract) &&
            index.definitionOf(step->operands.back(), Op::Constant));
  });
}

class CostModel {
public:
  CostModel(mono::Module& module, const mono::CallGraph& graph, TypeId object)
      : module_(module), types_(module.types), graph_(graph), object_(object),
        fields_(types_.fields(object)), usedBy_(graph.size(), Fields(fields_.size())) {
    graph.forEachComponent([&](ArrayRef<mono::CallNode> members, bool /*isCycle*/) {
      Fields all(fields_.size());
      for (mono::CallNode node : members) all |= fieldsUsedBy(node);
      for (mono::CallNode node : members) usedBy_[node] = all;
    });
  }

  void count(const mono::Instance& function, bool isCalledOften) {
    std::optional<BodyIndex> index;
    DenseSet<BlockId> sweeps;
    for (BlockId id : function.body->blocks.ids()) {
      for (const Instruction& instruction : function.body->blocks[id].instructions) {
        LocalId position = positionOfElement(instruction.place, *function.body);
        if (!position) continue;
        if (!index) index.emplace(types_, function);
        SmallVector<Loop, 2> loops = index->loopsAround(id);
        if (loops.empty() || !isCounter(*index, position)) {
          // The library takes a `ref` to an element only to move all of it.
          bool isMove = instruction.op == Op::RefOf && module_.program.isLibrary(function);
          isUsedOutOfOrder_ |= !isMove && (isCalledOften || !loops.empty());
        } else if ((isCalledOften || loops.size() > 1) &&
                   sweeps.insert(loops.back().header).second) {
          ++(isNarrow(loops.back(), *function.body) ? narrowSweeps_ : wideSweeps_);
        }
      }
    }
  }

  bool gains() const { return !isUsedOutOfOrder_ && narrowSweeps_ > wideSweeps_; }

private:
  /// Absent unless `place` is an element of the object's type.
  LocalId positionOfElement(const ir::Place& place, const ir::Body& body) {
    if (place.projections.empty() || place.projections[0].kind != ir::Projection::Kind::Element)
      return {};
    bool isObject = types_.project(body.locals[place.base].type, place.projections[0]) == object_;
    return isObject ? place.projections[0].position() : LocalId();
  }

  Fields fieldsUsedBy(mono::CallNode node) {
    Fields used(fields_.size());
    for (mono::CallNode callee : graph_.successorsOf(node)) used |= usedBy_[callee];
    ir::FunctionId id = graph_.activityOf(node).function;
    if (!id) return used;
    const mono::Instance& function = module_.functions[id];
    bool movesElement = llvm::is_contained({ir::Builtin::Swap, ir::Builtin::Pop}, function.builtin);
    if (movesElement && function.typeArguments.front() == object_) used.set();
    if (function.body)
      for (const ir::Block& block : function.body->blocks) addFields(block, *function.body, used);
    return used;
  }

  void addFields(const ir::Block& block, const ir::Body& body, Fields& used) {
    for (const Instruction& instruction : block.instructions) {
      if (mono::CallNode callee = graph_.startedBy(instruction, body)) used |= usedBy_[callee];
      const ir::Place& place = instruction.place;
      if (instruction.op == Op::Exchange && positionOfElement(place, body)) used.set();
      if (place.projections.size() >= 2 &&
          types_.unborrowed(body.locals[place.base].type) == object_)
        used.set(place.projections[1].index);
    }
  }

  bool isNarrow(Loop loop, const ir::Body& body) {
    Fields used(fields_.size());
    for (size_t index : llvm::seq_inclusive(loop.header.index, loop.latch.index))
      addFields(body.blocks[BlockId(index)], body, used);
    unsigned usedScalars = 0;
    unsigned otherScalars = 0;
    for (auto [index, field] : llvm::enumerate(fields_))
      (used[index] ? usedScalars : otherScalars) += countScalars(types_, field);
    return usedScalars <= otherScalars;
  }

  mono::Module& module_;
  ir::Types& types_;
  const mono::CallGraph& graph_;
  TypeId object_;
  SmallVector<TypeId, 8> fields_;
  /// The fields that each function uses, with all that it calls.
  IdVector<mono::CallNode, Fields> usedBy_;
  unsigned narrowSweeps_ = 0;
  unsigned wideSweeps_ = 0;
  bool isUsedOutOfOrder_ = false;
};

} // namespace

bool gainsFromColumns(mono::Module& module, const mono::CallGraph& graph,
                      const ReachedFunctions& reached, TypeId object) {
  CostModel model(module, graph, object);
  for (auto [id, isCalledOften] : reached)
    if (module.functions[id].body) model.count(module.functions[id], isCalledOften);
  return model.gains();
}

} // namespace glen::opt
