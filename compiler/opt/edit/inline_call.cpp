#include "opt/edit/inline_call.h"

#include "opt/edit/rename.h"
#include "opt/edit/splice.h"

namespace glen::opt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// The library may see a layout, but a function of the user's that does so pins it.
bool seesLayout(const mono::Instance& callee) {
  return callee.isUnsafe || callee.kind == ir::FunctionKind::Extern ||
         callee.builtin == ir::Builtin::SizeOf || callee.builtin == ir::Builtin::AlignOf;
}

class Inliner {
public:
  Inliner(mono::Module& module, ir::Body& body, Position at, const mono::Instance& callee)
      : module_(module), body_(body), callee_(callee),
        call_(body.blocks[at.block].instructions[at.index]), splice_(module, body, at) {}

  void run() && {
    copyLocals();
    passArguments();
    const ir::Body& source = *callee_.body;
    result_ = splice_.addLocal(body_.locals[call_.result].type);
    for (BlockId id : source.blocks.ids())
      blocks_.add(id.index == 0 ? BlockId() : splice_.addBlock(source.blocks[id].isInLoop));
    if (source.blocks.size() > 1) exit_ = splice_.addBlock();
    for (BlockId id : source.blocks.ids()) {
      if (blocks_[id]) splice_.begin(blocks_[id]);
      for (const Instruction& instruction : source.blocks[id].instructions) copy(instruction);
    }
    if (exit_) splice_.begin(exit_);
    splice_.add({.op = Op::Move, .result = call_.result, .place = {result_}});
    std::move(splice_).finish();
  }

private:
  /// The copies are not marked as frozen, since the callee's marks held only until it returned.
  void copyLocals() {
    for (const ir::Local& local : callee_.body->locals) {
      LocalId copy = splice_.addLocal(local.type);
      body_.locals[copy].name = local.name;
      locals_.add(copy);
    }
  }

  /// A lent argument is read with no count, since the body takes its own.
  void passArguments() {
    for (auto [index, operand] : llvm::enumerate(call_.operands)) {
      ir::TypeId type = body_.locals[operand].type;
      LocalId argument = module_.types.isCopyable(type)
                             ? splice_.compute(type, {.op = Op::Read, .place = {operand}})
                             : operand;
      splice_.add({.op = Op::Init, .place = {locals_[LocalId(index)]}}, argument);
    }
  }

  void copy(const Instruction& original) {
    Instruction instruction =
        renamed(module_.program.arena, original, [&](LocalId id) { return locals_[id]; });
    if (callee_.usesCallerSite) instruction.location = call_.location;
    if (instruction.op == Op::Return) {
      splice_.add({.op = Op::Init, .place = {result_}}, instruction.operands);
      if (exit_) splice_.jump(exit_);
      return;
    }
    for (BlockId& target : instruction.targets)
      if (target) target = blocks_[target];
    splice_.add(instruction, instruction.operands);
  }

  mono::Module& module_;
  ir::Body& body_;
  const mono::Instance& callee_;
  Instruction call_;
  Splice splice_;
  IdVector<LocalId, LocalId> locals_;
  /// Absent for the entry, which goes on in the block of the call.
  IdVector<BlockId, BlockId> blocks_;
  BlockId exit_;
  LocalId result_;
};

} // namespace

bool canInline(const mono::Module& module, const mono::Instance& callee) {
  if (!callee.body || callee.kind != ir::FunctionKind::Ordinary || callee.isUnsafe ||
      callee.inlining == ir::Inlining::Never || !callee.body->pureBlocks.empty())
    return false;
  bool returns = false;
  for (const ir::Block& block : callee.body->blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.op == Op::StackAlloc) return false;
      if (instruction.op == Op::Call &&
          seesLayout(module.functions[instruction.detail.callee().function]))
        return false;
      returns |= instruction.op == Op::Return;
    }
  }
  return returns;
}

void inlineCall(mono::Module& module, ir::Body& body, Position at, const mono::Instance& callee) {
  LocalId result = body.blocks[at.block].instructions[at.index].result;
  Inliner(module, body, at, callee).run();
  for (ir::Block& block : body.blocks)
    llvm::erase_if(block.instructions, [&](const Instruction& instruction) {
      return instruction.op == Op::Call && instruction.result == result;
    });
}

} // namespace glen::opt
