#include "opt/frames/owner_flow.h"

namespace glen::opt {

using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::Role;
using ir::TypeId;

OwnerFlows::OwnerFlows(mono::Module& module, const ReachedFunctions& reached)
    : module_(module), types_(module.types) {
  for (ir::FunctionId id : reached.keys())
    if (module.functions[id].body) findUnsuitableLists(module.functions[id]);
}

void OwnerFlows::findUnsuitableLists(const mono::Instance& function) {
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
      if (instruction.op != Op::Call) continue;
      Role role = module_.functions[instruction.detail.callee().function].role;
      if (role == Role::Grows) exposed.erase(instruction.operand());
      if (role == Role::ShowsCapacity && !module_.program.isLibrary(function))
        unsuitable_.insert(objectOf(instruction.operand()));
    }
  }
  unsuitable_.insert_range(llvm::make_second_range(exposed));
}

TypeId OwnerFlows::arrayOf(TypeId type) const {
  if (types_.is(type, ir::NominalKind::Object)) {
    const ir::Nominal& nominal = *types_.nominalOf(type);
    if (!module_.program.isLibrary(nominal) || nominal.declaredDrop ||
        nominal.variants.front().fields.size() != 1 || unsuitable_.contains(type))
      return {};
    type = types_.fields(type).front();
  }
  bool isSuitable = types_.is(type, ir::TypeKind::Array) && !module_.placements.isChecked(type) &&
                    !module_.placements.hasColumns(types_[type].element());
  return isSuitable ? type : TypeId();
}

std::optional<OwnerFlow> OwnerFlows::follow(const BodyIndex& index, LocalId owner) const {
  OwnerFlow flow;
  llvm::SmallSetVector<LocalId, 8> owners;
  owners.insert(owner);
  for (size_t next = 0; next < owners.size(); ++next) {
    LocalId id = owners[next];
    if (!arrayOf(index.typeOf(id)) || index.isExposed(id)) return std::nullopt;
    flow.isList |= !types_.is(index.typeOf(id), ir::TypeKind::Array);
    for (Position at : index.usesOf(id)) {
      const Instruction& use = index[at];
      bool isAccess = use.place.base == id && types_.isIndirect(use.place, index.body());
      if (use.op == Op::Init)
        owners.insert(use.place.base);
      else if (use.op == Op::Move || use.op == Op::Construct)
        owners.insert(use.result);
      else if (use.op == Op::Return)
        flow.isReturned = true;
      else if (isAccess ? use.op == Op::Take
                        : !llvm::is_contained({Op::Read, Op::Length, Op::Drop}, use.op))
        return std::nullopt;
    }
  }
  return flow;
}

} // namespace glen::opt
