#include "tools/bind/type_names.h"

#include "tools/bind/c_types.h"
#include "tools/bind/declarations.h"

namespace glen::tools::bind {
namespace {

bool standsFor(CXCursor alias, CXCursor tag) {
  CXType type = clang().getCursorType(alias);
  return obstacleToNaming(type).empty() &&
         identityOf(clang().getTypeDeclaration(canonical(type))) == identityOf(tag);
}

/// Whether a call of the function could be taken for one of the type's constructor.
bool isConfusable(CXCursor function, CXCursor tag) {
  if (tag.kind != CXCursor_StructDecl) return tag.kind == CXCursor_UnionDecl;
  CXType signature = clang().getCursorType(function);
  return clang().isFunctionTypeVariadic(signature) ||
         std::ssize(fieldsOf(clang().getCursorType(tag))) == clang().getNumArgTypes(signature);
}

StringRef keywordOf(CXCursor tag) {
  if (tag.kind == CXCursor_EnumDecl) return "enum";
  return tag.kind == CXCursor_UnionDecl ? "union" : "struct";
}

} // namespace

TypeNames::TypeNames(ArrayRef<CXCursor> declarations) {
  for (CXCursor cursor : declarations) {
    if (cursor.kind == CXCursor_FunctionDecl) functions_[nameOf(cursor)] = cursor;
    if (cursor.kind == CXCursor_TypedefDecl) typedefs_[nameOf(cursor)] = cursor;
    if (cursor.kind == CXCursor_TypedefDecl || isTag(cursor)) scope_.reserve(nameOf(cursor));
  }
  for (CXCursor cursor : declarations)
    if (isTag(cursor) && !nameOf(cursor).empty()) nameTag(cursor);
  for (CXCursor cursor : declarations)
    if (cursor.kind == CXCursor_TypedefDecl && !names_.contains(identityOf(cursor)))
      names_[identityOf(cursor)] = scope_.keep(nameOf(cursor));
}

/// libclang calls a type with no tag by its first typedef.
void TypeNames::nameTag(CXCursor tag) {
  std::string name = nameOf(tag);
  auto alias = typedefs_.find(name);
  auto function = functions_.find(name);
  bool hasAlias = alias != typedefs_.end();
  bool clashes = hasAlias ? !standsFor(alias->second, tag)
                          : function != functions_.end() && isConfusable(function->second, tag);
  name = clashes ? scope_.invent(format("{0}_{1}", keywordOf(tag), name)) : scope_.keep(name);
  names_[identityOf(tag)] = name;
  if (hasAlias && !clashes) names_[identityOf(alias->second)] = name;
}

std::string TypeNames::of(CXCursor declaration) {
  std::string& name = names_[identityOf(declaration)];
  // The others are the compiler's own, or are declared in a list of parameters.
  if (std::string written = name.empty() ? nameOf(declaration) : ""; !written.empty())
    name = scope_.invent(written);
  if (name.empty() && isRecord(declaration))
    name = scope_.invent(format("unnamed_{0}", keywordOf(declaration)));
  return name;
}

void TypeNames::suggest(CXType type, StringRef name) {
  for (type = innermostElement(type); type.kind == CXType_Pointer;)
    type = innermostElement(clang().getPointeeType(type));
  CXCursor declaration = clang().getTypeDeclaration(type);
  if (!isRecord(declaration) || !nameOf(declaration).empty()) return;
  std::string& known = names_[identityOf(declaration)];
  if (known.empty()) known = scope_.invent(name);
}

} // namespace glen::tools::bind
