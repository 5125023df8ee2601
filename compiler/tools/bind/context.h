#pragma once

#include "tools/bind/comments.h"
#include "tools/bind/declarations.h"
#include "tools/bind/type_speller.h"

namespace glen::tools::bind {

/// What the writers of one package share.
struct Context {
  Context(const Request& request, const TranslationUnit& unit)
      : request(request), unit(unit), declarations(listDeclarations(unit)),
        selection(request, unit), comments(unit), typeNames(declarations),
        types(selection, typeNames, layouts, package.omissions) {}

  void omit(StringRef name, std::string reason) {
    package.omissions.push_back({format("`{0}`", name), std::move(reason)});
  }

  std::string commentOf(CXCursor declaration) {
    return request.dropsComments ? "" : comments.of(declaration);
  }
  std::string commentOf(CXCursor member, CXCursor parent) {
    return request.dropsComments ? "" : comments.ofMember(member, parent);
  }

  const Request& request;
  const TranslationUnit& unit;
  Package package;
  std::vector<CXCursor> declarations;
  Selection selection;
  Comments comments;
  RecordLayouts layouts;
  TypeNames typeNames;
  TypeSpeller types;
  Scope functionNames{NameKind::Function};
  /// The structs and unions that some union holds in place. Glen allows no `bool` in them.
  DenseSet<Identity> recordsInUnions;
  /// For each macro that is another name for a function, that function's name.
  llvm::StringMap<std::string> functionAliases;
};

/// Declares a struct or a union, and the accessors of its bit fields.
std::string writeRecord(Context& context, CXCursor record);
/// Declares the macros and enumerators that were asked for, and fills in `functionAliases`.
std::string writeConstants(Context& context);

} // namespace glen::tools::bind
