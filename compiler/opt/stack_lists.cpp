// A list that is only lent, and is dropped in the function that made it, starts with an array in
// that function's frame. While it stays short it allocates nothing, and after that it grows onto
// the heap as any list does. To free such an array does nothing.
//
// The array must not leave the list but by growth, and nothing may tell when the list grows: so no
// view of that kind of array may go stale, and the user may not ask for that kind's capacity.
#include "opt/edit/splice.h"
#include "opt/passes.h"
#include "opt/reached_functions.h"

namespace glen::opt {
namespace {

using ir::FunctionId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::Role;
using ir::TypeId;

constexpr size_t MostListsInFrame = 4;

class StackLists {
public:
  StackLists(mono::Module& module, const mono::CallGraph& graph)
      : module_(module), types_(module.types), reached_(findReachedFunctions(module, graph)) {
    for (FunctionId id : reached_.keys())
      if (module.functions[id].body) findUnsuitableTypes(module.functions[id]);
    // Each level of a recursion would have the room.
    graph.forEachComponent([&](ArrayRef<mono::CallNode> members, bool isCycle) {
      for (mono::CallNode node : isCycle ? members : ArrayRef<mono::CallNode>())
        recursive_.insert(graph.activityOf(node).function);
    });
  }

  void run() {
    for (auto [id, isCalledOften] : reached_) {
      mono::Instance& function = module_.functions[id];
      if (!function.body || recursive_.contains(id)) continue;
      auto calls = findLocalLists(function, isCalledOften);
      for (Position call : llvm::reverse(calls)) startOnStack(*function.body, call);
    }
  }

private:
  Role roleOf(const Instruction& instruction) const {
    if (instruction.op != Op::Call) return Role::None;
    return module_.functions[instruction.detail.callee().function].role;
  }

  void findUnsuitableTypes(const mono::Instance& function) {
    const ir::Body& body = *function.body;
    auto objectOf = [&](LocalId id) { return types_.unborrowed(body.locals[id].type); };
    // By a `ref` to one of its fields, each object that may lose what is there.
    llvm::SmallDenseMap<LocalId, TypeId> exposed;
    for (const ir::Block& block : body.blocks) {
      for (const Instruction& instruction : block.instructions) {
        bool isOfField = instruction.place.projections.size() == 2;
        if (isOfField && instruction.op == Op::Exchange)
          unsuitable_.insert(objectOf(instruction.place.base));
        if (isOfField && instruction.op == Op::RefOf)
          exposed[instruction.result] = objectOf(instruction.place.base);
        if (roleOf(instruction) == Role::Grows) exposed.erase(instruction.operand());
        if (roleOf(instruction) == Role::ShowsCapacity && !module_.program.isLibrary(function))
          unsuitable_.insert(objectOf(instruction.operand()));
      }
    }
    unsuitable_.insert_range(llvm::make_second_range(exposed));
  }

  bool isSuitable(TypeId list) {
    return !unsuitable_.contains(list) &&
           !module_.placements.isChecked(types_.fields(list).front());
  }

  static bool staysInVariable(const BodyIndex& index, LocalId list) {
    ArrayRef<Position> uses = index.usesOf(list);
    if (uses.size() != 1 || index[uses.front()].op != Op::Init) return false;
    LocalId variable = index[uses.front()].place.base;
    return index.isSteady(variable) && llvm::all_of(index.usesOf(variable), [&](Position at) {
             return llvm::is_contained({Op::Read, Op::CheckLive, Op::Drop}, index[at].op);
           });
  }

  /// The calls that make them.
  SmallVector<Position, MostListsInFrame> findLocalLists(const mono::Instance& function,
                                                         bool isCalledOften) {
    const ir::Body& body = *function.body;
    SmallVector<Position, MostListsInFrame> calls;
    std::optional<BodyIndex> index;
    for (ir::BlockId id : body.blocks.ids()) {
      if (!isCalledOften && !body.blocks[id].isInLoop) continue;
      for (auto [position, call] : llvm::enumerate(body.blocks[id].instructions)) {
        if (roleOf(call) != Role::MakesEmptyList || !isSuitable(body.locals[call.result].type))
          continue;
        if (!index) index.emplace(types_, function);
        if (calls.size() < MostListsInFrame && staysInVariable(*index, call.result))
          calls.push_back({id, static_cast<uint32_t>(position)});
      }
    }
    return calls;
  }

  void startOnStack(ir::Body& body, Position at) {
    Instruction& call = body.blocks[at.block].instructions[at.index];
    TypeId array = types_.fields(body.locals[call.result].type).front();
    LocalId room = body.locals.add({.type = array});
    call.op = Op::Construct;
    call.operands = module_.program.arena.copy(ArrayRef(room));
    call.detail = ir::Construction{};
    Splice splice(module_, body, at);
    splice.add({.op = Op::Call, .result = room, .detail = makerOf(array)});
    std::move(splice).finish();
  }

  const ir::Callee* makerOf(TypeId array) {
    const ir::Callee*& known = makers_[array];
    if (known) return known;
    mono::Instance maker;
    maker.kind = ir::FunctionKind::Builtin;
    maker.builtin = ir::Builtin::ArrayInFrame;
    maker.signature.result = {array, {}};
    maker.typeArguments = {types_[array].element()};
    maker.symbol = format("glen.arrayInFrame<{0}>", types_.name(types_[array].element()));
    return known = module_.program.arena.make(
               ir::Callee{.function = module_.functions.add(std::move(maker))});
  }

  mono::Module& module_;
  ir::Types& types_;
  ReachedFunctions reached_;
  DenseSet<FunctionId> recursive_;
  DenseSet<TypeId> unsuitable_;
  DenseMap<TypeId, const ir::Callee*> makers_;
};

} // namespace

void startListsOnStack(mono::Module& module, const mono::CallGraph& graph) {
  StackLists(module, graph).run();
}

} // namespace glen::opt
