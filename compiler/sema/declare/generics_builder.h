// Builds the generics of a declaration, and the signatures that are written in terms of them.
#pragma once

#include "sema/declare/type_resolver.h"

namespace glen::sema {

class GenericsBuilder {
public:
  /// Adds to `generics`, which must outlive the builder.
  GenericsBuilder(Context& context, FileId file, ir::Generics& generics)
      : context_(context), types_(context.types), generics_(generics),
        resolver_(context, file, generics) {}

  // The steps, in order.

  void declareParameters(const syntax::Generics& syntax);
  /// Gives our type parameters the promises of the types that `type` passes them to.
  void inheritPromises(Node type);
  void declareBounds(const syntax::Generics& syntax, bool arePure);
  ir::Signature resolveSignature(ArrayRef<syntax::Parameter> parameters, Node result, bool isPure);
  /// Takes on the bounds of the types that `type` mentions, where they involve our parameters.
  void inheritBounds(const ir::AnnotatedType& type, bool arePure);
  /// Lets the bounds that were inherited serve for making a `result` too.
  void shareBoundsWith(const ir::AnnotatedType& result);

  TypeResolver& resolver() { return resolver_; }

private:
  void declareRegion(const syntax::GenericParameter& syntax);
  void declareType(const syntax::GenericParameter& syntax);
  void declareInterfaceBound(const syntax::ImplementsBound& syntax);
  void inheritBounds(TypeId id, const ir::RegionAnnotation& regions, Symbol ambient, bool arePure);
  void inheritBound(ir::Bound bound);
  void rejectWord(syntax::Name word, StringRef allowed);

  Context& context_;
  ir::Types& types_;
  ir::Generics& generics_;
  TypeResolver resolver_;
  bool takesNewBounds_ = true;
};

/// Adds what follows from the promises that are already there.
void completePromises(ir::Promises& promises);

/// The signature without its regions, for use where they would mean nothing.
ir::Signature unannotated(ir::Signature signature);

} // namespace glen::sema
