#include "tools/bind/c_types.h"
#include "tools/bind/constants.h"
#include "tools/bind/context.h"

namespace glen::tools::bind {
namespace {

class ConstantWriter {
public:
  explicit ConstantWriter(Context& context) : context_(context) {}

  std::string run() {
    for (CXCursor cursor : context_.declarations)
      if (cursor.kind == CXCursor_FunctionDecl && context_.selection.contains(cursor))
        functions_.insert(nameOf(cursor));
    std::vector<CXCursor> macros;
    for (CXCursor cursor : context_.declarations) {
      bool isMacro = cursor.kind == CXCursor_MacroDefinition;
      if (isMacro || cursor.kind == CXCursor_EnumConstantDecl) names_.reserve(nameOf(cursor));
      if (isMacro && context_.selection.contains(cursor) && mayHaveValue(cursor))
        macros.push_back(cursor);
    }
    macros_ = evaluateMacros(context_.request, llvm::map_to_vector(macros, nameOf));
    for (CXCursor cursor : context_.declarations)
      if (cursor.kind == CXCursor_EnumDecl) addEnumerators(cursor);
    std::string enumerators = std::exchange(text_, "");
    for (CXCursor macro : macros) addMacro(macro);
    return text_ + enumerators;
  }

private:
  /// An empty macro, such as a header's guard, has nothing to bind or to report. Nor has one that
  /// is a quicker form of a function with its name, such as `isalpha`.
  bool mayHaveValue(CXCursor macro) {
    if (!clang().Cursor_isMacroFunctionLike(macro)) return context_.unit.countTokens(macro) > 1;
    if (!functions_.contains(nameOf(macro)))
      context_.omit(nameOf(macro), "the macro has parameters");
    return false;
  }

  void addMacro(CXCursor macro) {
    auto found = macros_.find(nameOf(macro));
    if (found == macros_.end()) return;
    const Constant& constant = found->second;
    if (!constant.function.empty())
      context_.functionAliases[nameOf(macro)] = constant.function;
    else if (!constant.obstacle.empty())
      context_.omit(nameOf(macro), constant.obstacle);
    else
      add(context_.commentOf(macro), nameOf(macro), constant.type, constant.literal);
  }

  /// They have the enum's type, so that they can be passed where it is wanted. Those of an enum
  /// that has no name have the type that C gives them.
  void addEnumerators(CXCursor enumeration) {
    bool isNamed = !nameOf(enumeration).empty();
    bool isWhole = isNamed && context_.selection.contains(enumeration);
    text_ += "\n";
    for (CXCursor enumerator : childrenOf(enumeration)) {
      if (enumerator.kind != CXCursor_EnumConstantDecl) continue;
      if (!isWhole && !context_.selection.contains(enumerator)) continue;
      std::string name = nameOf(enumerator);
      CXType type = clang().getCursorType(isNamed ? enumeration : enumerator);
      if (std::string obstacle = obstacleToNaming(type); !obstacle.empty()) {
        context_.omit(name, obstacle);
        continue;
      }
      std::string literal =
          integerLiteral(clang().getEnumConstantDeclValue(enumerator), scalarName(type));
      // As in C, a macro hides the enumerator, unless it only repeats it, as glibc's do.
      if (auto macro = macros_.find(name); macro != macros_.end()) {
        if (macro->second.literal != literal) continue;
        macros_.erase(macro);
      }
      add(context_.commentOf(enumerator, enumeration), name, context_.types.spell(type), literal);
    }
  }

  void add(StringRef comment, StringRef name, StringRef type, StringRef literal) {
    text_ += format("{0}const {1} {2} = {3};\n", comment, names_.keep(name), type, literal);
    ++context_.package.constantCount;
  }

  Context& context_;
  Scope names_{NameKind::Constant};
  llvm::StringSet<> functions_;
  llvm::StringMap<Constant> macros_;
  std::string text_;
};

} // namespace

std::string writeConstants(Context& context) { return ConstantWriter(context).run(); }

} // namespace glen::tools::bind
