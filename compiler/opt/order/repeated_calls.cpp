// A call that only reads gives the same number again, while its arguments and what it reads stay
// the same. So equal calls, and the runs of one call in a loop, share a result:
//
//     known = false                                  // before the loop, or the first of them
//     if not known { result = f(x); known = true }   // in place of each
//
// The first of them still runs where it did, so it traps or hangs exactly when it would have. This
// is for callees with loops. LLVM inlines the others, and merges and hoists what is in them.
#include "opt/edit/splice.h"
#include "opt/order/call_expression.h"
#include "opt/order/footprints.h"
#include "opt/passes.h"

namespace glen::opt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// Each attempt takes time in proportion to its function, so a very long one gets fewer.
constexpr size_t InstructionsForAttempts = 200'000;

/// Equal calls, and the place from which they share their result.
struct Sharing {
  Position start;
  SmallVector<Position, 2> calls;
};

class SharingFinder {
public:
  SharingFinder(mono::Module& module, const mono::Instance& function, Footprints& footprints,
                ArrayRef<Position> calls)
      : module_(module), function_(function), footprints_(footprints),
        index_(module.types, function) {
    for (Position call : calls)
      if (auto expression = CallExpression::at(module.types, index_, call))
        expressions_.push_back(std::move(*expression));
  }

  std::vector<Sharing> run() {
    std::vector<Sharing> found;
    attemptsLeft_ = InstructionsForAttempts / sizeOf(index_.body());
    for (ArrayRef<CallExpression> rest = expressions_; !rest.empty() && attemptsLeft_ > 0;
         rest.consume_front()) {
      if (sharing_.contains(index_[rest.front().call()].result)) continue;
      if (std::optional<Sharing> sharing = findSharing(rest)) {
        for (Position call : sharing->calls) sharing_.insert(index_[call].result);
        found.push_back(std::move(*sharing));
      }
    }
    return found;
  }

private:
  /// For the first of `expressions`, from as far out as it can be.
  std::optional<Sharing> findSharing(ArrayRef<CallExpression> expressions) {
    const CallExpression& first = expressions.front();
    auto equals = llvm::filter_to_vector<2>(expressions.drop_front(), [&](auto& other) {
      return !sharing_.contains(index_[other.call()].result) && first.isEqualTo(other, index_);
    });
    SmallVector<Position, 4> starts;
    for (Loop loop : index_.loopsAround(first.call().block))
      starts.push_back(index_.endOf(index_.predecessorsOf(loop.header).front()));
    if (!equals.empty()) starts.push_back(first.steps().front());
    for (Position start : starts) {
      if (!holdsFrom(start, first)) continue;
      Sharing sharing{start, {first.call()}};
      for (const CallExpression& other : equals)
        if (holdsFrom(start, other)) sharing.calls.push_back(other.call());
      if (sharing.calls.size() > 1 || start.block != first.call().block) return sharing;
    }
    return std::nullopt;
  }

  /// Whether `start` always runs before all of the expression, and nothing in between changes its
  /// value.
  bool holdsFrom(Position start, const CallExpression& expression) {
    if (attemptsLeft_ == 0 || !expression.hasRootsBefore(start, index_) ||
        expression.steps().front() < start)
      return false;
    --attemptsLeft_;
    if (!index_.dominates(start, expression.call())) return false;
    auto isFrozen = [&](LocalId root) {
      return isDeeplyFrozen(module_.types, function_, index_, root);
    };
    if (llvm::all_of(expression.roots(), isFrozen)) return true;
    Footprint needed;
    for (Position step : expression.steps()) needed |= footprints_.of(step, index_);
    for (LocalId argument : index_[expression.call()].operands)
      needed |= footprints_.ofUsing(index_.typeOf(argument));
    Footprint others;
    for (Position at : index_.between(start, expression.call()))
      others |= footprints_.of(at, index_);
    return !needed.dependsOn(others);
  }

  mono::Module& module_;
  const mono::Instance& function_;
  Footprints& footprints_;
  BodyIndex index_;
  std::vector<CallExpression> expressions_;
  /// The results of the calls that share one already.
  DenseSet<LocalId> sharing_;
  size_t attemptsLeft_ = 0;
};

/// The variables in which a result is kept.
struct Memo {
  LocalId isKnown;
  LocalId result;
};

void forget(mono::Module& module, ir::Body& body, Position start, Memo memo) {
  Splice splice(module, body, start);
  for (LocalId variable : {memo.isKnown, memo.result})
    splice.add({.op = Op::Init, .place = {variable}}, splice.zero(body.locals[variable].type));
  std::move(splice).finish();
}

void callUnlessKnown(mono::Module& module, ir::Body& body, Position at, Memo memo) {
  Instruction& replaced = body.blocks[at.block].instructions[at.index];
  Instruction call = replaced;
  replaced = {.op = Op::Read,
              .location = call.location,
              .result = std::exchange(call.result, {}),
              .pureBlock = call.pureBlock,
              .place = {memo.result}};
  Splice splice(module, body, at);
  BlockId unknown = splice.addBlock();
  BlockId known = splice.addBlock();
  splice.branch(splice.read({memo.isKnown}), known, unknown);
  splice.begin(unknown);
  splice.add({.op = Op::Assign, .place = {memo.result}},
             splice.compute(body.locals[memo.result].type, call, call.operands));
  splice.add({.op = Op::Assign, .place = {memo.isKnown}}, splice.integer(1, ir::BoolType));
  splice.jump(known);
  splice.begin(known);
  std::move(splice).finish();
}

void share(mono::Module& module, ir::Body& body, ArrayRef<Sharing> sharings) {
  struct Edit {
    Position at;
    bool isCall;
    Memo memo;
  };
  std::vector<Edit> edits;
  for (const Sharing& sharing : sharings) {
    Position first = sharing.calls.front();
    ir::TypeId type = body.locals[body.blocks[first.block].instructions[first.index].result].type;
    Memo memo{body.locals.add({.type = ir::BoolType}), body.locals.add({.type = type})};
    edits.push_back({sharing.start, false, memo});
    for (Position call : sharing.calls) edits.push_back({call, true, memo});
  }
  llvm::sort(edits, [](const Edit& a, const Edit& b) {
    return std::tie(a.at, a.isCall, a.memo.result) > std::tie(b.at, b.isCall, b.memo.result);
  });
  for (const Edit& edit : edits)
    (edit.isCall ? callUnlessKnown : forget)(module, body, edit.at, edit.memo);
}

bool isWorthSharing(mono::Module& module, const Footprints& footprints, const Instruction& call,
                    const ir::Body& body) {
  const Footprint& callee = footprints.of(call.detail.callee().function);
  auto isLent = [&](LocalId id) { return module.types.isCopyable(body.locals[id].type); };
  return module.types[body.locals[call.result].type].isNumberOrBool() && callee.onlyReads() &&
         !callee.isAskedFor && callee.steps == Footprint::Unbounded &&
         llvm::all_of(call.operands, isLent);
}

} // namespace

void shareRepeatedCalls(mono::Module& module, ir::FunctionId id, Footprints& footprints) {
  mono::Instance& function = module.functions[id];
  ir::Body& body = *function.body;
  SmallVector<Position> calls;
  for (BlockId block : body.blocks.ids())
    for (auto [index, instruction] : llvm::enumerate(body.blocks[block].instructions))
      if (instruction.op == Op::Call && isWorthSharing(module, footprints, instruction, body))
        calls.push_back({block, static_cast<uint32_t>(index)});
  if (!calls.empty()) share(module, body, SharingFinder(module, function, footprints, calls).run());
}

} // namespace glen::opt
