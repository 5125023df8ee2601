#include "tools/bind/type_speller.h"

#include "tools/bind/c_types.h"

namespace glen::tools::bind {
namespace {

/// Looks through typedefs, but keeps those of the element.
CXType elementOf(CXType array) {
  for (array = withoutSugar(array); array.kind == CXType_Typedef;)
    array = withoutSugar(clang().getTypedefDeclUnderlyingType(clang().getTypeDeclaration(array)));
  return clang().getArrayElementType(array);
}

/// A flexible array has none.
int64_t lengthOf(CXType array) { return std::max<int64_t>(clang().getArraySize(array), 0); }

} // namespace

std::string TypeSpeller::obstacleToAlias(CXCursor alias) {
  CXType type = clang().getCursorType(alias);
  if (isFunction(type)) return obstacleToFunctionPointer(type);
  return obstacleToNaming(type);
}

std::string TypeSpeller::obstacleToFunctionPointer(CXType function) {
  std::string obstacle = layouts_.obstacleToCalling(function);
  if (obstacle.empty() && clang().isFunctionTypeVariadic(function))
    return "an `extern func` type cannot be variadic";
  return obstacle;
}

std::string TypeSpeller::spell(CXType type) {
  type = withoutSugar(type);
  switch (type.kind) {
    case CXType_Void: return "void";
    case CXType_Typedef: return spellAlias(clang().getTypeDeclaration(type));
    case CXType_Record: return spellNamed(clang().getTypeDeclaration(type));
    case CXType_Pointer: return spellPointerTo(clang().getPointeeType(type));
    case CXType_FunctionProto: return spellFunction(type);
    case CXType_ConstantArray:
    case CXType_IncompleteArray: return format("[#{0}]{1}", lengthOf(type), spell(elementOf(type)));
    case CXType_Vector:
    case CXType_ExtVector:
      return format("Simd<{0}, {1}>", scalarName(clang().getElementType(type)),
                    clang().getNumElements(type));
    case CXType_Enum:
      if (CXCursor tag = clang().getTypeDeclaration(type); !names_.of(tag).empty())
        return spellNamed(tag);
      [[fallthrough]];
    default: return scalarName(type).str();
  }
}

std::string TypeSpeller::spellNamed(CXCursor declaration) {
  require(declaration);
  return names_.of(declaration);
}

/// `uint32_t`, `size_t` and their like say no more than Glen's names for them.
std::string TypeSpeller::spellAlias(CXCursor alias) {
  CXType target = clang().getTypedefDeclUnderlyingType(alias);
  StringRef scalar = scalarName(target);
  bool isWanted = selection_.isInOwnFile(alias) || selection_.contains(alias);
  if (!scalar.empty() && (!isWanted || nameOf(alias) == scalar)) return scalar.str();
  return spellNamed(alias);
}

std::string TypeSpeller::spellPointerTo(CXType target) {
  std::string obstacle =
      isFunction(target) ? obstacleToFunctionPointer(target) : obstacleToNaming(target);
  if (obstacle.empty()) return (isFunction(target) ? "" : "*") + spell(target);
  std::string name = quoted(clang().getUnqualifiedType(target));
  if (reportedTargets_.insert(name).second)
    omissions_.push_back({"pointers to " + name, "they are `*void`, since " + obstacle});
  return "*void";
}

std::string TypeSpeller::spellFunction(CXType function) {
  std::string parameters = commaList(llvm::seq(clang().getNumArgTypes(function)), [&](int index) {
    return spellParameter(clang().getArgType(function, index));
  });
  return format("extern func({0}){1}", parameters, spellResult(function));
}

std::string TypeSpeller::spellParameter(CXType type) {
  if (isArray(type)) return spellPointerTo(elementOf(type));
  if (isFunction(type)) return spellPointerTo(type);
  // A register holds it with its sign extended, which the other side may rely on.
  return canonical(type).kind == CXType_Char_S ? "i8" : spell(type);
}

std::string TypeSpeller::spellResult(CXType function) {
  CXType result = clang().getResultType(function);
  return canonical(result).kind == CXType_Void ? "" : " " + spellParameter(result);
}

std::string TypeSpeller::spellAsBytes(CXType type) {
  if (!isArray(type)) return "u8";
  return format("[#{0}]{1}", lengthOf(canonical(type)), spellAsBytes(elementOf(type)));
}

void TypeSpeller::require(CXCursor declaration) {
  if (required_.insert(identityOf(declaration)).second) undeclared_.push_back(declaration);
}

std::optional<CXCursor> TypeSpeller::takeRequired() {
  if (undeclared_.empty()) return std::nullopt;
  CXCursor next = undeclared_.front();
  undeclared_.pop_front();
  return next;
}

} // namespace glen::tools::bind
