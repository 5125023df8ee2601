// The escape rules. Each view has the lifetime of the shortest-lived stack memory that it may show.
#include "ir/bytes.h"
#include "ownership/ownership.h"
#include "ownership/viewed_owners.h"

namespace glen::ownership {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// How long a view may be used, and why no longer.
struct Extent {
  ir::Lifetime lifetime = ir::CallerLifetime;
  /// The local whose memory, or whose `scoped`, sets the limit.
  LocalId memory;
  /// The step by which that memory last got into a view.
  Location via;
};

Extent narrowest(Extent a, Extent b) { return b.lifetime > a.lifetime ? b : a; }

struct View {
  /// For a `ref` to a view, that of the view inside.
  Extent extent;
  /// For a `ref` to a view, that of the place that it names, and the local that has that place.
  Extent storage;
  LocalId target;
};

class EscapeChecker {
public:
  EscapeChecker(ir::Program& program, const ir::Function& function, Diagnostics& diagnostics)
      : program_(program), types_(program.types), function_(function), body_(*function.body),
        diagnostics_(diagnostics), viewed_(types_, body_) {}

  void run() {
    if (llvm::none_of(body_.locals,
                      [&](const ir::Local& local) { return types_.isView(local.type); }))
      return;
    views_ = IdVector<LocalId, View>(body_.locals.size());
    for (size_t index : llvm::seq(function_.signature.parameters.size())) {
      LocalId id(index);
      views_[id].storage = ownExtent(id);
      if (isRefToView(id)) views_[id].target = id;
      if (body_.locals[id].isScoped && !isRefToView(id)) views_[id].extent = ownExtent(id);
    }
    size_t errorsBefore = diagnostics_.count();
    for (const ir::Block& block : body_.blocks)
      for (const Instruction& instruction : block.instructions) visit(instruction);
    // A view that has escaped outlives its memory too, which would only repeat that error.
    if (diagnostics_.count() == errorsBefore) viewed_.check(diagnostics_);
  }

private:
  bool isView(LocalId id) { return id && types_.isView(body_.locals[id].type); }
  bool isRefToView(LocalId id) { return types_.isRefToView(body_.locals[id].type); }
  Extent ownExtent(LocalId id) const { return {body_.locals[id].lifetime, id, {}}; }

  void visit(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::RefOf: return visitRefOf(instruction);
      case Op::StackAlloc:
        views_[instruction.result].extent = ownExtent(instruction.result);
        return;
      case Op::Init: return visitInit(instruction);
      case Op::Assign:
      case Op::Exchange: visitStore(instruction); break;
      case Op::Call: visitCall(instruction); break;
      case Op::Return: return visitReturn(instruction);
      case Op::Constant:
      case Op::Global:
      case Op::SizeValue:
      case Op::Compute:
      case Op::Convert:
      case Op::Construct:
      case Op::Read:
      case Op::Move:
      case Op::Take:
      case Op::Release:
      case Op::End:
      case Op::Drop:
      case Op::Retain:
      case Op::Tag:
      case Op::CheckLive:
      case Op::CheckIndex:
      case Op::CheckUnlent:
      case Op::Length:
      case Op::View:
      case Op::StackFree:
      case Op::Upcast:
      case Op::Downcast:
      case Op::IsInstance:
      case Op::Retype:
      case Op::Isolate:
      case Op::Open:
      case Op::Close:
      case Op::Jump:
      case Op::Branch:
      case Op::Unreachable: break;
    }
    if (!isView(instruction.result)) return;
    if (instruction.place.base) return copy(instruction.result, instruction.place.base);
    for (auto [index, operand] : llvm::enumerate(instruction.operands))
      if (isView(operand) && !isScopedArgument(instruction, index))
        receive(instruction.result, operand, instruction.location);
    if (instruction.op == Op::View && isRefToView(instruction.result))
      copy(instruction.result, instruction.operand());
  }

  bool isScopedArgument(const Instruction& instruction, size_t index) {
    return instruction.op == Op::Call && !isRefToView(instruction.operands[index]) &&
           program_.signatureOf(instruction.detail.callee(), function_).parameters[index].isScoped;
  }

  /// A function type cannot say `scoped`.
  bool callsFunctionValue(const Instruction& call) const {
    ir::FunctionId callee = call.detail.callee().function;
    return callee && program_.functions[callee].kind == ir::FunctionKind::Virtual &&
           types_.isFunctionType(types_.unborrowed(body_.locals[call.operand()].type));
  }

  void copy(LocalId to, LocalId from) {
    views_[to] = views_[from];
    viewed_.addFlow(from, to);
    if (isRefToView(to)) viewed_.addAlias(from, to);
  }

  void receive(LocalId to, LocalId from, Location via) {
    Extent extent = views_[from].extent;
    extent.via = via;
    views_[to].extent = narrowest(views_[to].extent, extent);
    viewed_.addFlow(from, to);
  }

  /// The local that holds the view which a store to `place` would change.
  LocalId holderOf(LocalId base) const { return views_[base].target ? views_[base].target : base; }

  void visitRefOf(const Instruction& instruction) {
    LocalId base = instruction.place.base;
    checkViewable(instruction);
    View view;
    bool isOwnStorage = !types_.isIndirect(instruction.place, body_);
    if (isView(base)) view = views_[base];
    if (isOwnStorage) {
      view.storage = ownExtent(base);
      view.target = base;
    }
    if (isView(base)) viewed_.addFlow(base, instruction.result);
    if (isOwnStorage)
      viewed_.addLoan(instruction);
    else if (isRefToView(base))
      viewed_.addAlias(base, instruction.result);
    if (!isRefToView(instruction.result)) {
      if (isOwnStorage || isRefToView(base)) view.extent = view.storage;
      view.target = {};
    }
    views_[instruction.result] = view;
  }

  void checkViewable(const Instruction& instruction) {
    ir::TypeId type = body_.locals[instruction.place.base].type;
    bool isInUnion = false;
    for (const ir::Projection& projection : instruction.place.projections) {
      const ir::Nominal* nominal = types_.nominalOf(type);
      if (nominal && nominal->isPacked) {
        diagnostics_
            .error(ErrorKind::EscapeUnviewable, instruction.location,
                   format("`{0}` is packed, so no part of it can be viewed", nominal->name))
            .help("copy the part to a local, and `set` it back afterwards");
      }
      type = types_.project(type, projection);
      isInUnion |= nominal && nominal->isUnion;
    }
    if (isInUnion && ir::hasPadding(types_, type)) {
      diagnostics_
          .error(ErrorKind::TypeBytes, instruction.location,
                 format("`{0}` has padding, so it cannot be viewed in a union", types_.name(type)))
          .help("copy it to a local, and `set` it back afterwards");
    }
  }

  /// The error for the value of a function's own block is that it is returned.
  bool isReturned(LocalId id) const {
    return llvm::any_of(body_.blocks, [&](const ir::Block& block) {
      return block.terminator().op == Op::Return && block.terminator().operands.front() == id;
    });
  }

  void visitInit(const Instruction& instruction) {
    LocalId id = instruction.place.base;
    LocalId value = instruction.operand();
    if (!isView(id)) return;
    const ir::Local& local = body_.locals[id];
    if (isRefToView(id)) {
      bool namesOnePlace =
          !views_[id].storage.memory && views_[value].storage.lifetime <= local.lifetime;
      if (!namesOnePlace)
        diagnostics_.error(ErrorKind::EscapeRefToView, instruction.location,
                           "a `ref` to a view cannot be the value of a block or a branch");
      return copy(id, value);
    }
    if (!local.name && views_[value].extent.lifetime > local.lifetime && !isReturned(id))
      return report(ErrorKind::EscapeBlock, instruction,
                    "this view is the value of a block that its memory ends with",
                    views_[value].extent);
    receive(id, value, instruction.location);
    if (local.isScoped) views_[id].extent = ownExtent(id);
  }

  void visitStore(const Instruction& instruction) {
    LocalId value = instruction.operand();
    if (!isView(value)) return;
    LocalId holder = holderOf(instruction.place.base);
    viewed_.addFlow(value, holder);
    if (views_[value].extent.lifetime <= views_[instruction.place.base].extent.lifetime) return;
    report(ErrorKind::EscapeStore, instruction,
           format("this view does not last as long as {0}, where it is stored",
                  describeHolder(holder)),
           views_[value].extent);
  }

  /// A callee may store any view that it gets into any view that it gets by `ref`.
  void visitCall(const Instruction& call) {
    for (LocalId receiver : call.operands) {
      if (!isRefToView(receiver) || !types_.is(body_.locals[receiver].type, ir::TypeKind::Ref))
        continue;
      for (auto [index, other] : llvm::enumerate(call.operands)) {
        if (other == receiver || !isView(other) || isScopedArgument(call, index)) continue;
        viewed_.addFlow(other, holderOf(receiver));
        if (views_[other].extent.lifetime <= views_[receiver].extent.lifetime) continue;
        report(ErrorKind::EscapeArgument, call,
               format("this call could store argument {0} in {1}, which lasts longer", index + 1,
                      describeHolder(holderOf(receiver))),
               views_[other].extent);
        return;
      }
    }
  }

  void visitReturn(const Instruction& instruction) {
    LocalId value = instruction.operand();
    if (isView(value) && views_[value].extent.lifetime != ir::CallerLifetime)
      report(ErrorKind::EscapeReturn, instruction,
             "this view is returned, but its memory ends with the function", views_[value].extent);
  }

  std::string describeHolder(LocalId id) const {
    return body_.locals[id].name ? format("`{0}`", body_.locals[id].name) : "the view";
  }

  void report(ErrorKind kind, const Instruction& at, std::string message, Extent extent) {
    const ir::Local& memory = body_.locals[extent.memory];
    std::string what = "it shows this memory, which ends with its block or statement";
    if (memory.name) what = format("it shows `{0}`, which ends with its block", memory.name);
    if (memory.isScoped) what = format("`{0}` is `scoped`, so nothing may keep it", memory.name);
    Diagnostic& error =
        diagnostics_.error(kind, at.location, std::move(message)).note(memory.location, what);
    if (extent.via && extent.via != at.location && extent.via != memory.location)
      error.note(extent.via, "the view passes through here");
    error.help(kind == ErrorKind::EscapeArgument && !callsFunctionValue(at)
                   ? "if the callee does not keep it, mark that parameter `scoped`"
                   : "view memory that lasts longer, such as an array or a parameter's");
  }

  ir::Program& program_;
  ir::Types& types_;
  const ir::Function& function_;
  const ir::Body& body_;
  Diagnostics& diagnostics_;
  IdVector<LocalId, View> views_;
  ViewedOwners viewed_;
};

} // namespace

void checkEscapes(ir::Program& program, const ir::Function& function, Diagnostics& diagnostics) {
  EscapeChecker(program, function, diagnostics).run();
}

} // namespace glen::ownership
