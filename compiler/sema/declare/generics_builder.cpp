#include "sema/declare/generics_builder.h"

namespace glen::sema {
namespace {

bool addPromise(ir::Promises& promises, Symbol word) {
  if (word == word::Copy)
    promises.isCopy = true;
  else if (word == word::Imm)
    promises.isImm = true;
  else if (word == word::Plain)
    promises.isPlain = true;
  else if (word == word::Local)
    promises.isLocal = true;
  else if (word == word::Send)
    promises.isSend = true;
  else if (word == word::Number)
    promises.isNumber = true;
  else if (word == word::Integer)
    promises.isInteger = true;
  else if (word == word::Floating)
    promises.isFloating = true;
  else if (word == word::Ref)
    promises.allowsRef = true;
  else if (word == word::Linear)
    promises.allowsLinear = true;
  else
    return false;
  return true;
}

/// What a type `allows` is not inherited: that would be a burden on the body, not a promise to it.
void inherit(ir::Promises& promises, ir::Promises from) {
  promises.isCopy |= from.isCopy;
  promises.isImm |= from.isImm;
  promises.isPlain |= from.isPlain;
  promises.isLocal |= from.isLocal;
  promises.isSend |= from.isSend;
  promises.isNumber |= from.isNumber;
  promises.isInteger |= from.isInteger;
  promises.isFloating |= from.isFloating;
  completePromises(promises);
}

bool haveSameTypes(const ir::Signature& a, const ir::Signature& b) {
  auto typeOf = [](const ir::Parameter& parameter) { return parameter.type.id; };
  return std::ranges::equal(a.parameters, b.parameters, {}, typeOf, typeOf);
}

} // namespace

void completePromises(ir::Promises& promises) {
  promises.isNumber |= promises.isInteger || promises.isFloating;
  promises.isPlain |= promises.isNumber;
  promises.isImm |= promises.isNumber;
  promises.isCopy |= promises.isImm || promises.isPlain;
}

ir::Signature unannotated(ir::Signature signature) {
  for (ir::Parameter& parameter : signature.parameters) parameter.type.regions = {};
  signature.result.regions = {};
  return signature;
}

void GenericsBuilder::declareParameters(const syntax::Generics& syntax) {
  llvm::SmallDenseSet<std::pair<Symbol, unsigned>> declared;
  for (const syntax::GenericParameter& parameter : syntax.parameters) {
    if (!declared.insert({parameter.name.symbol, parameter.isRegion}).second) {
      context_.diagnostics.error(ErrorKind::NameDuplicate, parameter.name.location,
                                 format("`{0}` is declared twice", parameter.name.symbol));
    }
    parameter.isRegion ? declareRegion(parameter) : declareType(parameter);
  }
}

void GenericsBuilder::rejectWord(syntax::Name word, StringRef allowed) {
  context_.diagnostics
      .error(ErrorKind::SyntaxModifier, word.location,
             format("`{0}` does not apply here", word.symbol))
      .help(allowed.str());
}

void GenericsBuilder::declareRegion(const syntax::GenericParameter& syntax) {
  ir::RegionParameter region{syntax.name.symbol, syntax.name.location};
  for (syntax::Name word : syntax.words) {
    if (word.symbol == word::Imm)
      region.permission = ir::Permission::Immutable;
    else if (word.symbol == word::Rw)
      region.permission = ir::Permission::Writable;
    else if (word.symbol != word::Ro)
      rejectWord(word, "a region is `imm`, `rw` or, bare, read-only");
  }
  generics_.regions.push_back(region);
}

void GenericsBuilder::declareType(const syntax::GenericParameter& syntax) {
  ir::TypeParameter parameter{syntax.name.symbol, syntax.name.location};
  for (syntax::Name word : syntax.words) {
    if (word.symbol == word::IntKind) {
      parameter.isSize = true;
    } else if (!addPromise(parameter.promises, word.symbol)) {
      rejectWord(word, "a type parameter may be `copy`, `imm`, `plain`, `local`, `send`, `number`, "
                       "`integer` or `floating`, and `allows ref` or `allows linear`");
    }
  }
  completePromises(parameter.promises);
  generics_.parameters.push_back(types_.addParameter(parameter));
}

void GenericsBuilder::inheritPromises(Node type) {
  if (generics_.parameters.empty()) return;
  auto pass = [&](Node argument, ir::Promises promises) {
    while (argument.is(NodeKind::RegionType)) argument = argument[0];
    if (!argument.is(NodeKind::NamedType)) return;
    if (TypeId ours = resolver_.findParameter(argument.symbol()))
      inherit(types_.parameter(ours).promises, promises);
  };
  syntax::forEachNode(type, [&](Node node) {
    if (node.is(NodeKind::ArrayType) && node.has(NodeFlag::Shared)) pass(node[0], {.isImm = true});
    NominalId nominal = node.size() > 0 ? resolver_.findNominal(node) : NominalId();
    if (!nominal) return;
    ArrayRef<TypeId> theirs = types_.nominals[nominal].generics->parameters;
    for (Node argument : node.children()) {
      if (argument.is(NodeKind::RegionArgument) || theirs.empty()) continue;
      pass(argument, types_.promises(theirs.consume_front()));
    }
  });
}

void GenericsBuilder::declareBounds(const syntax::Generics& syntax, bool arePure) {
  for (const syntax::ImplementsBound& bound : syntax.interfaces) declareInterfaceBound(bound);
  for (const syntax::FunctionBound& bound : syntax.functions) {
    context_.record(bound.name.location,
                    {Entity::Kind::Bound, bound.name.symbol, bound.name.location});
    generics_.bounds.add(
        {.name = bound.name.symbol,
         .location = bound.name.location,
         .signature = resolveSignature(bound.parameters, bound.result, arePure || bound.isPure)});
  }
}

void GenericsBuilder::declareInterfaceBound(const syntax::ImplementsBound& syntax) {
  TypeId type = resolver_.resolve(syntax.type).id;
  TypeId interface = resolver_.resolve(syntax.interface).id;
  const ir::Nominal* nominal = types_.nominalOf(interface);
  bool isInterface = nominal ? nominal->isInterface() : types_[interface].hasParameter;
  if (!isInterface && interface != ir::ErrorType) {
    context_.diagnostics.error(ErrorKind::TypeImpl, syntax.interface.location(),
                               format("`{0}` is not an interface", types_.name(interface)));
    interface = ir::ErrorType;
  }
  if (types_.is(type, TypeKind::Parameter)) types_.parameter(type).promises.isLocal = true;
  // A cast takes all that the interface shows to be where the object is.
  types_.mentions(interface, [&](TypeId shown) {
    if (types_.is(shown, TypeKind::Parameter)) types_.parameter(shown).promises.isLocal = true;
    return false;
  });
  generics_.interfaces.push_back({type, interface});
}

ir::Signature GenericsBuilder::resolveSignature(ArrayRef<syntax::Parameter> parameters, Node result,
                                                bool isPure) {
  ir::Signature signature{.isPure = isPure};
  signature.parameters.reserve(parameters.size());
  for (const syntax::Parameter& parameter : parameters) {
    ir::AnnotatedType type = resolver_.resolveDeclared(parameter.type);
    signature.parameters.push_back(
        {.name = parameter.name.symbol,
         .location = parameter.name.location,
         .type = type,
         .isScoped = parameter.isScoped,
         .isLive = TypeResolver::declaresLive(parameter.type, types_[type.id]),
         .isDisguisedCopy = TypeResolver::disguisesCopy(parameter.type, types_[type.id])});
  }
  if (!result) return signature;

  signature.result = resolver_.resolveDeclared(result);
  const ir::Type& type = types_[signature.result.id];
  signature.isResultLive = TypeResolver::declaresLive(result, type);
  if (type.isRef() && types_.isView(type.element())) {
    context_.diagnostics
        .error(ErrorKind::EscapeRefToView, result.location(),
               "a `ref` to a view cannot be a result")
        .help("return the view itself");
    signature.result = {ir::ErrorType, {}};
  }
  return signature;
}

void GenericsBuilder::inheritBounds(const ir::AnnotatedType& type, bool arePure) {
  inheritBounds(type.id, type.regions, {}, arePure);
}

void GenericsBuilder::shareBoundsWith(const ir::AnnotatedType& result) {
  takesNewBounds_ = false;
  inheritBounds(result, /*arePure=*/false);
}

void GenericsBuilder::inheritBounds(TypeId id, const ir::RegionAnnotation& regions, Symbol ambient,
                                    bool arePure) {
  const ir::Type& type = types_[id];
  if (!type.hasParameter) return;
  if (regions.region)
    ambient = regions.region;
  else if (!regions.regionArguments.empty())
    ambient = regions.regionArguments.front();
  for (auto [index, argument] : llvm::enumerate(type.arguments))
    inheritBounds(argument, regions.argument(index), ambient, arePure);

  const ir::Nominal* nominal = types_.nominalOf(id);
  if (!nominal || nominal->generics == &generics_) return;
  ir::Substitution substitution = types_.substitutionOf(id);
  for (ir::Bound bound : nominal->generics->bounds) {
    bound.signature = unannotated(types_.substitute(std::move(bound.signature), substitution));
    bound.signature.isPure |= arePure;
    bound.ambientRegion = bound.signature.isPure ? Symbol() : ambient;
    inheritBound(std::move(bound));
  }
  if (!takesNewBounds_) return;
  for (const ir::InterfaceBound& bound : nominal->generics->interfaces) {
    generics_.interfaces.push_back({types_.substitute(bound.type, substitution),
                                    types_.substitute(bound.interface, substitution)});
  }
}

void GenericsBuilder::inheritBound(ir::Bound bound) {
  for (ir::Bound& known : generics_.bounds) {
    if (known.name != bound.name || !haveSameTypes(known.signature, bound.signature)) continue;
    // One bound serves parameters in different regions only if it serves every region.
    bool isInherited = known.origin && !known.signature.isPure;
    if (isInherited && known.ambientRegion != bound.ambientRegion) known.ambientRegion = word::Any;
    return;
  }
  if (takesNewBounds_) generics_.bounds.add(std::move(bound));
}

} // namespace glen::sema
