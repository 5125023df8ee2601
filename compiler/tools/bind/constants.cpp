#include "tools/bind/constants.h"

#include "tools/bind/c_types.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/JSON.h"

#include <charconv>
#include <cmath>

namespace glen::tools::bind {
namespace {

constexpr const char* NotConstant = "the macro is not a number or a string";

/// A macro that uses one of these has no one value.
constexpr StringRef ChangingMacros[] = {"__BASE_FILE__", "__COUNTER__",   "__DATE__",
                                        "__FILE_NAME__", "__FILE__",      "__INCLUDE_LEVEL__",
                                        "__LINE__",      "__TIMESTAMP__", "__TIME__"};
constexpr StringRef FunctionNames[] = {"__FUNCTION__", "__PRETTY_FUNCTION__", "__func__"};

template <typename Float>
std::string floatLiteral(Float value) {
  if (std::isnan(value)) return "0.0 / 0.0";
  if (std::isinf(value)) return value < 0 ? "-1.0 / 0.0" : "1.0 / 0.0";
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string stringLiteral(StringRef text) {
  std::string literal;
  for (char byte : text) {
    if (byte == '\n')
      literal += "\\n";
    else if (StringRef("\"\\{}").contains(byte))
      literal += {'\\', byte};
    else if (llvm::isASCII(byte) && !llvm::isPrint(byte))
      literal += format("\\u{0:X-4}", static_cast<unsigned>(byte));
    else
      literal += byte;
  }
  return '"' + literal + '"';
}

/// Declares variables for each macro: `value` has its value, and `type` its type before an array
/// decays. A list, such as `1, 2`, fails in the first, and a statement in the second.
std::string writeProbes(ArrayRef<std::string> names) {
  std::string code;
  for (auto [index, name] : llvm::enumerate(names))
    code +=
        format("#ifdef {0}\n"
               "static __auto_type glen_value_{1} = {0}; extern __typeof__(({0})) glen_type_{1};\n"
               "#else\n"
               "int glen_undefined_{1};\n"
               "#endif\n"
               "int glen_end_{1};\n",
               name, index);
  return code;
}

std::string writePreamble() {
  std::string code;
  for (StringRef name : ChangingMacros) code += format("#undef {0}\n", name);
  for (StringRef name : FunctionNames) code += format("#define {0} glen_no_function\n", name);
  return code;
}

Constant stringConstant(StringRef text, CXType array) {
  if (scalarName(clang().getArrayElementType(array)) != "u8")
    return {.obstacle = "the string's characters are wider than a byte"};
  // libclang gives the text only up to its first NUL.
  if (static_cast<int64_t>(text.size()) + 1 != clang().getArraySize(array))
    return {.obstacle = "the string has a NUL in it"};
  if (!llvm::json::isUTF8(text)) return {.obstacle = "the string is not UTF-8"};
  return {"str", stringLiteral(text)};
}

/// Empty unless the expression is only a name.
std::string functionIn(CXCursor expression) {
  if (expression.kind == CXCursor_DeclRefExpr) return nameOf(expression);
  std::vector<CXCursor> parts = childrenOf(expression);
  return parts.size() == 1 ? functionIn(parts.front()) : "";
}

Constant evaluate(CXCursor variable, CXType type) {
  if (type.kind == CXType_Pointer) return {.obstacle = "a constant cannot be a pointer"};
  if (isFunction(type)) return {.obstacle = NotConstant, .function = functionIn(variable)};
  CXEvalResult result = clang().Cursor_Evaluate(variable);
  if (!result) return {.obstacle = NotConstant};
  llvm::scope_exit dispose([&] { clang().EvalResult_dispose(result); });
  CXEvalResultKind kind = clang().EvalResult_getKind(result);
  if (kind == CXEval_StrLiteral && isArray(type))
    return stringConstant(clang().EvalResult_getAsStr(result), type);
  if (kind != CXEval_Int && kind != CXEval_Float) return {.obstacle = NotConstant};
  StringRef scalar = scalarName(type);
  if (scalar.empty()) return {.obstacle = obstacleToNaming(type)};
  if (kind == CXEval_Int)
    return {scalar, integerLiteral(clang().EvalResult_getAsLongLong(result), scalar)};
  double number = clang().EvalResult_getAsDouble(result);
  return {scalar,
          scalar == "f32" ? floatLiteral(static_cast<float>(number)) : floatLiteral(number)};
}

/// Evaluates a prefix of `names`, and gives its length. That ends after a macro which derails the
/// parser, as one with an unclosed bracket does.
size_t evaluateSome(const Request& request, ArrayRef<std::string> names,
                    llvm::StringMap<Constant>& constants) {
  TranslationUnit unit(request, writePreamble() + writeProbes(names));
  DenseSet<unsigned> linesWithErrors;
  for (const TranslationUnit::Error& error : unit.errors())
    if (error.position.file == unit.mainFile()) linesWithErrors.insert(error.position.line);
  llvm::StringMap<CXCursor> probes;
  for (CXCursor cursor : unit.topLevel())
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FunctionDecl)
      probes[nameOf(cursor)] = cursor;

  for (auto [index, name] : llvm::enumerate(names)) {
    if (probes.contains(format("glen_undefined_{0}", index))) continue;
    auto value = probes.find(format("glen_value_{0}", index));
    auto type = probes.find(format("glen_type_{0}", index));
    bool isValid = value != probes.end() && type != probes.end() &&
                   !linesWithErrors.contains(positionOf(value->second).line);
    constants[name] = isValid
                          ? evaluate(value->second, canonical(clang().getCursorType(type->second)))
                          : Constant{.obstacle = NotConstant};
    if (!probes.contains(format("glen_end_{0}", index))) return index + 1;
  }
  return names.size();
}

} // namespace

std::string integerLiteral(int64_t bits, StringRef scalar) {
  if (scalar == "bool") return bits == 0 ? "false" : "true";
  unsigned width = 0;
  if (!scalar.consume_front("u") || scalar.getAsInteger(10, width)) return std::to_string(bits);
  return std::to_string(bits & llvm::maskTrailingOnes<uint64_t>(width));
}

llvm::StringMap<Constant> evaluateMacros(const Request& request, ArrayRef<std::string> names) {
  llvm::StringMap<Constant> constants;
  while (!names.empty()) names = names.drop_front(evaluateSome(request, names, constants));
  return constants;
}

} // namespace glen::tools::bind
