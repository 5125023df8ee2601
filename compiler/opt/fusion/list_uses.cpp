#include "opt/fusion/list_uses.h"

namespace glen::opt {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// Files one use of an alias under its kind. False if it is of no kind that is known.
bool classify(const mono::Module& module, const Instruction& use, Position at, ListUses& uses) {
  ArrayRef<ir::Projection> path = use.place.projections;
  bool isOfElement = !path.empty() && path.front().kind == ir::Projection::Kind::Element;
  bool isLength = use.op == Op::Length ||
                  (use.op == Op::Call &&
                   module.functions[use.detail.callee().function].builtin == ir::Builtin::Length);
  (use.op == Op::Drop ? uses.drops : uses.all).push_back(at);
  if (isLength)
    uses.lengths.push_back(at);
  else if (use.op == Op::Call)
    uses.calls.push_back(at);
  else if (use.op == Op::Read && isOfElement && path.size() == 1)
    uses.elements.push_back(at);
  else if (use.op == Op::Init)
    uses.aliases.insert(use.place.base);
  // The only field of a list is its array.
  else if ((use.op == Op::Read && !isOfElement) || use.op == Op::Move || use.op == Op::View)
    uses.aliases.insert(use.result);
  else
    return llvm::is_contained({Op::Drop, Op::CheckLive, Op::CheckUnlent}, use.op);
  return true;
}

/// The variable that `value` is a copy of, if it is read for one use alone.
LocalId variableReadFor(const BodyIndex& index, LocalId value) {
  const Instruction* read = index.definitionOf(value, Op::Read);
  bool isSole = read && read->place.isLocal() && index.usesOf(value).size() == 1;
  return isSole ? read->place.base : LocalId();
}

const Instruction* computationOf(const BodyIndex& index, LocalId value, ir::Operation operation) {
  const Instruction* compute = index.definitionOf(value, Op::Compute);
  return compute && compute->detail.operation() == operation ? compute : nullptr;
}

bool startsAtZero(const BodyIndex& index, LocalId counter) {
  const Instruction* init = index.definitionOf(counter, Op::Init);
  const Instruction* first = init ? index.definitionOf(init->operand(), Op::Constant) : nullptr;
  return first && first->detail.constant().integer == 0;
}

/// Whether the block does nothing but add one to `counter`.
bool onlyIncrements(const BodyIndex& index, ir::BlockId latch, LocalId counter) {
  ArrayRef<Instruction> code = index.body().blocks[latch].instructions;
  constexpr size_t ReadAddAssignJump = 4;
  if (code.size() != ReadAddAssignJump || code[2].op != Op::Assign) return false;
  const Instruction* sum = computationOf(index, code[2].operand(), ir::Operation::Increment);
  return sum && code[2].place.base == counter && variableReadFor(index, sum->operand()) == counter;
}

} // namespace

bool ListUses::isNamedBy(const Instruction& instruction) const {
  bool isNamed = instruction.result && aliases.contains(instruction.result);
  ir::forEachUse(instruction, [&](LocalId id) { isNamed |= aliases.contains(id); });
  return isNamed;
}

std::optional<ListUses> findUses(const mono::Module& module, const BodyIndex& index, LocalId list) {
  ListUses uses{.origin = *index.definitionOf(list)};
  uses.aliases.insert(list);
  for (size_t next = 0; next < uses.aliases.size(); ++next) {
    LocalId alias = uses.aliases[next];
    if (!index.isSteady(alias)) return std::nullopt;
    for (Position at : index.usesOf(alias))
      if (!classify(module, index[at], at, uses)) return std::nullopt;
  }
  std::vector<Position> beforeUses = index.between(uses.origin, uses.all);
  if (llvm::any_of(uses.drops, [&](Position at) { return llvm::binary_search(beforeUses, at); }))
    return std::nullopt;
  return uses;
}

LocalId originOf(const BodyIndex& index, LocalId alias) {
  while (std::optional<Position> at = index.definitionOf(alias)) {
    const Instruction& definition = index[*at];
    if (definition.op == Op::Call) return alias;
    if (!llvm::is_contained({Op::Init, Op::View, Op::Read, Op::Move}, definition.op)) break;
    alias = definition.operands.empty() ? definition.place.base : definition.operand();
  }
  return {};
}

std::optional<ElementLoop> findElementLoop(const BodyIndex& index, const ListUses& uses) {
  if (uses.elements.size() != 1) return std::nullopt;
  ElementLoop loop{.element = uses.elements.front()};
  LocalId counter = variableReadFor(index, index[loop.element].place.projections[0].position());
  // It is read for the test, for the element and for the sum, which is then assigned to it.
  constexpr size_t UsesOfCounter = 4;
  if (!counter || index.usesOf(counter).size() != UsesOfCounter || !startsAtZero(index, counter))
    return std::nullopt;

  ArrayRef<ir::BlockId> intoFirst = index.predecessorsOf(loop.element.block);
  if (intoFirst.size() != 1) return std::nullopt;
  loop.header = intoFirst.front();
  ArrayRef<ir::BlockId> intoHeader = index.predecessorsOf(loop.header);
  if (intoHeader.size() != 2 || intoHeader.front() != index.definitionOf(counter)->block)
    return std::nullopt;
  loop.latch = intoHeader.back();
  if (!onlyIncrements(index, loop.latch, counter)) return std::nullopt;

  const ir::Block& header = index.body().blocks[loop.header];
  const Instruction& branch = header.terminator();
  if (branch.op != Op::Branch || branch.targets[0] != loop.element.block) return std::nullopt;
  const Instruction* test = computationOf(index, branch.operand(), ir::Operation::Less);
  if (!test || variableReadFor(index, test->operand()) != counter) return std::nullopt;
  std::optional<Position> length = index.definitionOf(test->operands.back());
  if (!length || !llvm::is_contained(uses.lengths, *length) ||
      index.usesOf(test->operands.back()).size() != 1)
    return std::nullopt;
  loop.length = *length;

  // What comes before the element will run for those that a filter leaves out, too.
  auto isPlumbing = [&](const Instruction& instruction) {
    return uses.isNamedBy(instruction) || &instruction == test || &instruction == &branch ||
           (instruction.op == Op::Read && instruction.place.base == counter);
  };
  ArrayRef<Instruction> first = index.body().blocks[loop.element.block].instructions;
  if (!llvm::all_of(header.instructions, isPlumbing) ||
      !llvm::all_of(first.take_front(loop.element.index), isPlumbing))
    return std::nullopt;
  return loop;
}

} // namespace glen::opt
