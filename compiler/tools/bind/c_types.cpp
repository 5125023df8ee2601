#include "tools/bind/c_types.h"

#include "support/limits.h"

namespace glen::tools::bind {
namespace {

/// Glen aligns no vector to more, so a wider one would not be where C expects it.
constexpr int64_t MostVectorBytes = 16;

std::string obstacleToVector(CXType type) {
  StringRef lane = scalarName(clang().getElementType(type));
  int64_t lanes = clang().getNumElements(type);
  bool fits = !lane.empty() && lane != "bool" && llvm::isPowerOf2_64(lanes) &&
              clang().Type_getSizeOf(type) <= MostVectorBytes;
  return fits ? "" : "no `Simd` has the size and the alignment of its vector";
}

} // namespace

bool isArray(CXType type) {
  return llvm::is_contained({CXType_ConstantArray, CXType_IncompleteArray, CXType_VariableArray},
                            canonical(type).kind);
}

bool isFunction(CXType type) {
  return llvm::is_contained({CXType_FunctionProto, CXType_FunctionNoProto}, canonical(type).kind);
}

CXType innermostElement(CXType type) {
  while (isArray(type)) type = clang().getArrayElementType(canonical(type));
  return canonical(type);
}

CXType withoutSugar(CXType type) {
  while (type.kind == CXType_Elaborated) type = clang().Type_getNamedType(type);
  return type.kind == CXType_Unexposed || type.kind == CXType_Auto ? canonical(type) : type;
}

StringRef scalarName(CXType type) {
  type = canonical(type);
  switch (type.kind) {
    case CXType_Bool: return "bool";
    // Text is `u8` in Glen, though `char` has a sign on x86-64.
    case CXType_Char_S:
    case CXType_Char_U:
    case CXType_UChar: return "u8";
    case CXType_SChar: return "i8";
    case CXType_Short: return "i16";
    case CXType_UShort: return "u16";
    case CXType_Int: return "int";
    case CXType_UInt: return "u32";
    case CXType_Long:
    case CXType_LongLong: return "i64";
    case CXType_ULong:
    case CXType_ULongLong: return "u64";
    case CXType_Float: return "f32";
    case CXType_Double: return "f64";
    case CXType_Enum: {
      CXType values = canonical(clang().getEnumDeclIntegerType(clang().getTypeDeclaration(type)));
      return values.kind == CXType_Char_S ? "i8" : scalarName(values);
    }
    default: return "";
  }
}

std::string obstacleToNaming(CXType type) {
  CXType plain = canonical(type);
  if (StringRef(takeText(clang().getTypeSpelling(plain))).contains("((address_space("))
    return format("{0} is in another address space", quoted(type));
  if (isArray(plain)) {
    if (plain.kind == CXType_VariableArray) return "the array's length is not constant";
    CXType written = withoutSugar(type);
    std::string obstacle = obstacleToStoring(
        clang().getArrayElementType(written.kind == CXType_Typedef ? plain : written));
    if (!obstacle.empty()) return obstacle;
  }
  int64_t alignment = clang().Type_getAlignOf(type);
  if (alignment != clang().Type_getAlignOf(plain))
    return format("{0} changes the alignment of another type", quoted(type));
  if (plain.kind == CXType_Vector || plain.kind == CXType_ExtVector) return obstacleToVector(plain);
  bool hasCounterpart =
      llvm::is_contained({CXType_Void, CXType_Pointer, CXType_Record}, plain.kind) ||
      isArray(plain) || !scalarName(plain).empty();
  return hasCounterpart ? "" : format("Glen has no {0}", quoted(clang().getUnqualifiedType(plain)));
}

std::string obstacleToStoring(CXType type) {
  if (std::string obstacle = obstacleToNaming(type); !obstacle.empty()) return obstacle;
  if (canonical(type).kind == CXType_IncompleteArray) return "";
  int64_t size = clang().Type_getSizeOf(type);
  if (size < 0) return format("{0} is declared, but not defined", quoted(type));
  if (static_cast<uint64_t>(size) > limits::TypeBytes)
    return format("{0} is larger than a Glen type can be", quoted(type));
  if (clang().Type_getAlignOf(type) > limits::Alignment)
    return format("{0} is aligned to more than {1} bytes", quoted(type), limits::Alignment);
  return "";
}

std::string quoted(CXType type) {
  std::string text = takeText(clang().getTypeSpelling(type));
  // libclang would give the path of the header that has an unnamed type.
  bool isUnnamed = StringRef(text).contains("(unnamed ") || StringRef(text).contains("(anonymous ");
  return isUnnamed ? "an unnamed type" : format("`{0}`", text);
}

} // namespace glen::tools::bind
