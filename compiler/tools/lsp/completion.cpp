// The names that could stand at the cursor. The client narrows them down to what has been typed.
#include "tools/lsp/edits.h"
#include "tools/lsp/requests.h"
#include "tools/tokens.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace glen::tools::lsp {
namespace {

using ItemKind = protocol::CompletionItemKind;
using Kind = sema::Entity::Kind;
using syntax::TokenKind;

/// Clients list the items in this order.
enum class Rank : char { Nearby = '1', InProgram, InLibrary, BuiltIn, NotImported };

protocol::CompletionItem makeItem(StringRef label, ItemKind kind, Rank rank) {
  return {label, kind, format("{0}{1}", static_cast<char>(rank), label)};
}

/// `nominal` is null for a `type`.
ItemKind kindOfType(const ir::Nominal* nominal) {
  if (!nominal) return ItemKind::Class;
  if (nominal->kind == ir::NominalKind::Enum) return ItemKind::Enum;
  return nominal->isInterface() ? ItemKind::Interface : ItemKind::Struct;
}

ItemKind kindOf(const sema::Entity& entity, const Analysis& analysis) {
  const ir::Program& program = analysis.program();
  switch (entity.kind) {
    case Kind::Local:
    case Kind::Label: return ItemKind::Variable;
    case Kind::Field: return ItemKind::Field;
    case Kind::Constant: return ItemKind::Constant;
    case Kind::TypeParameter: return ItemKind::TypeParameter;
    case Kind::Type:
      return kindOfType(entity.type ? program.types.nominalOf(entity.type) : nullptr);
    case Kind::Function:
      if (program.functions[entity.function].kind == ir::FunctionKind::Constructor)
        return ItemKind::Constructor;
      break;
    case Kind::Bound: break;
  }
  return analysis.index().completions.receiver ? ItemKind::Method : ItemKind::Function;
}

Rank rankOf(const sema::Entity& entity, const Analysis& analysis) {
  if (entity.kind == Kind::Local || entity.kind == Kind::Field) return Rank::Nearby;
  return analysis.isInLibrary(entity.declaration) ? Rank::InLibrary : Rank::InProgram;
}

protocol::CompletionItem describe(const sema::Entity& entity, const Analysis& analysis) {
  Rank rank = rankOf(entity, analysis);
  protocol::CompletionItem item = makeItem(spelling(entity.name), kindOf(entity, analysis), rank);
  std::optional<Documentation> documentation = analysis.documentationOf(entity);
  item.detail = documentation && rank != Rank::Nearby ? documentation->signature
                                                      : analysis.program().types.name(entity.type);
  if (documentation && !documentation->comment.empty())
    item.documentation = {protocol::MarkupKind::Markdown, documentation->comment};
  return item;
}

/// Whether a use spells the name out, as that of an operator does not.
bool isWritten(Symbol name) {
  return isWord(spelling(name)) && !spelling(name).starts_with("__") && !word::isReserved(name);
}

/// One item for each name, which describes the nearest of its meanings.
void addEntities(const Analysis& analysis, protocol::CompletionList& list) {
  llvm::MapVector<Symbol, const sema::Entity*> nearest;
  for (const sema::Entity& entity : analysis.index().completions.entities) {
    const sema::Entity*& known = nearest[entity.name];
    if (!known || rankOf(entity, analysis) < rankOf(*known, analysis)) known = &entity;
  }
  for (auto [name, entity] : nearest)
    if (isWritten(name)) list.items.push_back(describe(*entity, analysis));
}

llvm::StringSet<> labelsIn(const protocol::CompletionList& list) {
  llvm::StringSet<> labels;
  for (const protocol::CompletionItem& item : list.items) labels.insert(item.label);
  return labels;
}

void addBuiltIns(const ir::Types& types, protocol::CompletionList& list) {
  llvm::StringSet<> listed = labelsIn(list);
  auto add = [&](StringRef label, ItemKind kind) {
    if (!listed.contains(label)) list.items.push_back(makeItem(label, kind, Rank::BuiltIn));
  };
  // The keywords are the first symbols, and `where` is the last of them.
  for (size_t index = 0; index <= word::Where.index; ++index)
    add(spelling(Symbol(index)), ItemKind::Keyword);
  for (size_t index = ir::VoidType.index; index <= ir::StrType.index; ++index)
    add(types.name(ir::TypeId(index)), ItemKind::Struct);
  for (StringRef generic : {"Span", "ReadOnlySpan"}) add(generic, ItemKind::Struct);
}

/// The names that the file's imports give to packages.
void addQualifiers(const syntax::File& file, protocol::CompletionList& list) {
  llvm::StringSet<> listed = labelsIn(list);
  for (const syntax::Import& import : file.imports) {
    if (!import.alias && !import.isWildcard) continue;
    StringRef name = spelling(import.alias ? import.alias : import.path.back());
    if (listed.insert(name).second)
      list.items.push_back(makeItem(name, ItemKind::Module, Rank::InProgram));
  }
}

/// `.rw` and `.imm` open an isolate.
void addOpenings(const Analysis& analysis, protocol::CompletionList& list) {
  ir::TypeId receiver = analysis.index().completions.receiver;
  if (!receiver || !analysis.program().types.is(receiver, ir::TypeKind::Isolate)) return;
  for (Symbol opening : {word::Imm, word::Rw})
    list.items.push_back(makeItem(spelling(opening), ItemKind::Keyword, Rank::Nearby));
}

/// The names of packages that the file does not import. To choose one adds the import.
void addNotImported(Workspace& workspace, const Document& document,
                    protocol::CompletionList& list) {
  llvm::StringSet<> listed = labelsIn(list);
  ImportInserter imports(document);
  llvm::StringMap<protocol::TextEdit> editsByPackage;
  for (const auto& [name, package] : workspace.importableBy(workspace.programOf(document))) {
    if (listed.contains(name) || !isWritten(intern(name))) continue;
    protocol::CompletionItem item = makeItem(name, ItemKind::Reference, Rank::NotImported);
    item.detail = format("import {0}.*;", package);
    auto [edit, isNew] = editsByPackage.try_emplace(package);
    if (isNew) edit->second = toProtocol(imports.insert(item.detail), document);
    item.additionalTextEdits = {edit->second};
    list.items.push_back(std::move(item));
  }
}

/// The whole names of an import that `line` ends in the middle of, if it does.
std::optional<SmallVector<Symbol>> importPathIn(StringRef line) {
  std::vector<syntax::Token> tokens = tokensOf(line.str() + "x");
  ArrayRef<syntax::Token> rest = ArrayRef(tokens).drop_back();
  if (rest.size() < 2 || rest.consume_front().symbol != word::Import) return std::nullopt;
  SmallVector<Symbol> path;
  for (; rest.size() > 2 && rest[0].kind == TokenKind::Word && rest[1].kind == TokenKind::Dot;
       rest = rest.drop_front(2))
    path.push_back(rest[0].symbol);
  return rest.size() == 1 && rest[0].kind == TokenKind::Word ? std::optional(path) : std::nullopt;
}

protocol::CompletionList packagesAfter(ArrayRef<Symbol> path, Analysis& analysis) {
  protocol::CompletionList list;
  for (const std::string& name : analysis.loader().namesAfter(path))
    if (isWord(name)) list.items.push_back(makeItem(name, ItemKind::Module, Rank::Nearby));
  if (!path.empty()) list.items.push_back(makeItem("*", ItemKind::Keyword, Rank::BuiltIn));
  return list;
}

void adaptTo(const Client& client, protocol::CompletionItem& item) {
  if (item.documentation) item.documentation->kind = client.completionMarkup;
  if (!client.takesAnyCompletionKind && item.kind > ItemKind::Reference)
    item.kind = item.kind == ItemKind::Constant ? ItemKind::Value : ItemKind::Class;
}

} // namespace

Answer completion(Workspace& workspace, const json::Value& params) {
  const Document& document = workspace.documents().namedBy(params);
  std::string text = document.source();
  size_t offset = offsetIn(text, params);
  StringRef typed = StringRef(text).take_front(offset);
  if (std::optional path = importPathIn(typed.substr(typed.find_last_of("\r\n") + 1)))
    return packagesAfter(*path, *workspace.load(workspace.programOf(document)));
  // With one more letter, a name stands at the cursor even if none has been started.
  Draft draft = mend(text.insert(offset, "x"), offset, offset + 1);
  protocol::CompletionList list;
  std::optional<size_t> at = draft.tokenAtCursor();
  if (!at || draft.tokens[*at].kind != TokenKind::Word) return list;

  auto follows = [&](TokenKind kind, size_t distance) {
    return *at >= distance && draft.tokens[*at - distance].kind == kind;
  };
  bool isMember = follows(TokenKind::Dot, 1);
  // A client asks after every dot, also while `1.5` or `a..b` is being typed.
  bool isUnasked = optionalMember<std::string>(params, {"context", "triggerCharacter"}) == ".";
  if (isUnasked && (!isMember || (follows(TokenKind::Integer, 2) && !follows(TokenKind::Dot, 3))))
    return list;

  Cursor cursor = workspace.probe(document, draft, draft.tokens[*at].location.index);
  addEntities(*cursor.analysis, list);
  addOpenings(*cursor.analysis, list);
  if (!isMember) {
    addQualifiers(cursor.analysis->syntaxOf(fileOf(document, *cursor.analysis)), list);
    addBuiltIns(cursor.analysis->program().types, list);
    addNotImported(workspace, document, list);
  }
  for (protocol::CompletionItem& item : list.items) adaptTo(workspace.client(), item);
  return list;
}

} // namespace glen::tools::lsp
