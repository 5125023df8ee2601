// A list or an array that is only lent, and is dropped in the function that got it, lies in that
// function's frame if it is short. A list that outgrows its *room* there moves to the heap as it
// would have anyway. What makes the array is often a callee, such as `map` or a function that
// returns a list, so that gets a variant which takes the room:
//
//     floors = stops(lift);            room = frameRoom(); floors = stops#inRoom(lift, room);
//     func stops(lift) { []int(n) }    func stops#inRoom(lift, room) { arrayInRoom(n, room) }
//
// Only arrays whose references are not checked qualify. No view of one outlasts its drop or its
// growth, so none outlasts the frame, and none can tell that a list grows later than it would have.
#include "opt/edit/rename.h"
#include "opt/edit/splice.h"
#include "opt/frames/owner_flow.h"
#include "opt/passes.h"

namespace glen::opt {
namespace {

using ir::Builtin;
using ir::FunctionId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::TypeId;

constexpr size_t MostRoomsInFrame = 6;
/// The most calls through which a room is passed down.
constexpr unsigned DeepestMaker = 8;
/// A variant is a copy, so a long function gets none.
constexpr size_t LargestMaker = 400;

/// A call that gives an array, and what to call in its place, with a room as the last argument.
struct Site {
  Position call;
  FunctionId variant;
};

class FrameArrays {
public:
  FrameArrays(mono::Module& module, const mono::CallGraph& graph)
      : module_(module), reached_(findReachedFunctions(module, graph)), flows_(module, reached_),
        roomType_(module.types.make(ir::TypeKind::Pointer, ir::ByteType)),
        frameRoom_(addBuiltin(Builtin::FrameRoom, "frameRoom", {}, roomType_)) {
    SmallVector<mono::CallNode> waiting;
    // Callees come first, so that their variants have their own rooms.
    graph.forEachComponent([&](ArrayRef<mono::CallNode> members, bool isCycle) {
      FunctionId id = graph.activityOf(members.front()).function;
      if (isCycle)
        llvm::append_range(waiting, members);
      else if (id && reached_.contains(id) && module.functions[id].body)
        order_.push_back(id);
    });
    while (!waiting.empty())
      for (mono::CallNode callee : graph.successorsOf(waiting.pop_back_val()))
        if (underRecursion_.insert(callee).second) waiting.push_back(callee);
  }

  void run() {
    for (FunctionId id : order_) {
      mono::Instance& function = module_.functions[id];
      ir::Body& body = *function.body;
      if (function.inlining == ir::Inlining::Always) continue;
      SmallVector<Site> sites = findLocalArrays(id);
      // No level of a recursion may have a room, which inlining would give it.
      if (!sites.empty() && underRecursion_.contains(mono::CallGraph::nodeOf(id)))
        function.inlining = ir::Inlining::Never;
      for (const Site& site : llvm::reverse(sites)) {
        LocalId room = body.locals.add({.type = roomType_});
        passRoom(body, site, room);
        Splice splice(module_, body, site.call);
        splice.add({.op = Op::Call, .result = room, .detail = calleeOf(frameRoom_)});
        std::move(splice).finish();
      }
    }
  }

private:
  const ir::Callee* calleeOf(FunctionId id) {
    return module_.program.arena.make(ir::Callee{.function = id});
  }

  /// Those whose results could lie in a frame, in the blocks that `isWanted` accepts.
  SmallVector<Position> findCalls(const ir::Body& body,
                                  llvm::function_ref<bool(const ir::Block&)> isWanted) {
    SmallVector<Position> calls;
    for (ir::BlockId id : body.blocks.ids()) {
      if (!isWanted(body.blocks[id])) continue;
      for (auto [position, call] : llvm::enumerate(body.blocks[id].instructions))
        if (call.op == Op::Call && flows_.arrayOf(body.locals[call.result].type))
          calls.push_back({id, static_cast<uint32_t>(position)});
    }
    return calls;
  }

  SmallVector<Site> findLocalArrays(FunctionId id) {
    const mono::Instance& function = module_.functions[id];
    SmallVector<Position> calls = findCalls(*function.body, [&](const ir::Block& block) {
      return block.isInLoop || reached_.lookup(id);
    });
    if (calls.empty()) return {};
    BodyIndex index(module_.types, function);
    SmallVector<Site> sites;
    for (Position at : calls) {
      std::optional<OwnerFlow> flow = flows_.follow(index, index[at].result);
      if (!flow || flow->isReturned || sites.size() == MostRoomsInFrame) continue;
      if (FunctionId variant = variantOf(index[at].detail.callee().function, flow->isList, 0))
        sites.push_back({at, variant});
    }
    return sites;
  }

  void passRoom(ir::Body& body, const Site& site, LocalId room) {
    Instruction& call = body.blocks[site.call.block].instructions[site.call.index];
    SmallVector<LocalId> operands(call.operands);
    operands.push_back(room);
    call.operands = module_.program.arena.copy(ArrayRef(operands));
    call.detail = calleeOf(site.variant);
  }

  /// Absent if no call in `maker` is known to give its result. For a list, the array has all of the
  /// room as its capacity.
  FunctionId variantOf(FunctionId maker, bool isForList, unsigned depth) {
    if (depth > DeepestMaker) return {};
    std::pair key(maker, isForList ? 1 : 0);
    // The first answer ends a recursion.
    if (auto [known, isNew] = variants_.try_emplace(key); !isNew) return known->second;
    FunctionId variant = module_.functions[maker].body ? copyWithRoom(maker, isForList, depth)
                                                       : builtinWithRoom(maker, isForList);
    return variants_[key] = variant;
  }

  FunctionId builtinWithRoom(FunctionId id, bool isForList) {
    const mono::Instance& maker = module_.functions[id];
    if (maker.builtin != Builtin::NewArray && !(isForList && maker.builtin == Builtin::NoElements))
      return {};
    module_.framedArrays.insert(maker.signature.result.id);
    std::vector<ir::Parameter> parameters = maker.signature.parameters;
    parameters.push_back({.type = {roomType_, {}}});
    FunctionId variant =
        addBuiltin(isForList ? Builtin::FillRoom : Builtin::ArrayInRoom,
                   maker.symbol + suffixFor(isForList), parameters, maker.signature.result.id);
    module_.functions[variant].typeArguments = maker.typeArguments;
    return variant;
  }

  FunctionId copyWithRoom(FunctionId id, bool isForList, unsigned depth) {
    const mono::Instance& maker = module_.functions[id];
    if (sizeOf(*maker.body) > LargestMaker || maker.isExported) return {};
    BodyIndex index(module_.types, maker);
    for (Position at :
         findCalls(*maker.body, [](const ir::Block& block) { return !block.isInLoop; })) {
      std::optional<OwnerFlow> flow = flows_.follow(index, index[at].result);
      if (!flow || !flow->isReturned) continue;
      FunctionId inner = variantOf(index[at].detail.callee().function, isForList, depth + 1);
      if (!inner) continue;
      mono::Instance variant = maker;
      variant.symbol += suffixFor(isForList);
      passRoom(*variant.body, {at, inner}, addRoomParameter(variant));
      return module_.functions.add(std::move(variant));
    }
    return {};
  }

  static const char* suffixFor(bool isForList) { return isForList ? "#fillsRoom" : "#inRoom"; }

  /// The local that had its number moves to the end.
  LocalId addRoomParameter(mono::Instance& function) {
    ir::Body& body = *function.body;
    LocalId room(function.signature.parameters.size());
    LocalId moved = body.locals.add(std::exchange(body.locals[room], {.type = roomType_}));
    for (ir::Block& block : body.blocks)
      for (Instruction& instruction : block.instructions)
        instruction = renamed(module_.program.arena, instruction,
                              [&](LocalId id) { return id == room ? moved : id; });
    function.signature.parameters.push_back({.type = {roomType_, {}}});
    function.borrowedParameters.push_back(false);
    return room;
  }

  FunctionId addBuiltin(Builtin builtin, std::string symbol, std::vector<ir::Parameter> parameters,
                        TypeId result) {
    mono::Instance instance;
    instance.kind = ir::FunctionKind::Builtin;
    instance.builtin = builtin;
    instance.signature = {std::move(parameters), {result, {}}};
    instance.symbol = std::move(symbol);
    return module_.functions.add(std::move(instance));
  }

  mono::Module& module_;
  ReachedFunctions reached_;
  OwnerFlows flows_;
  TypeId roomType_;
  FunctionId frameRoom_;
  /// The functions that are not recursive.
  std::vector<FunctionId> order_;
  /// What a recursive function calls, however indirectly.
  DenseSet<mono::CallNode> underRecursion_;
  DenseMap<std::pair<FunctionId, int>, FunctionId> variants_;
};

} // namespace

void placeArraysInFrames(mono::Module& module, const mono::CallGraph& graph) {
  FrameArrays(module, graph).run();
}

} // namespace glen::opt
