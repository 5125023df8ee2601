#include "sema/declare/type_rules.h"

#include "support/limits.h"

namespace glen::sema {
namespace {

using ir::TypeId;
using ir::TypeKind;

/// The word of the first promise that `argument` does not keep.
StringRef brokenPromise(ir::Types& types, ir::Promises promises, TypeId argument) {
  ir::Traits traits = types.traits(argument);
  if (promises.isInteger && !isInteger(types, argument)) return "integer";
  if (promises.isFloating && !isFloating(types, argument)) return "floating";
  if (promises.isNumber && !isNumber(types, argument)) return "number";
  if (promises.isPlain && !traits.isPlain) return "plain";
  if (promises.isImm && !traits.isImmutable) return "imm";
  if (promises.isCopy && !traits.isCopyable) return "copy";
  return "";
}

std::optional<Diagnostic> checkElement(ir::Types& types, const ir::Type& type, Location location) {
  TypeId element = type.element();
  if (types.isView(element)) {
    return Diagnostic{ErrorKind::EscapeHeap, location,
                      format("`{0}` is a view, so it cannot be an element", types.name(element))};
  }
  if (type.kind == TypeKind::SharedArray && !types.traits(element).isImmutable) {
    return Diagnostic{
        ErrorKind::TypeNotImmutable, location,
        format("a shared array holds immutable elements, and `{0}` is not", types.name(element))}
        .help(format("use `[]{0}`", types.name(element)));
  }
  return std::nullopt;
}

} // namespace

bool isNumber(const ir::Types& types, TypeId type) {
  return types[type].isNumber() || types.promises(type).isNumber;
}

bool isInteger(const ir::Types& types, TypeId type) {
  return types[type].isInteger() || types.promises(type).isInteger;
}

bool isFloating(const ir::Types& types, TypeId type) {
  return types[type].isFloat() || types.promises(type).isFloating;
}

std::optional<Diagnostic> checkPromises(ir::Types& types, TypeId parameter, TypeId argument,
                                        Symbol owner, Location location) {
  if (types[argument].hasError) return std::nullopt;
  const ir::TypeParameter& declared = types.parameter(parameter);
  auto reject = [&](ErrorKind kind, StringRef reason) {
    return Diagnostic{kind, location,
                      format("`{0}` cannot be the `{1}` of `{2}`: {3}", types.name(argument),
                             declared.name, owner, reason)};
  };
  bool isParameter = types.is(argument, TypeKind::Parameter);
  bool isSize = isParameter ? types.parameter(argument).isSize : types.is(argument, TypeKind::Size);
  if (isSize != declared.isSize)
    return reject(ErrorKind::TypeTypeArguments,
                  isSize ? "it is not a type" : "it is not an integer");
  if (types[argument].parts > limits::TypeParts)
    return reject(ErrorKind::LimitSize, format("it has more than {0} parts", limits::TypeParts));
  if (types[argument].isRef())
    return reject(ErrorKind::EscapeHeap, "a `ref` is never a type argument");

  if (StringRef promise = brokenPromise(types, declared.promises, argument); !promise.empty()) {
    std::string help;
    if (isParameter)
      help = format("declare it as `{0} {1}`", types.name(argument), promise);
    else if (promise == "plain" && types.isObject(argument))
      help = "use an `inl struct` of numbers, or work on a list of indexes";
    return reject(ErrorKind::TypePromise, format("it is not `{0}`", promise)).help(help);
  }
  if (types.isView(argument) && !declared.promises.allowsRef) {
    return reject(ErrorKind::EscapeHeap, isParameter ? "it may be a view" : "it is a view")
        .help("only a type parameter that says `allows ref` takes views");
  }
  if (types.isLinear(argument) && !declared.promises.allowsLinear) {
    return reject(ErrorKind::MoveLinear, "it is linear")
        .help("only a type parameter that says `allows linear` takes what cannot be dropped");
  }
  return std::nullopt;
}

std::optional<Diagnostic> checkFormation(ir::Types& types, TypeId id, Location location) {
  const ir::Type& type = types[id];
  if (type.hasError) return std::nullopt;
  if (type.parts > limits::TypeParts) {
    return Diagnostic{ErrorKind::LimitSize, location,
                      format("this type has more than {0} parts", limits::TypeParts)};
  }
  switch (type.kind) {
    case TypeKind::Array:
    case TypeKind::SharedArray:
    case TypeKind::FixedArray:
    case TypeKind::Span:
    case TypeKind::ReadOnlySpan: return checkElement(types, type, location);
    case TypeKind::Simd:
      if (!types.isBadVector(id)) break;
      return Diagnostic{ErrorKind::TypeTypeArguments, location, ir::Types::VectorRule};
    case TypeKind::Weak:
      if (types.isObject(type.element()) || types.is(type.element(), TypeKind::Parameter)) break;
      return Diagnostic{ErrorKind::TypeMismatch, location,
                        format("`{0}` is not an object, so there is no weak reference to one",
                               types.name(type.element()))};
    case TypeKind::Isolate:
      if (!types.isView(type.element())) break;
      return Diagnostic{ErrorKind::RegionIsolate, location, "a view cannot be isolated"};
    case TypeKind::Nominal: {
      const ir::Nominal& nominal = *types.nominalOf(id);
      // Its arguments are parameters and a result, which may be anything, even a `ref`.
      if (nominal.isFunctionType) break;
      for (auto [parameter, argument] : llvm::zip(nominal.generics->parameters, type.arguments))
        if (auto error = checkPromises(types, parameter, argument, nominal.name, location))
          return error;
      break;
    }
    default: break;
  }
  return std::nullopt;
}

} // namespace glen::sema
