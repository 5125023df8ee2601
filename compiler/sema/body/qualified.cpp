// Names that come after a package or an enum, and the names of types where they are called.
#include "sema/body/body_checker.h"
#include "sema/body/closures.h"
#include "sema/index/indexer.h"

namespace glen::sema {

/// A local hides a package or an enum of its name.
Qualifier BodyChecker::qualifierOf(Node node) {
  Node first = node.is(NodeKind::Member) ? node[0] : node;
  if (!first.is(NodeKind::Name) || variables_.lookup(first.symbol())) return {};
  return findQualifier(context_, node, file_);
}

Expr* BodyChecker::checkQualifiedName(Node node, Qualifier qualifier) {
  syntax::Name name{node.symbol(), node.location()};
  if (context_.isAtCursor(name.location)) completeQualified(qualifier);
  Viewpoint from{.file = file_, .within = qualifier.package};
  if (qualifier.package)
    if (const Names::Entry* entry = context_.names.nearest(Namespace::Constant, name, from))
      return useConst(ConstId(entry->index), name.location);

  SmallVector<Candidate, 4> named =
      calls_.findCandidates({.name = name.symbol, .qualifier = qualifier});
  if (named.empty() && qualifier.enumeration)
    return failed(ErrorKind::NameUnknown, name.location,
                  format("`{0}` has no variant `{1}`", types_.nominals[qualifier.enumeration].name,
                         name.symbol));
  if (named.empty())
    return report(
        {nullptr, context_.names.explainUnknown({Namespace::Constant, Namespace::Function}, name,
                                                from, "constant or function")},
        name.location);
  if (qualifier.enumeration && named.front().signature->parameters.empty())
    return failed(ErrorKind::TypeMismatch, name.location,
                  format("`{0}` is a variant's constructor", name.symbol),
                  format("call it: `{0}()`", name.symbol));
  auto isNamed = [&](const Names::Entry& entry) {
    return FunctionId(entry.index) == named.front().function;
  };
  FileId home = llvm::find_if(context_.names.all(Namespace::Function, name.symbol), isNamed)->file;
  return nameFunction(name.symbol, named, home, name.location);
}

bool BodyChecker::namesConstant(Node pattern) {
  if (!pattern.is(NodeKind::Binding) || !pattern.symbol() || pattern[0] ||
      !pattern.has(NodeFlag::None))
    return false;
  return pattern.qualifier() ||
         (!variables_.lookup(pattern.symbol()) &&
          context_.names.nearest(Namespace::Constant, {pattern.symbol(), pattern.location()},
                                 {file_}));
}

Expr* BodyChecker::checkConstantPattern(Node pattern) {
  syntax::Name name{pattern.symbol(), pattern.location()};
  if (findQualifier(context_, pattern.qualifier(), file_).enumeration)
    return failed(ErrorKind::NameBareVariant, name.location,
                  "a variant's pattern needs its brackets",
                  format("write `{0}[]`, with a part for each field", name.symbol));
  std::optional<Viewpoint> from = viewpointOf(context_, pattern, file_);
  if (!from) return error(name.location);
  if (const Names::Entry* entry = context_.names.nearest(Namespace::Constant, name, *from))
    return useConst(ConstId(entry->index), name.location);
  return report(
      {nullptr, context_.names.explainUnknown(Namespace::Constant, name, *from, "constant")},
      name.location);
}

/// Gives null unless `name` is that of a `type` or an interface, which have no constructors.
Expr* BodyChecker::checkCallOfType(Call& call, Node name, ArrayRef<Node> arguments) {
  auto lacksConstructor = [&](const Names::Entry& entry) {
    return entry.isAlias || types_.nominals[NominalId(entry.index)].isInterface() ||
           types_.nominals[NominalId(entry.index)].isUnion;
  };
  if (call.qualifier.enumeration ||
      llvm::none_of(context_.names.all(Namespace::Type, call.name), lacksConstructor))
    return nullptr;
  Viewpoint from{.file = file_, .within = call.qualifier.package};
  const Names::Entry* entry =
      context_.names.nearest(Namespace::Type, {call.name, name.location()}, from);
  if (!entry || !lacksConstructor(*entry)) return nullptr;
  NominalId named(entry->index);
  if (entry->isAlias) {
    if (!calls_.findCandidates(call).empty()) return nullptr;
    TypeId aliased = resolver_.findAliased(name, from);
    if (aliased == ir::ErrorType) return error(call.location);
    named = types_[aliased].nominal();
    call.name = named ? types_.nominals[named].name : intern(types_.name(aliased));
    call.nameLocation = {};
    call.qualifier = {named ? types_.nominals[named].package : ir::PackageId()};
    call.typeArguments.assign(types_[aliased].arguments);
    call.typeArgumentRegions.clear();
  }
  bool namesField = !arguments.empty() && arguments.front().is(NodeKind::NamedArgument);
  if (named && types_.nominals[named].isUnion &&
      (namesField || calls_.findCandidates(call).empty()))
    return makeUnion(call, named, arguments);
  if (!named || !types_.nominals[named].isInterface() || arguments.size() != 1)
    return finishCall(call, arguments);
  addArguments(call, arguments);
  Expr* argument = call.arguments.front().expr;
  bool isCallable = argument && (types_.is(argument->type, ir::NominalKind::Lambda) ||
                                 types_.is(argument->type, TypeKind::FunctionName));
  return isCallable && calls_.rankCandidates(call).empty() ? buildInterface(call, named)
                                                           : finishCall(call, {});
}

/// `Rule(n => n * 2)`.
Expr* BodyChecker::buildInterface(Call& call, NominalId interface) {
  const ir::Nominal& nominal = types_.nominals[interface];
  context_.record(call.nameLocation, describeType(context_, interface));
  size_t count = nominal.generics->parameters.size();
  const ir::Generics* own = nominal.methods.size() == 1
                                ? context_.program.functions[nominal.methods.front()].generics
                                : nullptr;
  if (!own || nominal.isSealed || nominal.isImm || own->parameters.size() > count ||
      !own->bounds.empty()) {
    return failed(ErrorKind::TypeNoOverload, call.location,
                  format("`{0}` cannot be made from a lambda", nominal.name),
                  "that takes an interface with one function, which is not generic, and neither "
                  "`sealed` nor `imm`");
  }
  TypeId expected = call.expected ? types_.unborrowed(call.expected) : ir::ErrorType;
  if (call.typeArguments.empty() && types_[expected].nominal() == interface)
    call.typeArguments.assign(types_[expected].arguments);
  if (call.typeArguments.size() != count) {
    return failed(ErrorKind::TypeCannotInfer, call.location,
                  format("nothing here says which `{0}` this is", nominal.name),
                  format("write the type arguments, as in `{0}<..>(..)`", nominal.name));
  }
  TypeId type = validated(types_.instance(interface, call.typeArguments), call.location);
  if (type == ir::ErrorType) return error(call.location);
  return report(makeClosure(*this, call.arguments.front().expr, {type}), call.location);
}

} // namespace glen::sema
