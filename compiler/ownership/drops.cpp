// Moves are tracked statically: where paths join, a local that some path has moved is dropped on
// the others. So one pass in block order is enough, and no drop needs a flag at run time.
#include "ownership/ownership.h"

#include "llvm/ADT/MapVector.h"

namespace glen::ownership {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// The locals in scope that are empty, with where each was moved.
using Moved = llvm::SmallMapVector<LocalId, Location, 2>;

class DropInserter {
public:
  DropInserter(ir::Program& program, ir::FunctionId id, Diagnostics& diagnostics)
      : program_(program), types_(program.types), id_(id), body_(*program.functions[id].body),
        diagnostics_(diagnostics) {}

  void run() {
    if (!hasAnythingToEnd()) return;
    onEntry_ = onExit_ = IdVector<BlockId, Moved>(body_.blocks.size());
    Instructions rewritten;
    for (BlockId id : body_.blocks.ids()) {
      Moved moved = onEntry_[id];
      rewritten.clear();
      for (const Instruction& instruction : body_.blocks[id].instructions)
        rewrite(instruction, moved, rewritten);
      body_.blocks[id].instructions = rewritten;
      for (BlockId next : body_.blocks[id].successors()) {
        if (next > id)
          llvm::for_each(moved, [&](auto entry) { onEntry_[next].insert(entry); });
        else
          checkBackEdge(moved, onEntry_[next]);
      }
      onExit_[id] = std::move(moved);
    }
    for (BlockId id : body_.blocks.ids()) dropBeforeJoin(id);
  }

private:
  using Instructions = std::vector<Instruction>;

  /// A local that needs no drop still has an `End` if it may move into a closure.
  bool hasAnythingToEnd() const {
    auto needsDrop = [&](const ir::Local& local) { return types_.needsDrop(local.type); };
    auto isEnd = [](const Instruction& instruction) { return instruction.op == ir::Op::End; };
    auto hasEnd = [&](const ir::Block& block) { return llvm::any_of(block.instructions, isEnd); };
    return llvm::any_of(body_.locals, needsDrop) || llvm::any_of(body_.blocks, hasEnd);
  }

  std::string nameOf(LocalId id) const {
    Symbol name = body_.locals[id].name;
    return name ? format("`{0}`", name) : "this value";
  }

  void rewrite(Instruction instruction, Moved& moved, Instructions& out) {
    LocalId local = instruction.place.base;
    if (instruction.op == Op::End) {
      if (!moved.erase(local)) drop(local, instruction, out);
      return;
    }
    bool refills =
        instruction.op == Op::Assign && instruction.place.isLocal() && moved.erase(local);
    if (!moved.empty())
      ir::forEachUse(instruction, [&](LocalId id) { checkUse(id, instruction, moved); });
    if (instruction.op == Op::Move) moved[local] = instruction.location;
    const ir::Nominal* made = instruction.op == Op::Construct
                                  ? types_.nominalOf(body_.locals[instruction.result].type)
                                  : nullptr;
    if (made && made->isClosure) closures_.insert(instruction.location);
    if (instruction.op == Op::Call && !moved.empty()) noteSends(instruction, out);

    ir::TypeId stored =
        instruction.op == Op::Assign ? body_.locals[instruction.operand()].type : ir::VoidType;
    if (!refills && types_.needsDrop(stored)) {
      instruction.op = Op::Exchange;
      instruction.result = body_.locals.add(
          {.type = stored, .location = instruction.location, .pureBlock = instruction.pureBlock});
      out.push_back(instruction);
      drop(instruction.result, instruction, out);
    } else {
      out.push_back(instruction);
    }
  }

  void checkUse(LocalId id, const Instruction& use, const Moved& moved) {
    Location move = moved.lookup(id);
    if (!move || !reported_.insert(id).second) return;
    if (closures_.contains(move)) {
      diagnostics_
          .error(ErrorKind::MoveUsedAfterMove, use.location,
                 format("{0} is used after it moved into a lambda", nameOf(id)))
          .note(move, "this lambda is kept, so it takes the owners that it names and the locals "
                      "that it sets")
          .help(types_.isObject(body_.locals[id].type)
                    ? format("capture a reference: declare `shared = &{0};`, and name that in the "
                             "lambda",
                             body_.locals[id].name)
                    : "keep the value in a struct, and capture a reference to that");
      return;
    }
    const char* help = "if a borrow will do there, lend it with `&{0}`; or else use it before the "
                       "move, or refill it with `set`";
    if (sends_.contains(move)) help = HelpForSent;
    if (isSharedByCloning(id)) help = helpForSharing(id);
    diagnostics_
        .error(ErrorKind::MoveUsedAfterMove, use.location,
               format("{0} is used after it was moved", nameOf(id)))
        .note(move, "it is moved here")
        .help(format(help, body_.locals[id].name));
  }

  static constexpr const char* HelpForSent =
      "a task, a channel and a `with` lambda take what they are given, and can borrow nothing: "
      "give "
      "them a clone of `{0}` that is made beforehand, or a local with just what they need";

  /// Notes the moves whose values, alone or in a tuple, `call` sends.
  void noteSends(const Instruction& call, ArrayRef<Instruction> before) {
    const ir::Signature& signature =
        program_.signatureOf(call.detail.callee(), program_.functions[id_]);
    SmallVector<LocalId, 2> sent;
    for (auto [parameter, operand] : llvm::zip(signature.parameters, call.operands))
      if (types_.promises(parameter.type.id).isSend) sent.push_back(operand);
    if (sent.empty()) return;
    for (const Instruction& earlier : llvm::reverse(before)) {
      if (!llvm::is_contained(sent, earlier.result)) continue;
      if (earlier.op == Op::Construct) llvm::append_range(sent, earlier.operands);
      if (earlier.op == Op::Move) sends_.insert(earlier.location);
    }
  }

  /// These are moved to other tasks, where no borrow can go.
  bool isSharedByCloning(LocalId id) const {
    const ir::Nominal* nominal = types_.nominalOf(body_.locals[id].type);
    return nominal && program_.isLibrary(*nominal) &&
           llvm::is_contained({"Mutex", "Sender", "Receiver"}, spelling(nominal->name));
  }

  const char* helpForSharing(LocalId id) const {
    if (spelling(types_.nominalOf(body_.locals[id].type)->name) != "Sender")
      return "to share it, write `mine = {0}.clone();` just before the move, and use `mine` there";
    return "to share it, write `mine = {0}.clone();` just before the move, and use `mine` there; a "
           "receiver waits until every sender is gone, so `drop({0})` when you have done";
  }

  void checkBackEdge(const Moved& moved, const Moved& atHead) {
    for (auto [id, location] : moved) {
      if (atHead.contains(id) || !reported_.insert(id).second) continue;
      const char* help = "lend it with `&`, refill `{0}` with `set`, or leave the loop";
      if (sends_.contains(location)) help = HelpForSent;
      if (isSharedByCloning(id)) help = helpForSharing(id);
      diagnostics_
          .error(ErrorKind::MoveLoop, location,
                 format("{0} is moved here, but the loop may run again", nameOf(id)))
          .note(body_.locals[id].location, "it is declared outside the loop")
          .help(format(help, body_.locals[id].name));
    }
  }

  void dropBeforeJoin(BlockId id) {
    Instructions& instructions = body_.blocks[id].instructions;
    Instruction jump = instructions.back();
    if (jump.op != Op::Jump) return;
    SmallVector<LocalId> kept;
    for (LocalId local : llvm::make_first_range(onEntry_[jump.targets[0]]))
      if (!onExit_[id].contains(local)) kept.push_back(local);
    llvm::sort(kept, std::greater());
    instructions.pop_back();
    for (LocalId local : kept) drop(local, jump, instructions);
    instructions.push_back(jump);
  }

  void drop(LocalId id, const Instruction& at, Instructions& out) {
    if (!types_.needsDrop(body_.locals[id].type)) return;
    checkDroppable(id, at.location);
    out.push_back({.op = Op::Drop,
                   .location = at.location,
                   .pureBlock = at.pureBlock,
                   .operands = program_.arena.copy(ArrayRef(id))});
  }

  void checkDroppable(LocalId id, Location where) {
    const ir::Local& local = body_.locals[id];
    const ir::Nominal* nominal = types_.nominalOf(local.type);
    bool isOwnDrop = id.index == 0 && nominal && nominal->declaredDrop == id_;
    if ((!isOwnDrop && !types_.isLinear(local.type)) || !reported_.insert(id).second) return;
    if (isOwnDrop) {
      diagnostics_
          .error(ErrorKind::MoveUnconsumed, local.location,
                 format("a `drop` must consume {0} on every path", nameOf(id)))
          .help(format("end with `destruct {0};`, or take it apart with a pattern", local.name));
      return;
    }
    Diagnostic& error =
        diagnostics_.error(ErrorKind::MoveLinear, local.location,
                           format("{0} is a linear `{1}`, which cannot be left to go out of scope",
                                  nameOf(id), types_.name(local.type)));
    if (where != local.location) error.note(where, "it is still there when this is left");
    error.help("on every path, pass it on or take it apart with a pattern");
  }

  ir::Program& program_;
  ir::Types& types_;
  ir::FunctionId id_;
  ir::Body& body_;
  Diagnostics& diagnostics_;
  IdVector<BlockId, Moved> onEntry_;
  IdVector<BlockId, Moved> onExit_;
  DenseSet<LocalId> reported_;
  /// Where the closures so far are made.
  DenseSet<Location> closures_;
  /// Where the values so far that are sent to another task are moved.
  DenseSet<Location> sends_;
};

} // namespace

void insertDrops(ir::Program& program, ir::FunctionId function, Diagnostics& diagnostics) {
  DropInserter(program, function, diagnostics).run();
}

} // namespace glen::ownership
