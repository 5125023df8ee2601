// Checks a pattern against the type of its subject, and declares the names in it.
#pragma once

#include "sema/body/body_checker.h"
#include "sema/patterns/pattern.h"

namespace glen::sema {

/// The position of the variant with this name, if `type` is an enum that has one.
std::optional<uint32_t> findVariant(const Context& context, TypeId type, Symbol name);

class PatternChecker {
public:
  explicit PatternChecker(BodyChecker& body)
      : body_(body), context_(body.context()), types_(body.types()) {}

  Pattern* check(Node node, Subject subject);
  /// Declares the names in a pattern that cannot be checked, so that their uses stay silent.
  Pattern* poisoned(Node node);

private:
  Pattern* checkPattern(Node node, TypeId type);
  Pattern* checkBindingPattern(Node node, TypeId type);
  std::string mendBareName(syntax::Name name, TypeId type);
  Pattern* checkDestructure(Node node, TypeId type);
  Pattern* checkParts(Node node, TypeId type, uint32_t variant);
  Pattern* checkInstancePattern(Node written, TypeId type,
                                llvm::function_ref<Pattern*(TypeId)> inner);
  Pattern* checkAlternatives(Node node, TypeId type);
  Pattern* checkRangePattern(Node node, TypeId type);
  bool isQualifiedRightly(Node variant, TypeId type);
  Pattern* checkLiteralPattern(Node node, TypeId type);
  Pattern* makePattern(Pattern pattern) { return body_.unit().arena.make(pattern); }

  BodyChecker& body_;
  Context& context_;
  ir::Types& types_;
};

} // namespace glen::sema
