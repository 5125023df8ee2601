#include "sema/index/indexer.h"

namespace glen::sema {
namespace {

void recordDeclaration(Context& context, const Entity& entity) {
  context.record(entity.declaration, entity);
}

/// The parameters of a `type` are replaced wherever it is used, so they never become types.
void recordParameters(Context& context, const syntax::AliasDeclaration& alias) {
  for (const syntax::GenericParameter& parameter : alias.generics.parameters) {
    Entity entity{Entity::Kind::TypeParameter, parameter.name.symbol, parameter.name.location};
    recordDeclaration(context, entity);
    syntax::forEachNode(alias.type, [&](Node node) {
      if (node.is(NodeKind::NamedType) && node.symbol() == entity.name && !node.qualifier())
        context.record(node.location(), entity);
    });
  }
}

void recordDeclarations(Context& context) {
  context.names.forEach(Namespace::Function, [&](const Names::Entry& entry) {
    recordDeclaration(context, describeFunction(context, FunctionId(entry.index)));
  });
  for (const ir::Generics& generics : context.program.generics)
    for (TypeId parameter : generics.parameters)
      recordDeclaration(context, describeParameter(context, parameter));
  for (NominalId id : context.typeSources.ids()) {
    recordDeclaration(context, describeType(context, id));
    for (const ir::Variant& variant : context.types.nominals[id].variants)
      for (const ir::Field& field : variant.fields)
        recordDeclaration(context, describeField(field, field.type.id));
  }
  for (AliasId id : context.aliases.ids()) {
    recordDeclaration(context, describeAlias(context, id));
    recordParameters(context, *context.aliases[id].syntax);
  }
  for (ConstId id : context.consts.ids()) recordDeclaration(context, describeConst(context, id));
}

} // namespace

Entity describeFunction(const Context& context, FunctionId id) {
  const ir::Function& function = context.program.functions[id];
  return {Entity::Kind::Function, function.name, function.location, function.signature.result.id,
          id};
}

Entity describeType(const Context& context, NominalId id) {
  const ir::Nominal& nominal = context.types.nominals[id];
  return {Entity::Kind::Type, nominal.name, nominal.location, nominal.self};
}

Entity describeAlias(const Context& context, AliasId id, TypeId type) {
  syntax::Name name = context.aliases[id].syntax->name;
  return {Entity::Kind::Type, name.symbol, name.location, type};
}

Entity describeConst(const Context& context, ConstId id) {
  const Const& constant = context.consts[id];
  syntax::Name name = constant.syntax->name;
  return {Entity::Kind::Constant, name.symbol, name.location, constant.type};
}

Entity describeParameter(const Context& context, TypeId parameter) {
  const ir::TypeParameter& declared = context.types.parameter(parameter);
  return {Entity::Kind::TypeParameter, declared.name, declared.location, parameter};
}

Entity describeField(const ir::Field& field, TypeId type) {
  return {Entity::Kind::Field, field.name, field.location, type};
}

void completeTopLevel(Context& context, const Viewpoint& from) {
  using Entry = Names::Entry;
  auto offer = [&](Namespace space, auto describe) {
    context.names.forEach(space, [&](const Entry& entry) {
      if (context.names.distance(entry, from))
        context.index->completions.entities.push_back(describe(entry));
    });
  };
  offer(Namespace::Type, [&](const Entry& entry) {
    return entry.isAlias ? describeAlias(context, AliasId(entry.index))
                         : describeType(context, NominalId(entry.index));
  });
  offer(Namespace::Constant,
        [&](const Entry& entry) { return describeConst(context, ConstId(entry.index)); });
  offer(Namespace::Function,
        [&](const Entry& entry) { return describeFunction(context, FunctionId(entry.index)); });
}

void finishIndex(Context& context) {
  recordDeclarations(context);
  std::vector<Occurrence>& occurrences = context.index->occurrences;
  // A name may be resolved more than once, and the last time knows the most.
  DenseSet<Location> seen(occurrences.size());
  std::ranges::reverse(occurrences);
  llvm::erase_if(occurrences,
                 [&](const Occurrence& each) { return !seen.insert(each.location).second; });
  std::ranges::sort(occurrences, {}, &Occurrence::location);
}

} // namespace glen::sema
