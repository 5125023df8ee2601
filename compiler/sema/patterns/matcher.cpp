#include "sema/patterns/matcher.h"

namespace glen::sema {

using Kind = Pattern::Kind;

Expr* Matcher::test(const Pattern& pattern, Expr* place) {
  Location location = pattern.location;
  switch (pattern.kind) {
    case Kind::Any: return nullptr;
    case Kind::Constant:
      if (pattern.type == ir::StrType)
        return body_.callLibrary("==", {borrow(place), pattern.expr}, location);
      return body_.report(body_.resolve({.name = word::Equal,
                                         .location = location,
                                         .arguments = {{place, Passing::Operand},
                                                       {pattern.expr, Passing::Operand}}}),
                          location);
    case Kind::Range: {
      auto compare = [&](ir::Operation operation, Expr* bound) {
        return compute(operation, ir::BoolType, location, {borrow(place), bound});
      };
      return both(compare(ir::Operation::GreaterOrEqual, pattern.expr),
                  compare(pattern.includesEnd ? ir::Operation::LessOrEqual : ir::Operation::Less,
                          pattern.end));
    }
    case Kind::Parts: {
      bool isEnum = types_.is(types_.unborrowed(pattern.type), ir::NominalKind::Enum);
      Expr* matches = isEnum ? holdsVariant(place, pattern.variant) : nullptr;
      for (auto [index, part] : llvm::enumerate(pattern.parts))
        matches = both(matches, test(*part, field(place, index, location, pattern.variant)));
      return matches;
    }
    case Kind::Instance: {
      Expr* instance = temporary(
          instruction(ir::Op::Downcast, types_.borrow(pattern.instance), location, borrow(place)));
      Expr* inner = test(*pattern.parts.front(), instance);
      return both(isInstance(place, pattern.instance), inner ? sequence(instance, inner) : nullptr);
    }
    case Kind::Alternatives: break;
  }
  Expr* matches = boolean(false, location);
  for (Pattern* part : llvm::reverse(pattern.parts)) {
    Expr* one = test(*part, place);
    if (!one) return nullptr;
    matches = part == pattern.parts.back() ? one : branch(one, boolean(true, location), matches);
  }
  return matches;
}

void Matcher::bind(const Pattern& pattern, Subject subject, CopyOrigin origin, Exprs& statements) {
  Bindings bindings{origin, subject.field, statements};
  bindParts(pattern, subject, bindings);
  statements.append(bindings.stores);
}

void Matcher::bindParts(const Pattern& pattern, Subject subject, Bindings& bindings) {
  Location location = pattern.location;
  Exprs& statements = bindings.statements;
  auto value = [&] { return subject.isOwned ? move(subject.place) : borrow(subject.place); };
  if (pattern.variable) {
    pattern.variable->isBoundByPattern = true;
    pattern.variable->matchedField = bindings.matchedField;
    if (types_.isCopyable(pattern.type)) pattern.variable->copyOrigin = bindings.origin;
    statements.push_back(declare(pattern.variable, body_.coerce(value(), pattern.type)));
  } else if (pattern.kind == Kind::Any && pattern.expr) {
    statements.push_back(temporary(body_.coerce(value(), pattern.expr->type)));
    bindings.stores.push_back(store(pattern.expr, move(statements.back()), location));
  } else if (pattern.kind == Kind::Instance) {
    Expr* instance = instruction(ir::Op::Downcast, pattern.instance, location, value());
    bindParts(*pattern.parts.front(), subjectOf(instance, statements), bindings);
  } else if (pattern.kind == Kind::Parts && subject.isOwned) {
    Exprs parts = takeApart(subject.place, pattern.variant, pattern.parts.size(), statements);
    for (auto [inner, part] : llvm::zip(pattern.parts, parts))
      bindParts(*inner, {part, !types_.isCopyable(part->type)}, bindings);
  } else if (pattern.kind == Kind::Parts) {
    for (auto [index, inner] : llvm::enumerate(pattern.parts))
      bindParts(*inner, {field(subject.place, index, location, pattern.variant), false}, bindings);
  }
}

/// A linear enum that none of `failed` has matched holds one of its other variants. Taking that
/// apart is enough to be rid of it, so long as its own fields are not linear.
Expr* Matcher::consumeOthers(Subject subject, ArrayRef<Pattern*> failed) {
  Location location = subject.place->location;
  TypeId type = subject.place->type;
  if (!subject.isOwned || !types_.is(type, ir::NominalKind::Enum) || !types_.isLinear(type))
    return nothing(location);
  Expr* rest = nullptr;
  for (uint32_t variant : llvm::seq<uint32_t>(types_.nominalOf(type)->variants.size())) {
    auto covers = [&](const Pattern* pattern) {
      return pattern && pattern->kind == Kind::Parts && pattern->variant == variant &&
             llvm::all_of(pattern->parts,
                          [&](Pattern* part) { return findUnmatched(context_, part).empty(); });
    };
    if (llvm::any_of(failed, covers)) continue;
    Exprs steps;
    takeApart(subject.place, variant, types_.fields(type, variant).size(), steps);
    Expr* consumed = sequence(steps, nothing(location));
    rest = rest ? branch(holdsVariant(subject.place, variant), consumed, rest) : consumed;
  }
  return rest ? rest : nothing(location);
}

} // namespace glen::sema
