#include "sema/declare/type_resolver.h"

#include "sema/constants/evaluate.h"
#include "sema/declare/type_rules.h"
#include "sema/index/indexer.h"
#include "support/limits.h"

#include "sema/declare/c_types.h"
#include "sema/declare/qualifiers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
namespace glen::sema {
namespace {

using ir::AnnotatedType;

std::optional<TypeKind> builtinGenericNamed(Symbol name) {
  return llvm::StringSwitch<std::optional<TypeKind>>(spelling(name))
      .Case("Span", TypeKind::Span)
      .Case("ReadOnlySpan", TypeKind::ReadOnlySpan)
      .Case("Simd", TypeKind::Simd)
      .Default(std::nullopt);
}

Node withoutRegion(Node node) { return node.is(NodeKind::RegionType) ? node[0] : node; }

} // namespace

bool TypeResolver::declaresLive(Node node, const ir::Type& type) {
  return withoutRegion(node).is(NodeKind::BorrowType) || type.isRef() || type.isSpan();
}

bool TypeResolver::disguisesCopy(Node node, const ir::Type& type) {
  return withoutRegion(node).is(NodeKind::BorrowType) && type.kind != TypeKind::Borrow;
}

AnnotatedType TypeResolver::fail(ErrorKind kind, Location location, std::string message) {
  context_.diagnostics.error(kind, location, std::move(message));
  return {ir::ErrorType, {}};
}

AnnotatedType TypeResolver::resolveDeclared(Node node) {
  Node bare = withoutRegion(node);
  if (!bare.is(NodeKind::RefType)) return resolve(node);
  TypeKind kind = bare.has(NodeFlag::ReadOnly) ? TypeKind::ReadOnlyRef : TypeKind::Ref;
  AnnotatedType type = compose(kind, resolve(bare[0]), bare.location());
  if (node.is(NodeKind::RegionType)) type.regions.region = resolveRegion(node);
  return type;
}

AnnotatedType TypeResolver::resolve(Node node) {
  switch (node.kind()) {
    case NodeKind::NamedType: return resolveNamed(node);
    case NodeKind::RegionType: {
      AnnotatedType type = resolve(node[0]);
      // An immutable type has no region, so whatever is written on it is ignored.
      bool isIgnored = isProvisional_ || types_.traits(type.id).isImmutable;
      if (!isIgnored) type.regions.region = resolveRegion(node);
      return type;
    }
    case NodeKind::IsolateType: return resolveWrapper(node, TypeKind::Isolate);
    case NodeKind::BorrowType: return resolveWrapper(node, TypeKind::Borrow);
    case NodeKind::WeakType: return compose(TypeKind::Weak, resolve(node[0]), node.location());
    case NodeKind::PointerType:
      return compose(TypeKind::Pointer, resolve(node[0]), node.location());
    case NodeKind::ArrayType:
      return compose(node.has(NodeFlag::Shared) ? TypeKind::SharedArray : TypeKind::Array,
                     resolve(node[0]), node.location());
    case NodeKind::FixedArrayType:
      return compose(TypeKind::FixedArray, {resolve(node[1]), {resolveSize(node[0]), {}}},
                     node.location());
    case NodeKind::TupleType: {
      SmallVector<AnnotatedType, 4> parts;
      for (Node part : node.children()) parts.push_back(resolve(part));
      return compose(parts.empty() ? TypeKind::Void : TypeKind::Tuple, parts, node.location());
    }
    case NodeKind::FunctionType: return resolveFunctionType(node);
    case NodeKind::RefType:
      return fail(ErrorKind::EscapeHeap, node.location(),
                  "a `ref` can only be a whole parameter, result, local or field");
    default: return fail(ErrorKind::TypeTypeArguments, node.location(), "expected a type");
  }
}

AnnotatedType TypeResolver::resolveFunctionType(Node node) {
  size_t count = node.size() - 1;
  if (count > limits::FunctionTypeParameters && !node.has(NodeFlag::Extern)) {
    return fail(ErrorKind::LimitSize, node.location(),
                format("a function type may have {0} parameters", limits::FunctionTypeParameters));
  }
  SmallVector<AnnotatedType, 4> arguments;
  for (Node parameter : node.children(1)) arguments.push_back(resolveDeclared(parameter));
  arguments.push_back(node[0] ? resolveDeclared(node[0]) : AnnotatedType{ir::VoidType, {}});
  if (node.has(NodeFlag::Extern)) return composeCFunction(arguments, node.location());
  if (!isProvisional_ && types_.isRefToView(arguments.back().id))
    return fail(ErrorKind::EscapeRefToView, node[0].location(),
                "a `ref` to a view cannot be a result");
  const LibraryTypes& library = context_.library;
  NominalId interface =
      (node.has(NodeFlag::Pure) ? library.pureFunctions : library.functions)[count];
  return compose(TypeKind::Nominal, arguments, node.location(), interface.index);
}

AnnotatedType TypeResolver::composeCFunction(ArrayRef<AnnotatedType> parts, Location location) {
  SmallVector<TypeId, 4> ids;
  for (const AnnotatedType& part : parts) {
    if (part.id == ir::ErrorType) return part;
    if (auto error = isProvisional_ ? std::nullopt : checkCType(types_, part.id, location)) {
      context_.diagnostics.report(std::move(*error));
      return {ir::ErrorType, {}};
    }
    ids.push_back(part.id);
  }
  TypeId signature = types_.make(TypeKind::Pointer, types_.make(TypeKind::Tuple, ids));
  return {types_.instance(context_.library.cFunction, signature), {}};
}

/// `&T` and `'T`, which are just `T` for some types.
AnnotatedType TypeResolver::resolveWrapper(Node node, TypeKind kind) {
  AnnotatedType inner = resolve(node[0]);
  if (!isProvisional_) {
    TypeId type = kind == TypeKind::Borrow ? types_.borrow(inner.id) : types_.isolate(inner.id);
    if (type == inner.id) return inner;
  }
  return compose(kind, inner, node.location());
}

AnnotatedType TypeResolver::compose(TypeKind kind, ArrayRef<AnnotatedType> arguments,
                                    Location location, uint32_t payload) {
  SmallVector<TypeId, 4> ids;
  SmallVector<ir::RegionAnnotation, 4> regions;
  for (const AnnotatedType& argument : arguments) {
    if (argument.id == ir::ErrorType) return argument;
    ids.push_back(argument.id);
    regions.push_back(argument.regions);
  }
  while (!regions.empty() && regions.back().empty()) regions.pop_back();
  TypeId type = types_.make(kind, ids, payload);
  if (auto error = isProvisional_ ? std::nullopt : checkFormation(types_, type, location)) {
    context_.diagnostics.report(std::move(*error));
    return {ir::ErrorType, {}};
  }
  return {type, {.arguments = context_.program.arena.copy(ArrayRef(regions))}};
}

TypeId TypeResolver::findParameter(Symbol name) const {
  for (TypeId parameter : generics_.parameters)
    if (types_.parameter(parameter).name == name) return parameter;
  return {};
}

TypeId TypeResolver::useParameter(Node name) const {
  TypeId type = name.qualifier() ? TypeId() : findParameter(name.symbol());
  if (type) context_.record(name.location(), describeParameter(context_, type));
  return type;
}

NominalId TypeResolver::findNominal(Node node) const {
  if (!node.is(NodeKind::NamedType) || (!node.qualifier() && findParameter(node.symbol())))
    return {};
  Viewpoint from{.file = file_, .within = findQualifier(context_, node.qualifier(), file_).package};
  if (node.qualifier() && !from.within) return {};
  const Names::Entry* found =
      context_.names.nearest(Namespace::Type, {node.symbol(), node.location()}, from);
  if (!found || found->isAlias) return {};
  context_.record(node.location(), describeType(context_, NominalId(found->index)));
  return NominalId(found->index);
}

NominalId TypeResolver::findNominalOrAlias(Node node) const {
  if (NominalId nominal = findNominal(node)) return nominal;
  Viewpoint from{.file = file_, .within = findQualifier(context_, node.qualifier(), file_).package};
  const Names::Entry* found =
      context_.names.nearest(Namespace::Type, {node.symbol(), node.location()}, from);
  NominalId aliased = found && found->isAlias
                          ? context_.aliases[AliasId(found->index)].nominal(types_)
                          : NominalId();
  if (aliased)
    context_.record(node.location(),
                    describeAlias(context_, AliasId(found->index), types_.nominals[aliased].self));
  return aliased;
}

TypeId TypeResolver::findAliased(Node node, const Viewpoint& from) {
  auto isAlias = [](const Names::Entry& entry) { return entry.isAlias; };
  if (llvm::none_of(context_.names.all(Namespace::Type, node.symbol()), isAlias)) return {};
  const Names::Entry* found =
      context_.names.nearest(Namespace::Type, {node.symbol(), node.location()}, from);
  return found && found->isAlias ? resolveAlias(node, AliasId(found->index)).id : TypeId();
}

void TypeResolver::checkAlias(Context& context, AliasId id) {
  Alias& alias = context.aliases[id];
  TypeResolver resolver(context, alias.file, *context.noGenerics);
  // What an argument must be is judged where there is one, so any type will do here.
  const auto& parameters = alias.syntax->generics.parameters;
  if (!parameters.empty()) resolver.makeProvisional();
  SmallVector<AnnotatedType, 2> arguments;
  for (const syntax::GenericParameter& parameter : parameters) {
    bool isSize = !parameter.words.empty() && parameter.words.front().symbol == word::IntKind;
    arguments.push_back({isSize ? context.types.size(1) : ir::IntType, {}});
    if (!parameter.isRegion && parameter.words.size() == (isSize ? 1 : 0)) continue;
    resolver.fail(ErrorKind::SyntaxModifier, parameter.name.location,
                  "a `type` has only plain type parameters, and `N Int`");
  }
  alias.isBroken =
      resolver.expand(alias, arguments, alias.syntax->name.location).id == ir::ErrorType;
}

AnnotatedType TypeResolver::resolveAlias(Node node, AliasId id) {
  Alias& alias = context_.aliases[id];
  size_t count = alias.syntax->generics.parameters.size();
  if (node.size() != count) {
    return fail(ErrorKind::TypeTypeArguments, node.location(),
                format("`{0}` has {1} type parameters, but is given {2}", node.symbol(), count,
                       node.size()));
  }
  auto arguments =
      llvm::map_to_vector(node.children(), [&](Node child) { return resolveArgument(child); });
  AnnotatedType type = expand(alias, arguments, node.location());
  context_.record(node.location(), describeAlias(context_, id, type.id));
  return type;
}

AnnotatedType TypeResolver::expand(Alias& alias, ArrayRef<AnnotatedType> arguments,
                                   Location location) {
  if (alias.isBroken) return {ir::ErrorType, {}};
  if (alias.isBeingExpanded || context_.resolutionDepth > limits::ResolutionDepth) {
    alias.isBroken = true;
    return fail(alias.isBeingExpanded ? ErrorKind::TypeContainsItself : ErrorKind::LimitNesting,
                location,
                format(alias.isBeingExpanded
                           ? "the type `{0}` is defined by itself; only a struct or an enum can be"
                           : "too many types wait for `{0}`",
                       alias.syntax->name.symbol));
  }
  SmallVector<uint32_t, 3> key{isProvisional_};
  for (const AnnotatedType& argument : arguments) key.push_back(argument.id.index);
  bool hasRegions =
      llvm::any_of(arguments, [](const AnnotatedType& each) { return !each.regions.empty(); });
  if (auto known = alias.expansions.find(key); known != alias.expansions.end() && !hasRegions)
    return known->second;

  llvm::SaveAndRestore expanding(alias.isBeingExpanded, true);
  llvm::SaveAndRestore depth(context_.resolutionDepth, context_.resolutionDepth + 1);
  TypeResolver inner(context_, alias.file, *context_.noGenerics);
  inner.isProvisional_ = isProvisional_;
  for (auto [parameter, argument] : llvm::zip(alias.syntax->generics.parameters, arguments))
    inner.aliasArguments_[parameter.name.symbol] = argument;
  AnnotatedType type = inner.resolve(alias.syntax->type);
  if (types_[type.id].parts > limits::TypeParts)
    type = fail(ErrorKind::LimitSize, location,
                format("this type has more than {0} parts", limits::TypeParts));
  if (!hasRegions) alias.expansions[key] = type;
  return type;
}

Symbol TypeResolver::resolveRegion(Node node) {
  Symbol name = node.symbol();
  auto isNamed = [&](const ir::RegionParameter& region) { return region.name == name; };
  if (name == word::Any || llvm::any_of(generics_.regions, isNamed)) return name;
  context_.diagnostics
      .error(ErrorKind::NameUnknown, node.location(),
             format("there is no region named `{0}'`", name))
      .help(format("declare it beside the type parameters: `<{0}'>`", name));
  return {};
}

AnnotatedType TypeResolver::resolveNamed(Node node) {
  Symbol name = node.symbol();
  std::optional<Viewpoint> from = viewpointOf(context_, node, file_);
  if (!from) return {ir::ErrorType, {}};
  if (context_.isAtCursor(node.location())) completeTopLevel(context_, *from);
  if (auto argument = aliasArguments_.find(name); argument != aliasArguments_.end())
    return argument->second;
  TypeId simple = useParameter(node);
  if (simple && types_.parameter(simple).isSize) {
    return fail(ErrorKind::TypeTypeArguments, node.location(),
                format("`{0}` is an integer, not a type", name));
  }
  if (!simple) simple = ir::basicTypeNamed(name);
  if (simple && node.size() == 0) return {simple, {}};
  if (simple) {
    return fail(ErrorKind::TypeTypeArguments, node.location(),
                format("`{0}` takes no type arguments", name));
  }
  if (NominalId nominal = findNominal(node)) return resolveNominal(node, nominal);
  if (const Names::Entry* alias =
          context_.names.nearest(Namespace::Type, {name, node.location()}, *from))
    return resolveAlias(node, AliasId(alias->index));
  if (std::optional<TypeKind> kind = builtinGenericNamed(name))
    return resolveBuiltinGeneric(node, *kind);

  if (!context_.names.mayBeLost(name)) {
    SmallVector<Symbol> others{word::Str,      intern("int"),  intern("float"),
                               intern("bool"), intern("Span"), intern("ReadOnlySpan")};
    context_.diagnostics.report(context_.names.explainUnknown(
        Namespace::Type, {name, node.location()}, *from, "type", others));
  }
  return {ir::ErrorType, {}};
}

AnnotatedType TypeResolver::resolveBuiltinGeneric(Node node, TypeKind kind) {
  size_t wanted = kind == TypeKind::Simd ? 2 : 1;
  if (node.size() != wanted) {
    return fail(ErrorKind::TypeTypeArguments, node.location(),
                format("write `{0}<{1}>`", node.symbol(), wanted == 2 ? "T, N" : "T"));
  }
  SmallVector<AnnotatedType, 2> arguments{resolve(node[0])};
  if (kind == TypeKind::Simd) arguments.push_back({resolveSize(node[1]), {}});
  return compose(kind, arguments, node.location());
}

AnnotatedType TypeResolver::resolveNominal(Node node, NominalId id) {
  const ir::Nominal& nominal = types_.nominals[id];
  SmallVector<AnnotatedType, 4> arguments;
  SmallVector<Symbol, 2> regions;
  for (Node argument : node.children()) {
    if (argument.is(NodeKind::RegionArgument))
      regions.push_back(resolveRegion(argument));
    else
      arguments.push_back(resolveArgument(argument));
  }
  if (arguments.size() != nominal.generics->parameters.size() ||
      regions.size() > nominal.generics->regions.size()) {
    return fail(ErrorKind::TypeTypeArguments, node.location(),
                format("`{0}` has {1} type and {2} region parameters, but is given {3} and {4}",
                       types_.name(nominal.self), nominal.generics->parameters.size(),
                       nominal.generics->regions.size(), arguments.size(), regions.size()));
  }
  AnnotatedType type = compose(TypeKind::Nominal, arguments, node.location(), id.index);
  type.regions.regionArguments = context_.program.arena.copy(ArrayRef(regions));
  return type;
}

AnnotatedType TypeResolver::resolveArgument(Node node) {
  if (node.is(NodeKind::NamedType) && node.size() == 0) {
    if (TypeId parameter = useParameter(node)) return {parameter, {}};
    syntax::Name name{node.symbol(), node.location()};
    Viewpoint from{.file = file_,
                   .within = findQualifier(context_, node.qualifier(), file_).package};
    bool isType = ir::basicTypeNamed(name.symbol) || aliasArguments_.contains(name.symbol) ||
                  context_.names.nearest(Namespace::Type, name, from);
    if (!isType && context_.names.nearest(Namespace::Constant, name, from))
      return {resolveSize(node), {}};
  }
  return node.is(NodeKind::Integer) ? AnnotatedType{resolveSize(node), {}} : resolve(node);
}

TypeId TypeResolver::resolveSize(Node node) {
  bool isName = node.is(NodeKind::Name) || node.is(NodeKind::NamedType);
  if (TypeId size = isName ? aliasArguments_.lookup(node.symbol()).id : TypeId())
    if (types_.is(size, TypeKind::Size) ||
        (types_.is(size, TypeKind::Parameter) && types_.parameter(size).isSize))
      return size;
  TypeId parameter = isName ? useParameter(node) : TypeId();
  if (parameter && types_.parameter(parameter).isSize) return parameter;
  std::optional<TypedInteger> value = evaluate(context_, node, file_, ir::I64Type);
  if (value && value->type == ir::ErrorType) return ir::ErrorType;
  if (!value && node.is(NodeKind::Integer) && !node.has(NodeFlag::Negative))
    value = {ir::U64Type, UINT64_MAX};
  if (!value || (types_[value->type].isSigned() && static_cast<int64_t>(value->bits) < 0)) {
    return fail(ErrorKind::TypeConstant, node.location(),
                "a size must be made of integer literals, constants and arithmetic, "
                "and not be negative")
        .id;
  }
  if (value->bits > INT32_MAX)
    return fail(ErrorKind::LimitSize, node.location(), "this size does not fit an `int`").id;
  return types_.size(static_cast<uint32_t>(value->bits));
}

} // namespace glen::sema
