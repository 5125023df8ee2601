#include "opt/order/call_expression.h"

namespace glen::opt {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

constexpr size_t MostSteps = 24;

/// Whether the instruction gives a value that depends on its operands and on memory alone.
bool isStep(ir::Types& types, const Instruction& instruction, const BodyIndex& index) {
  return llvm::is_contained({Op::Constant, Op::Global, Op::Compute, Op::Convert, Op::Construct,
                             Op::Read, Op::RefOf, Op::View, Op::Length},
                            instruction.op) &&
         types.isCopyable(index.typeOf(instruction.result));
}

bool isSameConstant(const ir::Constant& a, const ir::Constant& b) {
  auto isSamePart = [](const ir::Constant* x, const ir::Constant* y) {
    return isSameConstant(*x, *y);
  };
  return a.kind == b.kind && a.text == b.text && a.integer == b.integer &&
         llvm::bit_cast<uint64_t>(a.real) == llvm::bit_cast<uint64_t>(b.real) &&
         std::ranges::equal(a.parts, b.parts, isSamePart);
}

/// For two instructions of one op.
bool haveSameDetail(const Instruction& a, const Instruction& b) {
  if (a.op == Op::Constant) return isSameConstant(a.detail.constant(), b.detail.constant());
  if (a.op == Op::Global) return a.detail.global() == b.detail.global();
  if (a.op == Op::Compute) return a.detail.operation() == b.detail.operation();
  if (a.op == Op::Construct)
    return a.detail.construction().variant == b.detail.construction().variant;
  return a.op != Op::Call || a.detail.callee().function == b.detail.callee().function;
}

/// The positions of elements are operands, and so are compared apart.
bool isSameProjection(const ir::Projection& a, const ir::Projection& b) {
  return a.kind == b.kind && (a.kind == ir::Projection::Kind::Element ||
                              (a.index == b.index && a.variant == b.variant));
}

SmallVector<LocalId, 4> inputsOf(const Instruction& instruction) {
  SmallVector<LocalId, 4> inputs;
  ir::forEachUse(instruction, [&](LocalId id) { inputs.push_back(id); });
  return inputs;
}

} // namespace

std::optional<CallExpression> CallExpression::at(ir::Types& types, const BodyIndex& index,
                                                 Position call) {
  CallExpression expression;
  expression.steps_.push_back(call);
  for (size_t next = 0; next < expression.steps_.size(); ++next) {
    if (next == MostSteps) return std::nullopt;
    for (LocalId input : inputsOf(index[expression.steps_[next]])) {
      if (!index.isSteady(input)) return std::nullopt;
      std::optional<Position> definition = index.definitionOf(input);
      if (definition && definition->block == call.block && isStep(types, index[*definition], index))
        expression.steps_.push_back(*definition);
      else
        expression.roots_.insert(input);
    }
  }
  llvm::sort(expression.steps_);
  return expression;
}

bool CallExpression::isEqualTo(const CallExpression& other, const BodyIndex& index) const {
  return isSame(index[call()], index[other.call()], other, index);
}

bool CallExpression::isSame(const Instruction& own, const Instruction& others,
                            const CallExpression& other, const BodyIndex& index) const {
  auto isSameInput = [&](LocalId a, LocalId b) {
    if (roots_.contains(a) || other.roots_.contains(b))
      return a == b && roots_.contains(a) && other.roots_.contains(b);
    return isSame(index[*index.definitionOf(a)], index[*index.definitionOf(b)], other, index);
  };
  return own.op == others.op && index.typeOf(own.result) == index.typeOf(others.result) &&
         haveSameDetail(own, others) &&
         std::ranges::equal(own.place.projections, others.place.projections, isSameProjection) &&
         std::ranges::equal(inputsOf(own), inputsOf(others), isSameInput);
}

bool CallExpression::hasRootsBefore(Position start, const BodyIndex& index) const {
  return llvm::all_of(roots_, [&](LocalId root) {
    return index.isParameter(root) || *index.definitionOf(root) < start;
  });
}

} // namespace glen::opt
