// What an editor may offer at its cursor.
#include "sema/body/body_checker.h"
#include "sema/index/indexer.h"

namespace glen::sema {

Entity BodyChecker::describeVariable(const Variable& variable) {
  return {Entity::Kind::Local, variable.name, variable.location, variable.type, variable.owner};
}

void BodyChecker::completeName() {
  Completions& completions = context_.index->completions = {};
  for (Symbol name : localNames())
    completions.entities.push_back(describeVariable(*variables_.lookup(name)));
  completeTopLevel(context_, {file_});
}

void BodyChecker::completeQualified(Qualifier qualifier) {
  Completions& completions = context_.index->completions = {};
  if (qualifier.package)
    return completeTopLevel(context_, {.file = file_, .within = qualifier.package});
  for (const ir::Variant& variant : types_.nominals[qualifier.enumeration].variants)
    completions.entities.push_back(describeFunction(context_, variant.constructor));
}

void BodyChecker::completeMember(const Argument& receiver) {
  if (receiver.expr && isError(receiver.expr)) return;
  TypeId type = receiver.expr ? receiver.expr->type : valueType(receiver);
  Completions& completions = context_.index->completions = {.receiver = type};
  type = types_.unborrowed(type);
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (nominal && nominal->kind < ir::NominalKind::Enum) {
    for (auto [field, held] : llvm::zip(nominal->variants.front().fields, types_.fields(type)))
      if (!field.isPrivate || context_.names.seesPrivate(file_, nominal->package))
        completions.entities.push_back(describeField(field, held));
  }
  Call call{.arguments = {receiver}};
  context_.names.forEach(Namespace::Function, [&](const Names::Entry& entry) {
    const ir::Function& function = context_.program.functions[FunctionId(entry.index)];
    Candidate candidate{.signature = &function.signature, .generics = function.generics};
    if (function.kind != ir::FunctionKind::Constructor &&
        context_.names.distance(entry, {file_, {}}) && calls_.takesReceiver(call, candidate))
      completions.entities.push_back(describeFunction(context_, FunctionId(entry.index)));
  });
  for (const ir::Bound& bound : function_.generics->bounds) {
    if (calls_.takesReceiver(call,
                             {.signature = &bound.signature, .generics = context_.noGenerics}))
      completions.entities.push_back(
          {Entity::Kind::Bound, bound.name, bound.location, bound.signature.result.id});
  }
}

} // namespace glen::sema
