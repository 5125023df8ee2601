#include "sema/patterns/checker.h"

#include "sema/declare/type_rules.h"
#include "sema/index/indexer.h"

namespace glen::sema {

using Kind = Pattern::Kind;

std::optional<uint32_t> findVariant(const Context& context, TypeId type, Symbol name) {
  const ir::Types& types = context.types;
  NominalId id = types[types.unborrowed(type)].nominal();
  if (!id || types.nominals[id].kind != ir::NominalKind::Enum) return std::nullopt;
  for (const Names::Entry& entry : context.names.all(Namespace::Function, name)) {
    const ir::Function& function = context.program.functions[FunctionId(entry.index)];
    if (function.kind == ir::FunctionKind::Constructor && function.nominal == id)
      return function.position;
  }
  return std::nullopt;
}

Pattern* PatternChecker::check(Node node, Subject subject) {
  return checkPattern(node,
                      subject.isOwned ? subject.place->type : types_.borrow(subject.place->type));
}

Pattern* PatternChecker::checkPattern(Node node, TypeId type) {
  if (type == ir::NeverType)
    body_.fail(ErrorKind::TypePattern, node.location(), "no value ever reaches this pattern");
  if (types_[type].hasError || type == ir::NeverType) return poisoned(node);
  switch (node.kind()) {
    case NodeKind::Binding:
      return body_.namesConstant(node) ? checkLiteralPattern(node, type)
                                       : checkBindingPattern(node, type);
    case NodeKind::RangePattern: return checkRangePattern(node, type);
    case NodeKind::Destructure: return checkDestructure(node, type);
    case NodeKind::Alternatives: return checkAlternatives(node, type);
    case NodeKind::SetPattern:
      return makePattern(
          {.location = node.location(), .type = type, .expr = body_.checkSettable(node[0])});
    default: return checkLiteralPattern(node, type);
  }
}

Pattern* PatternChecker::poisoned(Node node) {
  body_.unit().isPoisoned = true;
  syntax::forEachNode(node, [&](Node inner) {
    if (inner.is(NodeKind::Binding) && !body_.namesConstant(inner))
      body_.bringIntoScope(body_.makeVariable(inner.symbol(), inner.location(), ir::ErrorType));
  });
  return makePattern({.type = ir::ErrorType});
}

/// What to write in place of a bare name that surely was not meant to be a new one, if this is one.
std::string PatternChecker::mendBareName(syntax::Name name, TypeId type) {
  if (std::optional<uint32_t> position = findVariant(context_, type, name.symbol)) {
    const auto& fields = types_.nominalOf(types_.unborrowed(type))->variants[*position].fields;
    return format("to match the variant, write `{0}[{1}]`", name.symbol,
                  commaList(fields, [](const ir::Field&) { return "_"; }));
  }
  const Names::Entry* entry = context_.names.nearest(Namespace::Type, name, {body_.file()});
  if (entry && !entry->isAlias) {
    const ir::Nominal& named = types_.nominals[NominalId(entry->index)];
    TypeId subject = types_.unborrowed(type);
    if (!named.generics->parameters.empty())
      return format("to match the struct, write `_ {0}<..>`", name.symbol);
    bool canMatch = named.self == subject || body_.implements(named.self, subject);
    return canMatch ? format("to match the struct, write `_ {0}`", name.symbol)
                    : "give it a name that no type has";
  }
  return "";
}

Pattern* PatternChecker::checkBindingPattern(Node node, TypeId type) {
  std::string mended =
      node[0] || !node.symbol() ? "" : mendBareName({node.symbol(), node.location()}, type);
  if (!mended.empty()) {
    body_
        .fail(ErrorKind::NameBareVariant, node.location(),
              format("`{0}` alone would be a new name that matches anything", node.symbol()))
        .help(mended);
    return poisoned({});
  }
  if (node.has(NodeFlag::ByRef)) {
    body_.fail(ErrorKind::TypePattern, node.location(), "a pattern binds values, and never places");
    return poisoned(node);
  }
  auto bindAs = [&](TypeId bound) {
    Variable* variable =
        node.symbol() ? body_.declareVariable(node.symbol(), node.location(), bound) : nullptr;
    if (variable) variable->isScoped = node.has(NodeFlag::Scoped);
    return makePattern({.location = node.location(), .type = bound, .variable = variable});
  };
  if (!node[0]) return bindAs(type);

  Node written = node[0].is(NodeKind::BorrowType) ? node[0][0] : node[0];
  const ir::Nominal* subject = types_.nominalOf(types_.unborrowed(type));
  NominalId named = body_.typeResolver().findNominalOrAlias(written);
  if (subject && subject->isInterface() && named && !types_.nominals[named].isInterface()) {
    Pattern* instance = checkInstancePattern(written, type, bindAs);
    return instance ? instance : poisoned(node);
  }
  TypeId declared = body_.typeResolver().resolveDeclared(node[0]).id;
  bool isBorrowed = types_.is(type, TypeKind::Borrow) && types_.borrow(declared) == type;
  return bindAs(isBorrowed ? type : declared);
}

/// Null if `written` is not a struct that implements the subject's interface.
Pattern* PatternChecker::checkInstancePattern(Node written, TypeId type,
                                              llvm::function_ref<Pattern*(TypeId)> inner) {
  TypeId interface = types_.unborrowed(type);
  NominalId named = body_.typeResolver().findNominalOrAlias(written);
  TypeId instance = named && written.size() == 0 ? body_.implementerOf(named, interface) : TypeId();
  if (!instance) instance = body_.typeResolver().resolve(written).id;
  if (instance == ir::ErrorType) return nullptr;
  if (!body_.implements(instance, interface)) {
    body_.fail(
        ErrorKind::TypePattern, written.location(),
        format("{0} does not implement {1}", body_.quoted(instance), body_.quoted(interface)));
    return nullptr;
  }
  TypeId held = types_.is(type, TypeKind::Borrow) ? types_.borrow(instance) : instance;
  Pattern* part = inner(held);
  return makePattern({.kind = Kind::Instance,
                      .location = written.location(),
                      .type = type,
                      .instance = held,
                      .parts = body_.unit().arena.copy(ArrayRef(part))});
}

Pattern* PatternChecker::checkDestructure(Node node, TypeId type) {
  TypeId bare = types_.unborrowed(type);
  const ir::Nominal* nominal = types_.nominalOf(bare);
  Node written = node[0];
  auto reject = [&](ErrorKind kind, std::string message, std::string help = "") {
    body_.fail(kind, node.location(), std::move(message)).help(std::move(help));
    return poisoned(node);
  };
  if (written && nominal && nominal->isInterface()) {
    Pattern* instance =
        checkInstancePattern(written, type, [&](TypeId held) { return checkParts(node, held, 0); });
    return instance ? instance : poisoned(node);
  }
  if (written && types_.is(bare, ir::NominalKind::Enum)) {
    if (!isQualifiedRightly(written, bare)) return poisoned(node);
    if (std::optional<uint32_t> position = findVariant(context_, bare, written.symbol())) {
      context_.record(written.location(),
                      describeFunction(context_, nominal->variants[*position].constructor));
      return checkParts(node, type, *position);
    }
    auto names =
        llvm::map_to_vector(nominal->variants, [](const auto& variant) { return variant.name; });
    Symbol nearest = nearestSpelling(written.symbol(), names);
    bool isKnown = !context_.names.all(Namespace::Function, written.symbol()).empty();
    return reject(isKnown ? ErrorKind::TypePattern : ErrorKind::NameUnknown,
                  format("{0} has no variant `{1}`", body_.quoted(bare), written.symbol()),
                  nearest ? format("did you mean `{0}`?", nearest) : "");
  }
  if (written &&
      (!nominal || body_.typeResolver().findNominalOrAlias(written) != types_[bare].nominal()))
    return reject(ErrorKind::TypePattern,
                  format("this is {0}, not `{1}`", body_.quoted(bare), written.symbol()));

  const ir::Type& shape = types_[bare];
  bool isFixed =
      shape.kind == TypeKind::FixedArray && types_.is(shape.arguments[1], TypeKind::Size);
  bool isEmptied = types_.is(type, TypeKind::Array) && node.size() == 1;
  bool isStruct = nominal && nominal->kind < ir::NominalKind::Enum && !nominal->isUnion;
  if (body_.isList(bare) && !context_.names.seesPrivate(body_.file(), nominal->package))
    return reject(
        ErrorKind::TypePattern,
        format("a pattern cannot take {0} apart, as its length is not known", body_.quoted(bare)),
        "test its `len()`, and take each element by its index");
  if (isFixed || isEmptied || isStruct || shape.kind == TypeKind::Tuple || bare == ir::VoidType)
    return checkParts(node, type, 0);
  return reject(ErrorKind::TypePattern,
                format("this pattern cannot take {0} apart", body_.quoted(type)));
}

Pattern* PatternChecker::checkParts(Node node, TypeId type, uint32_t variant) {
  TypeId bare = types_.unborrowed(type);
  const ir::Type& shape = types_[bare];
  const ir::Nominal* nominal = types_.nominalOf(bare);
  size_t count = nominal ? nominal->variants[variant].fields.size() : shape.arguments.size();
  if (shape.kind == TypeKind::FixedArray) count = types_[shape.arguments[1]].payload;
  if (shape.kind == TypeKind::Array) count = 0;
  for (const ir::Field& declared :
       nominal ? ArrayRef(nominal->variants[variant].fields) : ArrayRef<ir::Field>())
    if (!body_.checkAccessible(*nominal, declared, node.location())) return poisoned(node);
  bool omitsVoid =
      count == 1 && node.size() == 1 && nominal && types_.fields(bare, variant)[0] == ir::VoidType;
  if (count != node.size() - 1 && !omitsVoid) {
    body_.fail(ErrorKind::TypePattern, node.location(),
               format("this pattern has {0} part{1}, but its value has {2}", node.size() - 1,
                      node.size() == 2 ? "" : "s", count));
    return poisoned(node);
  }
  SmallVector<Pattern*> parts;
  if (omitsVoid) parts.push_back(makePattern({.type = ir::VoidType}));
  for (auto [index, child] : llvm::enumerate(node.children(1))) {
    TypeId part =
        types_.project(bare, {ir::Projection::Kind::Field, static_cast<uint32_t>(index), variant});
    parts.push_back(checkPattern(child, types_.isCopyable(type) ? types_.borrow(part) : part));
  }
  return makePattern({.kind = Kind::Parts,
                      .location = node.location(),
                      .type = type,
                      .variant = variant,
                      .parts = body_.unit().arena.copy(ArrayRef(parts))});
}

Pattern* PatternChecker::checkAlternatives(Node node, TypeId type) {
  Location binding;
  syntax::forEachNode(node, [&](Node inner) {
    if ((inner.is(NodeKind::Binding) && inner.symbol() && !body_.namesConstant(inner) &&
         !findVariant(context_, type, inner.symbol())) ||
        inner.is(NodeKind::SetPattern))
      binding = inner.location();
  });
  if (binding) {
    body_.fail(ErrorKind::TypePattern, binding,
               "patterns that are joined by `|` cannot bind names");
    return poisoned(node);
  }
  SmallVector<Pattern*> parts;
  for (Node child : node.children()) parts.push_back(checkPattern(child, type));
  return makePattern({.kind = Kind::Alternatives,
                      .location = node.location(),
                      .type = type,
                      .parts = body_.unit().arena.copy(ArrayRef(parts))});
}

/// Reports it if what stands before a variant's name is not its enum, or that enum's package.
bool PatternChecker::isQualifiedRightly(Node variant, TypeId type) {
  if (!variant.qualifier()) return true;
  Qualifier qualifier = findQualifier(context_, variant.qualifier(), body_.file());
  if (qualifier.enumeration == types_[type].nominal()) return true;
  if (qualifier.package == types_.nominalOf(type)->package) {
    context_.names.noteUse(body_.file(), qualifier.package);
    return true;
  }
  body_.fail(qualifier ? ErrorKind::TypePattern : ErrorKind::NameUnknown,
             variant.qualifier().location(),
             format("this is {0}, which `{1}` does not name or declare", body_.quoted(type),
                    variant.qualifier().symbol()));
  return false;
}

Pattern* PatternChecker::checkRangePattern(Node node, TypeId type) {
  auto isBound = [&](Node end) { return end.is(NodeKind::Integer) || body_.namesConstant(end); };
  if (!isInteger(types_, type) || !llvm::all_of(node.children(), isBound)) {
    body_.fail(ErrorKind::TypePattern, node.location(),
               "a range matches an integer, and its ends are literals or constants");
    return poisoned(node);
  }
  Expr* start = checkLiteralPattern(node[0], type)->expr;
  Expr* end = checkLiteralPattern(node[1], type)->expr;
  if (!start || !end) return poisoned({});
  return makePattern({.kind = Kind::Range,
                      .location = node.location(),
                      .type = type,
                      .expr = start,
                      .end = end,
                      .includesEnd = node.has(NodeFlag::Inclusive)});
}

Pattern* PatternChecker::checkLiteralPattern(Node node, TypeId type) {
  if (isFloating(types_, type) || node.is(NodeKind::Float)) {
    body_.fail(ErrorKind::TypePattern, node.location(), "a float has no patterns")
        .help("compare it in an `if`");
    return poisoned(node);
  }
  bool isNamed = node.is(NodeKind::Binding);
  Expr* value =
      isNamed ? body_.coerce(body_.checkConstantPattern(node), type) : body_.checkAs(node, type);
  if (body_.isError(value)) return poisoned(node);
  if (types_.isView(type) || (!isNamed && !value->is(ir::Op::Constant))) {
    body_
        .fail(ErrorKind::TypePattern, node.location(),
              format("{0} has no literal patterns", body_.quoted(type)))
        .help("compare it in an `if`");
    return poisoned(node);
  }
  return makePattern(
      {.kind = Kind::Constant, .location = node.location(), .type = type, .expr = value});
}

} // namespace glen::sema
