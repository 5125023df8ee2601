#include "tools/bind/write_package.h"

#include "tools/bind/c_types.h"
#include "tools/bind/context.h"

#include "llvm/ADT/MapVector.h"

namespace glen::tools::bind {
namespace {

void markInUnion(Context& context, CXType type) {
  type = innermostElement(type);
  if (type.kind != CXType_Record) return;
  if (!context.recordsInUnions.insert(identityOf(clang().getTypeDeclaration(type))).second) return;
  for (CXCursor field : fieldsOf(type)) markInUnion(context, clang().getCursorType(field));
}

/// C compilers know the first kind by their names.
bool returnsTwice(CXCursor function) {
  std::string name = nameOf(function);
  if (llvm::is_contained({"setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"},
                         StringRef(name).ltrim('_')))
    return true;
  return declarationHolds(function, {"((returns_twice))", "::returns_twice"});
}

/// Such a function gets its `float` as a `double`, and its `char` as an `int`.
bool hasPromotedParameter(CXCursor function) {
  CXType type = clang().getCursorType(function);
  return llvm::any_of(llvm::seq(std::max(clang().getNumArgTypes(type), 0)), [&](int index) {
    CXType written = clang().getCursorType(clang().Cursor_getArgument(function, index));
    return scalarName(written) != scalarName(clang().getArgType(type, index));
  });
}

std::string obstacleToFunction(Context& context, CXCursor function, StringRef symbol) {
  if (clang().getCursorLinkage(function) != CXLinkage_External)
    return "the function is `static`, so no library has it";
  if (symbol == "alloca") return "C compilers provide it, so no library has it";
  if (!isWord(symbol)) return format("`#!Symbol` cannot name `{0}`", symbol);
  if (symbol.starts_with("glen_")) return "C names that start with `glen_` belong to the runtime";
  if (returnsTwice(function)) return "the function returns twice";
  if (declarationHolds(function, {"pass_object_size", "pass_dynamic_object_size"}))
    return "clang passes it the size of an argument too";
  if (hasPromotedParameter(function))
    return "it is defined in the old style, which widens its arguments";
  return context.layouts.obstacleToCalling(clang().getCursorType(function));
}

std::string writeParameters(Context& context, CXCursor function) {
  CXType type = clang().getCursorType(function);
  std::vector<std::string> parameters;
  Scope scope(NameKind::Parameter);
  for (int index : llvm::seq(clang().getNumArgTypes(type))) {
    CXCursor parameter = clang().Cursor_getArgument(function, index);
    std::string name = nameOf(parameter);
    // The function's type may be that of a builtin, without the header's typedefs.
    parameters.push_back(format("{0} {1}", name.empty() ? "_" : scope.invent(name),
                                context.types.spellParameter(clang().getCursorType(parameter))));
  }
  if (clang().isFunctionTypeVariadic(type)) parameters.emplace_back("...");
  return llvm::join(parameters, ", ");
}

std::string writeFunction(Context& context, CXCursor function, StringRef cName) {
  ++context.package.functionsAskedFor;
  std::string symbol = takeText(clang().Cursor_getMangling(function));
  if (std::string obstacle = obstacleToFunction(context, function, symbol); !obstacle.empty()) {
    context.omit(cName, obstacle);
    return "";
  }
  ++context.package.functionCount;
  std::string name = context.functionNames.keep(cName);
  std::string comment = context.commentOf(clang().getCanonicalCursor(function));
  if (comment.empty()) comment = context.commentOf(function);
  std::string parameters = writeParameters(context, function);
  return format("\n{0}{1}extern func {2}({3}){4};\n", comment,
                name == symbol ? "" : format("#!Symbol({0})\n", symbol), name, parameters,
                context.types.spellResult(clang().getCursorType(function)));
}

/// As in C, a macro that stands for a function hides one that has the macro's name.
std::string writeFunctions(Context& context) {
  llvm::StringMap<CXCursor> byName;
  for (CXCursor cursor : context.declarations)
    if (cursor.kind == CXCursor_FunctionDecl) byName[nameOf(cursor)] = cursor;
  std::string functions;
  std::string aliases;
  for (CXCursor cursor : context.declarations) {
    std::string name = nameOf(cursor);
    std::string target = context.functionAliases.lookup(name);
    if (cursor.kind == CXCursor_MacroDefinition && byName.contains(target))
      aliases += writeFunction(context, byName[target], name);
    else if (cursor.kind == CXCursor_MacroDefinition && !target.empty())
      context.omit(name, format("the macro stands for `{0}`, which no header declares", target));
    else if (cursor.kind == CXCursor_FunctionDecl && target.empty() &&
             context.selection.contains(cursor))
      functions += writeFunction(context, cursor, name);
  }
  return functions + aliases;
}

void requireType(Context& context, CXCursor declaration) {
  if (nameOf(declaration).empty()) return;
  CXType type = clang().getCursorType(declaration);
  std::string obstacle = isTag(declaration) ? obstacleToNaming(canonical(type))
                                            : context.types.obstacleToAlias(declaration);
  if (obstacle.empty())
    context.types.spell(type);
  else
    context.omit(nameOf(declaration), obstacle);
}

/// Empty for a typedef that shares its name with its target.
std::string writeType(Context& context, CXCursor declaration) {
  if (isRecord(declaration)) return writeRecord(context, declaration);
  std::string name = context.typeNames.of(declaration);
  CXType target = clang().getCursorType(declaration);
  if (isTag(declaration)) return format("type {0} = {1};\n", name, scalarName(target));
  target = clang().getTypedefDeclUnderlyingType(declaration);
  context.typeNames.suggest(target, name + "_target");
  // The target may be a typedef that changes an alignment, which this one changes back.
  if (!isFunction(target) && !obstacleToNaming(target).empty()) target = canonical(target);
  std::string text = context.types.spell(target);
  return text == name ? "" : format("type {0} = {1};\n", name, text);
}

/// They come in the order of the headers, and then those that are in none.
std::string writeRequiredTypes(Context& context) {
  llvm::MapVector<Identity, std::string> texts;
  for (CXCursor cursor : context.declarations)
    if (isTag(cursor) || cursor.kind == CXCursor_TypedefDecl) texts[identityOf(cursor)];
  while (std::optional<CXCursor> declaration = context.types.takeRequired()) {
    std::string text = writeType(context, *declaration);
    if (text.empty()) continue;
    ++context.package.typeCount;
    // A type that is declared in a field has that field's comment.
    std::string comment = nameOf(*declaration).empty() ? "" : context.commentOf(*declaration);
    texts[identityOf(*declaration)] = format("\n{0}{1}", comment, text);
  }
  return llvm::join(llvm::make_second_range(texts), "");
}

} // namespace

Package writePackage(const Request& request, const TranslationUnit& unit) {
  Context context(request, unit);
  context.selection.refuseUnmatched(context.declarations);
  for (CXCursor cursor : context.declarations) {
    if (cursor.kind == CXCursor_FunctionDecl || isRecord(cursor))
      context.functionNames.reserve(nameOf(cursor));
    if (cursor.kind == CXCursor_UnionDecl) markInUnion(context, clang().getCursorType(cursor));
  }
  std::string constants = writeConstants(context);
  for (StringRef alias : context.functionAliases.keys()) context.functionNames.reserve(alias);
  std::string functions = writeFunctions(context);
  for (CXCursor cursor : context.declarations) {
    if (!context.selection.contains(cursor)) continue;
    if (cursor.kind == CXCursor_VarDecl)
      context.omit(nameOf(cursor), "Glen has no global variables");
    if (cursor.kind == CXCursor_TypedefDecl || isTag(cursor)) requireType(context, cursor);
  }
  context.package.text = constants + writeRequiredTypes(context) + functions;
  return std::move(context.package);
}

} // namespace glen::tools::bind
