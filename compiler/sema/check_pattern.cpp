// Declarations, `match`, and the types of patterns.
#include "sema/body_checker.h"
#include "sema/indexer.h"
#include "sema/type_rules.h"

namespace glen::sema {
namespace {

using Kind = Pattern::Kind;

std::string describeUnmatched(const std::vector<std::string>& unmatched) {
  constexpr size_t MostNamed = 6;
  std::string named = commaList(ArrayRef(unmatched).take_front(MostNamed),
                                [](const std::string& text) { return "`" + text + "`"; });
  return unmatched.size() > MostNamed ? named + " and more" : named;
}

} // namespace

Expr* BodyChecker::checkDeclaration(Node node) {
  Node pattern = node[0];
  if (pattern.is(NodeKind::Binding)) return declareBinding(pattern, node[1]);
  if (pattern.is(NodeKind::Destructure) && pattern[0] && variables_.lookup(pattern[0].symbol())) {
    return failed(ErrorKind::SyntaxForeign, node.location(), "an assignment needs `set`",
                  format("write `set {0}[..] = value`", pattern[0].symbol()));
  }
  Exprs steps;
  bindIrrefutable(
      pattern,
      subjectOf(checkValue(node[1],
                           node[1].is(NodeKind::Tuple) ? patternHint(pattern, node[1]) : TypeId()),
                steps),
      CopyOrigin::None, steps);
  return sequence(steps, nothing(node.location()));
}

/// The types that a pattern has for the parts of a tuple that is written out beside it.
/// `never` stands for a part that it says nothing of.
TypeId BodyChecker::patternHint(Node pattern, Node value) {
  if (pattern.is(NodeKind::Binding) && pattern[0]) return resolver_.resolveDeclared(pattern[0]).id;
  if (pattern.is(NodeKind::SetPattern)) return check(pattern[0])->type;
  if (!pattern.is(NodeKind::Destructure) || !value.is(NodeKind::Tuple) ||
      value.size() != pattern.size() - 1)
    return ir::NeverType;
  SmallVector<TypeId> parts;
  for (auto [part, written] : llvm::zip(pattern.children(1), value.children()))
    parts.push_back(patternHint(part, written));
  return types_.make(TypeKind::Tuple, parts);
}

Expr* BodyChecker::declareBinding(Node binding, Node value) {
  if (binding.has(NodeFlag::ByRef)) {
    fail(ErrorKind::SyntaxForeign, binding.location(), "`ref` goes with the place, not the name")
        .help(format("write `{0} = ref place;`", binding.symbol()));
  }
  ir::AnnotatedType written =
      binding[0] ? resolver_.resolveDeclared(binding[0]) : ir::AnnotatedType();
  if (!written.id) mayBeCallable_ = value;
  Expr* initial = written.id ? checkAs(value, written.id, Passing::Argument) : checkValue(value);
  if (!binding.symbol()) return discardOnPurpose(initial);

  TypeId type = written.id ? written.id : initial->type;
  Variable* variable = declareVariable(binding.symbol(), binding.location(), type);
  variable->isScoped = binding.has(NodeFlag::Scoped);
  if (!written.regions.empty()) variable->regions = context_.program.arena.make(written.regions);
  return declare(variable, initial);
}

Subject BodyChecker::checkSubject(Node node, Exprs& prelude) {
  return subjectOf(check(node), prelude);
}

/// A place is matched where it is, and a value is the pattern's to consume.
Subject BodyChecker::subjectOf(Expr* expr, Exprs& prelude) {
  if (expr->isExplicitBorrow) expr = expr->operand();
  if (expr->isPlace()) return {pin(expr, prelude), false};
  prelude.push_back(temporary(expr));
  return {prelude.back(), !types_.isCopyable(expr->type)};
}

TypeId BodyChecker::typeOf(Subject subject) {
  return subject.isOwned ? subject.place->type : types_.borrow(subject.place->type);
}

void BodyChecker::bindIrrefutable(Node node, Subject subject, CopyOrigin origin,
                                  Exprs& statements) {
  size_t errorsBefore = context_.diagnostics.count();
  Pattern* pattern = checkPattern(node, typeOf(subject));
  bind(*pattern, subject, origin, statements);
  if (context_.diagnostics.count() != errorsBefore) return;
  if (std::vector<std::string> unmatched = findUnmatched(context_, pattern); !unmatched.empty()) {
    fail(ErrorKind::TypeNotExhaustive, node.location(),
         format("this pattern does not match {0}", describeUnmatched(unmatched)))
        .help("use `match`, or `if pattern = value { } else { }`");
  }
}

Expr* BodyChecker::checkMatch(Node node, TypeId expected) {
  Exprs prelude;
  Subject subject = checkSubject(node[0], prelude);
  SmallVector<Node> bodies;
  for (Node arm : node.children(1)) bodies.push_back(arm[1]);
  SmallVector<Pattern*> patterns(bodies.size());
  bool arePatternsSound = !isError(subject.place);
  Exprs arms = checkBranches(bodies, expected, [&](size_t index, TypeId wanted) {
    NameScope scope(*this);
    size_t errorsBefore = context_.diagnostics.count();
    patterns[index] = checkPattern(node[index + 1][0], typeOf(subject));
    arePatternsSound &= context_.diagnostics.count() == errorsBefore && !isError(patterns[index]);
    Exprs bindings;
    bind(*patterns[index], subject, CopyOrigin::Pattern, bindings);
    if (patterns[index]->kind == Kind::Any && !patterns[index]->variable)
      bindings.push_back(consumeOthers(subject, ArrayRef(patterns).take_front(index)));
    return block(sequence(bindings, nothing(node.location())), checkResult(bodies[index], wanted));
  });
  std::vector<std::string> unmatched;
  if (arePatternsSound) unmatched = findUnmatched(context_, patterns);
  if (!unmatched.empty() || arms.empty()) {
    if (!arePatternsSound) return error(node.location());
    return failed(ErrorKind::TypeNotExhaustive, node.location(),
                  format("this `match` does not cover {0}", describeUnmatched(unmatched)),
                  "add the missing arms, or end with `_ => ..`");
  }
  // The arms are exhaustive, so the last needs no test. But a jump table over many variants needs
  // no range check if it is told that there are no others.
  constexpr size_t ArmsOfTable = 4;
  bool listsVariants = arms.size() >= ArmsOfTable && patterns.back()->kind == Kind::Parts &&
                       types_.is(types_.unborrowed(typeOf(subject)), ir::NominalKind::Enum);
  Expr* rest = listsVariants ? instruction(ir::Op::Unreachable, ir::NeverType, node.location())
                             : arms.pop_back_val();
  for (size_t index : llvm::reverse(llvm::seq(arms.size()))) {
    Expr* matches = test(*patterns[index], subject.place);
    rest = branch(matches ? matches : boolean(true, node.location()), arms[index], rest);
  }
  return sequence(prelude, rest);
}

Pattern* BodyChecker::checkPattern(Node node, TypeId type) {
  if (type == ir::NeverType)
    fail(ErrorKind::TypePattern, node.location(), "no value ever reaches this pattern");
  if (types_[type].hasError || type == ir::NeverType) return poisonedPattern(node);
  switch (node.kind()) {
    case NodeKind::Binding: return checkBindingPattern(node, type);
    case NodeKind::Destructure: return checkDestructure(node, type);
    case NodeKind::Alternatives: return checkAlternatives(node, type);
    case NodeKind::SetPattern:
      return makePattern(
          {.location = node.location(), .type = type, .expr = checkSettable(node[0])});
    default: return checkLiteralPattern(node, type);
  }
}

/// Declares the names in a pattern that cannot be checked, so that their uses stay silent.
Pattern* BodyChecker::poisonedPattern(Node node) {
  unit_.isPoisoned = true;
  syntax::forEachNode(node, [&](Node inner) {
    if (inner.is(NodeKind::Binding))
      bringIntoScope(makeVariable(inner.symbol(), inner.location(), ir::ErrorType));
  });
  return makePattern({.type = ir::ErrorType});
}

std::optional<uint32_t> BodyChecker::findVariant(TypeId type, Symbol name) const {
  NominalId id = types_[types_.unborrowed(type)].nominal();
  if (!id || types_.nominals[id].kind != ir::NominalKind::Enum) return std::nullopt;
  for (const Names::Entry& entry : context_.names.all(Namespace::Function, name)) {
    const ir::Function& function = context_.program.functions[FunctionId(entry.index)];
    if (function.kind == ir::FunctionKind::Constructor && function.nominal == id)
      return function.position;
  }
  return std::nullopt;
}

/// What to write in place of a bare name that surely was not meant to be a new one, if this is one.
std::string BodyChecker::mendBareName(syntax::Name name, TypeId type) {
  if (std::optional<uint32_t> position = findVariant(type, name.symbol)) {
    const auto& fields = types_.nominalOf(types_.unborrowed(type))->variants[*position].fields;
    return format("to match the variant, write `{0}[{1}]`", name.symbol,
                  commaList(fields, [](const ir::Field&) { return "_"; }));
  }
  if (context_.names.nearest(Namespace::Constant, name, file_))
    return "a constant is not a pattern; write its value, or compare with it in an `if`";
  if (context_.names.nearest(Namespace::Type, name, file_))
    return format("to match the struct, write `_ {0}`", name.symbol);
  return "";
}

Pattern* BodyChecker::checkBindingPattern(Node node, TypeId type) {
  std::string mended =
      node[0] || !node.symbol() ? "" : mendBareName({node.symbol(), node.location()}, type);
  if (!mended.empty()) {
    fail(ErrorKind::NameBareVariant, node.location(),
         format("`{0}` alone would be a new name that matches anything", node.symbol()))
        .help(mended);
    return poisonedPattern({});
  }
  if (node.has(NodeFlag::ByRef)) {
    fail(ErrorKind::TypePattern, node.location(), "a pattern binds values, and never places");
    return poisonedPattern(node);
  }
  auto bindAs = [&](TypeId bound) {
    Variable* variable =
        node.symbol() ? declareVariable(node.symbol(), node.location(), bound) : nullptr;
    if (variable) variable->isScoped = node.has(NodeFlag::Scoped);
    return makePattern({.location = node.location(), .type = bound, .variable = variable});
  };
  if (!node[0]) return bindAs(type);

  Node written = node[0].is(NodeKind::BorrowType) ? node[0][0] : node[0];
  const ir::Nominal* subject = types_.nominalOf(types_.unborrowed(type));
  NominalId named = resolver_.findNominal(written);
  if (subject && subject->isInterface() && named && !types_.nominals[named].isInterface()) {
    Pattern* instance = checkInstancePattern(written, type, bindAs);
    return instance ? instance : poisonedPattern(node);
  }
  TypeId declared = resolver_.resolveDeclared(node[0]).id;
  bool isBorrowed = types_.is(type, TypeKind::Borrow) && types_.borrow(declared) == type;
  return bindAs(isBorrowed ? type : declared);
}

/// Null if `written` is not a struct that implements the subject's interface.
Pattern* BodyChecker::checkInstancePattern(Node written, TypeId type,
                                           llvm::function_ref<Pattern*(TypeId)> inner) {
  TypeId interface = types_.unborrowed(type);
  NominalId named = resolver_.findNominal(written);
  TypeId instance = named && written.size() == 0 ? implementerOf(named, interface) : TypeId();
  if (!instance) instance = resolver_.resolve(written).id;
  if (instance == ir::ErrorType) return nullptr;
  if (!implements(instance, interface)) {
    fail(ErrorKind::TypePattern, written.location(),
         format("{0} does not implement {1}", quoted(instance), quoted(interface)));
    return nullptr;
  }
  TypeId held = types_.is(type, TypeKind::Borrow) ? types_.borrow(instance) : instance;
  Pattern* part = inner(held);
  return makePattern({.kind = Kind::Instance,
                      .location = written.location(),
                      .type = type,
                      .instance = held,
                      .parts = unit_.arena.copy(ArrayRef(part))});
}

/// The instance of a struct that implements `interface`, if the interface decides it.
TypeId BodyChecker::implementerOf(NominalId id, TypeId interface) {
  auto impls = context_.program.impls.find(id);
  if (impls == context_.program.impls.end()) return {};
  for (const ir::Impl& impl : impls->second)
    if (TypeId instance = context_.program.instanceFor(impl, interface)) return instance;
  return {};
}

Pattern* BodyChecker::checkDestructure(Node node, TypeId type) {
  TypeId bare = types_.unborrowed(type);
  const ir::Nominal* nominal = types_.nominalOf(bare);
  Node written = node[0];
  auto reject = [&](ErrorKind kind, std::string message, std::string help = "") {
    fail(kind, node.location(), std::move(message)).help(std::move(help));
    return poisonedPattern(node);
  };
  if (written && nominal && nominal->isInterface()) {
    Pattern* instance =
        checkInstancePattern(written, type, [&](TypeId held) { return checkParts(node, held, 0); });
    return instance ? instance : poisonedPattern(node);
  }
  if (written && types_.is(bare, ir::NominalKind::Enum)) {
    if (std::optional<uint32_t> position = findVariant(bare, written.symbol())) {
      context_.record(written.location(),
                      describeFunction(context_, nominal->variants[*position].constructor));
      return checkParts(node, type, *position);
    }
    auto names =
        llvm::map_to_vector(nominal->variants, [](const auto& variant) { return variant.name; });
    Symbol nearest = nearestSpelling(written.symbol(), names);
    bool isKnown = !context_.names.all(Namespace::Function, written.symbol()).empty();
    return reject(isKnown ? ErrorKind::TypePattern : ErrorKind::NameUnknown,
                  format("{0} has no variant `{1}`", quoted(bare), written.symbol()),
                  nearest ? format("did you mean `{0}`?", nearest) : "");
  }
  if (written && (!nominal || resolver_.findNominal(written) != types_[bare].nominal()))
    return reject(ErrorKind::TypePattern,
                  format("this is {0}, not `{1}`", quoted(bare), written.symbol()));

  const ir::Type& shape = types_[bare];
  bool isFixed =
      shape.kind == TypeKind::FixedArray && types_.is(shape.arguments[1], TypeKind::Size);
  bool isEmptied = types_.is(type, TypeKind::Array) && node.size() == 1;
  bool isStruct = nominal && nominal->kind < ir::NominalKind::Enum;
  if (isFixed || isEmptied || isStruct || shape.kind == TypeKind::Tuple || bare == ir::VoidType)
    return checkParts(node, type, 0);
  return reject(ErrorKind::TypePattern, format("this pattern cannot take {0} apart", quoted(type)));
}

Pattern* BodyChecker::checkParts(Node node, TypeId type, uint32_t variant) {
  TypeId bare = types_.unborrowed(type);
  const ir::Type& shape = types_[bare];
  const ir::Nominal* nominal = types_.nominalOf(bare);
  size_t count = nominal ? nominal->variants[variant].fields.size() : shape.arguments.size();
  if (shape.kind == TypeKind::FixedArray) count = types_[shape.arguments[1]].payload;
  if (shape.kind == TypeKind::Array) count = 0;
  for (const ir::Field& declared :
       nominal ? ArrayRef(nominal->variants[variant].fields) : ArrayRef<ir::Field>())
    if (!checkAccessible(*nominal, declared, node.location())) return poisonedPattern(node);
  bool omitsVoid =
      count == 1 && node.size() == 1 && nominal && types_.fields(bare, variant)[0] == ir::VoidType;
  if (count != node.size() - 1 && !omitsVoid) {
    fail(ErrorKind::TypePattern, node.location(),
         format("this pattern has {0} parts, but its value has {1}", node.size() - 1, count));
    return poisonedPattern(node);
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
                      .parts = unit_.arena.copy(ArrayRef(parts))});
}

Pattern* BodyChecker::checkAlternatives(Node node, TypeId type) {
  Location binding;
  syntax::forEachNode(node, [&](Node inner) {
    if ((inner.is(NodeKind::Binding) && inner.symbol() && !findVariant(type, inner.symbol())) ||
        inner.is(NodeKind::SetPattern))
      binding = inner.location();
  });
  if (binding) {
    fail(ErrorKind::TypePattern, binding, "patterns that are joined by `|` cannot bind names");
    return poisonedPattern(node);
  }
  SmallVector<Pattern*> parts;
  for (Node child : node.children()) parts.push_back(checkPattern(child, type));
  return makePattern({.kind = Kind::Alternatives,
                      .location = node.location(),
                      .type = type,
                      .parts = unit_.arena.copy(ArrayRef(parts))});
}

Pattern* BodyChecker::checkLiteralPattern(Node node, TypeId type) {
  Expr* literal = isFloating(types_, type) || node.is(NodeKind::Float)
                      ? failed(ErrorKind::TypePattern, node.location(), "a float has no patterns",
                               "compare it in an `if`")
                      : checkAs(node, type);
  if (!isError(literal) && !literal->is(ir::Op::Constant)) {
    fail(ErrorKind::TypePattern, node.location(),
         format("{0} has no literal patterns", quoted(type)))
        .help("compare it in an `if`");
  }
  if (!literal->is(ir::Op::Constant)) return poisonedPattern(node);
  return makePattern(
      {.kind = Kind::Constant, .location = node.location(), .type = type, .expr = literal});
}

} // namespace glen::sema
