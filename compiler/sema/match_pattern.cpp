// Turns a checked pattern into a test, which changes nothing, and the statements that bind it.
#include "sema/body_checker.h"

namespace glen::sema {

using Kind = Pattern::Kind;

Expr* BodyChecker::holdsVariant(Expr* place, uint32_t variant) {
  Expr* tag = access(ir::Op::Tag, ir::IntType, place);
  return compute(ir::Operation::Equal, ir::BoolType, place->location,
                 {tag, integer(variant, ir::IntType, place->location)});
}

Expr* BodyChecker::isInstance(Expr* place, TypeId type) {
  return instruction(ir::Op::IsInstance, ir::BoolType, place->location, borrow(place),
                     types_.unborrowed(type));
}

/// Null for a pattern that matches everything.
Expr* BodyChecker::test(const Pattern& pattern, Expr* place) {
  Location location = pattern.location;
  switch (pattern.kind) {
    case Kind::Any: return nullptr;
    case Kind::Constant:
      if (pattern.type == ir::StrType)
        return callLibrary("==", {borrow(place), pattern.expr}, location);
      return compute(ir::Operation::Equal, ir::BoolType, location, {borrow(place), pattern.expr});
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

void BodyChecker::bind(const Pattern& pattern, Subject subject, CopyOrigin origin,
                       Exprs& statements) {
  Location location = pattern.location;
  auto value = [&] { return subject.isOwned ? move(subject.place) : borrow(subject.place); };
  if (pattern.variable) {
    pattern.variable->isBoundByPattern = true;
    if (types_.isCopyable(pattern.type)) pattern.variable->copyOrigin = origin;
    statements.push_back(declare(pattern.variable, coerce(value(), pattern.type)));
  } else if (pattern.kind == Kind::Any && pattern.expr) {
    statements.push_back(store(pattern.expr, coerce(value(), pattern.expr->type), location));
  } else if (pattern.kind == Kind::Instance) {
    Expr* instance = instruction(ir::Op::Downcast, pattern.instance, location, value());
    bind(*pattern.parts.front(), subjectOf(instance, statements), origin, statements);
  } else if (pattern.kind == Kind::Parts && subject.isOwned) {
    Exprs parts = takeApart(subject.place, pattern.variant, pattern.parts.size(), statements);
    for (auto [inner, part] : llvm::zip(pattern.parts, parts))
      bind(*inner, {part, !types_.isCopyable(part->type)}, origin, statements);
  } else if (pattern.kind == Kind::Parts) {
    for (auto [index, inner] : llvm::enumerate(pattern.parts))
      bind(*inner, {field(subject.place, index, location, pattern.variant), false}, origin,
           statements);
  }
}

/// A linear enum that none of `failed` has matched holds one of its other variants. Taking that
/// apart is enough to be rid of it, so long as its own fields are not linear.
Expr* BodyChecker::consumeOthers(Subject subject, ArrayRef<Pattern*> failed) {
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

/// Consumes the temporary `owner` without dropping it, and gives temporaries that hold its parts.
BodyChecker::Exprs BodyChecker::takeApart(Expr* owner, uint32_t variant, size_t count,
                                          Exprs& statements) {
  Location location = owner->location;
  Exprs parts;
  for (uint32_t index : llvm::seq<uint32_t>(count)) {
    Expr* part = field(owner, index, location, variant);
    parts.push_back(temporary(access(ir::Op::Take, part->type, part)));
  }
  statements.append(parts);
  statements.push_back(instruction(ir::Op::Release, ir::VoidType, location, move(owner)));
  return parts;
}

} // namespace glen::sema
