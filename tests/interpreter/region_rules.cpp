#include "tests/interpreter/region_rules.h"

namespace glen::interpreter {
namespace {

using ir::Op;
using ir::Permission;

/// The region that is written for the target of a reference or a view, if any.
Symbol targetRegionOf(const ir::Types& types, const ir::AnnotatedType& type) {
  if (type.regions.region || !types.isReference(type.id)) return type.regions.region;
  return type.regions.argument(0).region;
}

/// The caller chooses what meets such a bound, and it may write to whatever the caller can.
bool hasImpureBound(const ir::Function& function) {
  return llvm::any_of(function.generics->bounds,
                      [](const ir::Bound& bound) { return !bound.signature.isPure; });
}

Permission permissionOf(const ir::Function& function, Symbol region) {
  if (region == word::Any) return Permission::ReadOnly;
  for (const ir::RegionParameter& declared : function.generics->regions)
    if (declared.name == region) return declared.permission;
  return Permission::Writable;
}

void recordSignature(const ir::Types& types, const ir::Function& function, FunctionRules& rules) {
  // A nested function has the generics of another, and may run after that has returned.
  if (function.isNested() || function.kind == ir::FunctionKind::Bridge) return;
  rules.isPure = function.signature.isPure;
  if (rules.isPure) return;
  for (auto [index, parameter] : llvm::enumerate(function.signature.parameters)) {
    if (!types.canBeStale(parameter.type.id)) continue;
    Permission permission = permissionOf(function, targetRegionOf(types, parameter.type));
    if (permission == Permission::Immutable)
      rules.immutableParameters.push_back(index);
    else if (permission == Permission::ReadOnly && !hasImpureBound(function))
      rules.readOnlyParameters.push_back(index);
  }
}

bool isPureIndirectCall(const ir::Program& program, const ir::Function& caller,
                        const ir::Callee& callee) {
  if (callee.bound) return program.signatureOf(callee, caller).isPure;
  const ir::Function& function = program.functions[callee.function];
  return function.kind == ir::FunctionKind::Virtual && function.signature.isPure;
}

FunctionRules::Role roleOf(const ir::Program& program, ir::FunctionId id) {
  using Role = FunctionRules::Role;
  if (id == program.isolates.open) return Role::OpensIsolate;
  if (id == program.isolates.close) return Role::ClosesIsolate;
  const ir::Function& function = program.functions[id];
  bool thaws = program.isLibrary(function) && function.name == intern("thaw");
  return thaws && !function.isNested() ? Role::ThawsElements : Role::None;
}

FunctionRules rulesOf(ir::Program& program, const ir::Function& function) {
  FunctionRules rules;
  recordSignature(program.types, function, rules);
  for (const ir::Block& block : function.body->blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.op == Op::Call &&
          isPureIndirectCall(program, function, instruction.detail.callee()))
        rules.pureCalls.insert(instruction.result);
    }
  }
  return rules;
}

} // namespace

RegionRules::RegionRules(ir::Program& program) : functions_(program.functions.size()) {
  for (ir::FunctionId id : program.functions.ids()) {
    ir::Function& function = program.functions[id];
    if (!function.body) continue;
    functions_[id] = rulesOf(program, function);
    functions_[id].role = roleOf(program, id);
    // A location would not do, since the functions that sema generates share theirs.
    function.position = id.index;
  }
  const ir::Types& types = program.types;
  for (const ir::Nominal& nominal : types.nominals) {
    if (nominal.kind == ir::NominalKind::Lambda) continue;
    for (const ir::Variant& variant : nominal.variants) {
      for (const ir::Field& field : variant.fields) {
        if (types.isReference(field.type.id) && !targetRegionOf(types, field.type))
          plainReferences_.insert(&field);
        if (!types[field.type.id].hasParameter && field.type.regions.empty())
          unannotated_.insert(&field);
      }
    }
  }
}

const FunctionRules& RegionRules::of(const mono::Instance& instance) const {
  return instance.body ? functions_[ir::FunctionId(instance.position)] : withoutBody_;
}

} // namespace glen::interpreter
