// Writes the loops that take the place of a chain's lists.
#include "opt/edit/splice.h"
#include "opt/fusion/chain.h"

namespace glen::opt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

class ChainWriter {
public:
  ChainWriter(mono::Module& module, ir::Body& body, const Chain& chain)
      : module_(module), body_(body), chain_(chain) {}

  void run() {
    if (chain_.countedStage) count_ = body_.locals.add({.type = ir::IntType});
    for (Position at : chain_.result().lengths) replaceLength(at);
    if (chain_.loop) replaceElement(*chain_.loop);
    for (size_t position : llvm::reverse(llvm::seq(chain_.stages.size())))
      if (chain_.stages[position].isRehearsed) rehearse(position);
    for (ir::Block& block : body_.blocks)
      llvm::erase_if(block.instructions,
                     [&](const Instruction& each) { return chain_.isOfLists(each); });
  }

private:
  void replaceLength(Position at) {
    Instruction& length = body_.blocks[at.block].instructions[at.index];
    length.detail = {};
    if (count_ && !(chain_.loop && at == chain_.loop->length)) {
      length.op = Op::Read;
      length.operands = {};
      length.place = {count_};
    } else {
      length.op = Op::Length;
      length.operands = module_.program.arena.copy(ArrayRef<LocalId>(chain_.source()));
    }
  }

  void replaceElement(const ElementLoop& loop) {
    std::vector<Instruction>& code = body_.blocks[loop.element.block].instructions;
    Instruction read = code[loop.element.index];
    // What the stages give has its count already.
    auto next = code.begin() + loop.element.index + 1;
    if (next->op == Op::Retain && next->operand() == read.result) code.erase(next);
    Splice splice(module_, body_, loop.element);
    runStages(splice, chain_.stages.size(), read.place.projections.front().position(), loop.latch,
              read.result);
    std::move(splice).finish();
  }

  void rehearse(size_t last) {
    Splice splice(module_, body_, chain_.stages[last].uses.origin);
    bool counts = last == chain_.countedStage;
    LocalId counter = splice.addLocal(ir::IntType);
    splice.add({.op = Op::Init, .place = {counter}}, splice.integer(0));
    if (counts) splice.add({.op = Op::Init, .place = {count_}}, splice.integer(0));
    BlockId header = splice.addBlock(/*isInNewLoop=*/true);
    BlockId first = splice.addBlock(/*isInNewLoop=*/true);
    BlockId latch = splice.addBlock(/*isInNewLoop=*/true);
    BlockId exit = splice.addBlock();
    splice.jump(header);

    splice.begin(header);
    LocalId position = splice.read({counter});
    LocalId length = splice.compute(ir::IntType, {.op = Op::Length}, chain_.source());
    splice.branch(splice.compute(ir::BoolType, {.op = Op::Compute, .detail = ir::Operation::Less},
                                 {position, length}),
                  first, exit);
    splice.begin(first);
    splice.dropIfNeeded(runStages(splice, last + 1, position, latch, {}));
    if (counts) splice.increment(count_);
    splice.jump(latch);
    splice.begin(latch);
    splice.increment(counter);
    splice.jump(header);
    splice.begin(exit);
    std::move(splice).finish();
  }

  /// Passes the source's element at `position` through the first `count` stages, and goes to
  /// `rejected` if a filter leaves it out. What comes through is in `result`, if that is given.
  LocalId runStages(Splice& splice, size_t count, LocalId position, BlockId rejected,
                    LocalId result) {
    ArrayRef<Stage> stages = ArrayRef(chain_.stages).take_front(count);
    auto localForItemAfter = [&](size_t done) {
      bool isFinal = llvm::all_of(stages.drop_front(done), std::mem_fn(&Stage::isFilter));
      return isFinal ? result : LocalId();
    };
    ir::Projection element{ir::Projection::Kind::Element, position.index};
    LocalId item = splice.read({chain_.source(), element}, localForItemAfter(0));
    for (auto [done, stage] : llvm::enumerate(stages)) {
      splice.location = stage.location;
      if (mustCheckItems(module_.types, body_, chain_, done))
        splice.add({.op = Op::CheckLive}, item);
      LocalId answer =
          callStep(splice, stage, item, stage.isFilter ? LocalId() : localForItemAfter(done + 1));
      if (stage.isFilter)
        skipUnless(splice, answer, item, rejected);
      else
        splice.dropIfNeeded(std::exchange(item, answer));
    }
    return item;
  }

  LocalId callStep(Splice& splice, const Stage& stage, LocalId item, LocalId result) {
    const ir::Callee* callee = module_.program.arena.make(ir::Callee{.function = stage.step});
    return splice.compute(module_.functions[stage.step].signature.result.id,
                          {.op = Op::Call, .result = result, .detail = callee},
                          {stage.callable, item});
  }

  static void skipUnless(Splice& splice, LocalId isKept, LocalId item, BlockId rejected) {
    BlockId left = splice.addBlock(/*isInNewLoop=*/true);
    BlockId kept = splice.addBlock(/*isInNewLoop=*/true);
    splice.branch(isKept, kept, left);
    splice.begin(left);
    splice.dropIfNeeded(item);
    splice.jump(rejected);
    splice.begin(kept);
  }

  mono::Module& module_;
  ir::Body& body_;
  const Chain& chain_;
  /// The length that the last list would have had, if a rehearsal counts it.
  LocalId count_;
};

} // namespace

void fuse(mono::Module& module, ir::Body& body, const Chain& chain) {
  ChainWriter(module, body, chain).run();
}

} // namespace glen::opt
