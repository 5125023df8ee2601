// Lists the uses of a name, or changes them all if that leaves the meaning of the code as it was.
#include "tools/lsp/requests.h"
#include "tools/lsp/uses.h"
#include "tools/tokens.h"

namespace glen::tools::lsp {
namespace {

/// The compiler calls functions with these names where no call is written.
constexpr Symbol ImplicitNames[] = {word::Begin, word::Call, word::Drop, word::Hash,
                                    word::Main,  word::Next, word::Str};
/// The grammar lets these name things, but nobody would mean them to.
constexpr Symbol DeclarationWords[] = {word::Const,  word::Enum,      word::Func,  word::Impl,
                                       word::Import, word::Interface, word::Struct};

RequestFailure libraryName(StringRef name) {
  return RequestFailure(format("`{0}` is a name in the standard library", name));
}

RequestFailure dependencyName(StringRef name) {
  return RequestFailure(format("`{0}` is a name in a dependency", name));
}

const sema::Occurrence& renameableAt(const Cursor& cursor) {
  const sema::Occurrence* found = cursor.analysis->occurrenceAt(cursor.location);
  if (!found || !found->entity.declaration || !isWord(spelling(found->entity.name)))
    throw RequestFailure("there is no name to change here");
  const sema::Entity& entity = found->entity;
  if (cursor.analysis->isInLibrary(entity.declaration)) throw libraryName(spelling(entity.name));
  if (cursor.analysis->isInDependency(entity.declaration))
    throw dependencyName(spelling(entity.name));
  if (entity.kind != sema::Entity::Kind::Function) return *found;
  if (llvm::is_contained(ImplicitNames, entity.name))
    throw RequestFailure(format("the compiler calls `{0}` by that name", entity.name));
  if (cursor.analysis->program().functions[entity.function].kind == ir::FunctionKind::Extern)
    throw RequestFailure(format("`{0}` is the name of a C function", entity.name));
  return *found;
}

void requireValid(StringRef name) {
  if (!isWord(name) || name == "_") throw RequestFailure(format("`{0}` is not a name", name));
  if (word::isKeyword(intern(name)) || llvm::is_contained(DeclarationWords, intern(name)))
    throw RequestFailure(format("`{0}` is a keyword", name));
}

/// After an error, sema may have passed over a name that should change with the others.
void requireResolved(const Analysis& analysis, StringRef name) {
  if (analysis.diagnostics().empty()) return;
  for (FileId id : analysis.sources().ids()) {
    const SourceFile& file = analysis.sources()[id];
    if (analysis.isInLibrary(file.start) || analysis.isInDependency(file.start)) continue;
    for (const syntax::Token& token : tokensOf(file.text, file.start)) {
      if (token.kind != syntax::TokenKind::Word || spelling(token.symbol) != name) continue;
      const sema::Occurrence* known = analysis.occurrenceAt(token.location);
      if (known && known->location == token.location) continue;
      throw RequestFailure(format("an error hides what `{0}` means at {1}; mend that first", name,
                                  analysis.sources().describe(token.location)));
    }
  }
}

/// The new text of each file of the analysis that has any of `mentions`.
llvm::StringMap<std::string> renamedTexts(const Analysis& analysis,
                                          const std::set<Mention>& mentions, StringRef oldName,
                                          StringRef newName) {
  llvm::StringMap<std::string> texts;
  for (const Mention& mention : llvm::reverse(mentions)) {
    FileId id = analysis.findFile(mention.path);
    if (!id) continue;
    const SourceFile& file = analysis.sources()[id];
    size_t offset = file.offsetOf(analysis.locationOf(id, mention.range.start));
    texts.try_emplace(mention.path, file.text)
        .first->second.replace(offset, oldName.size(), newName);
  }
  return texts;
}

/// For each name in the program, which of them declares it. No change of spelling alters this.
std::vector<size_t> bindingsOf(const Analysis& analysis) {
  const std::vector<sema::Occurrence>& all = analysis.index().occurrences;
  std::vector<size_t> bindings;
  bindings.reserve(all.size());
  for (const sema::Occurrence& occurrence : all) {
    auto declaration = std::ranges::lower_bound(all, occurrence.entity.declaration, {},
                                                &sema::Occurrence::location);
    bindings.push_back(declaration - all.begin());
  }
  return bindings;
}

void requireSameMeaning(const Analysis& before, const Analysis& after, StringRef newName) {
  std::vector<const Diagnostic*> known = before.diagnostics().sorted();
  for (const Diagnostic* error : after.diagnostics().sorted()) {
    if (error->isWarning) continue;
    auto old =
        llvm::find_if(known, [&](const Diagnostic* old) { return old->kind == error->kind; });
    if (old == known.end())
      throw RequestFailure(format("that would cause an error: {0}", error->message));
    known.erase(old);
  }
  if (bindingsOf(before) != bindingsOf(after))
    throw RequestFailure(format("that would clash with another `{0}`", newName));
}

} // namespace

Answer references(Workspace& workspace, const json::Value& params) {
  std::optional<Uses> uses = findUses(workspace, params);
  if (!uses) return nullptr;
  bool wantsDeclarations =
      optionalMember<bool>(params, {"context", "includeDeclaration"}).value_or(true);
  json::Array places;
  for (const Mention& mention : uses->mentions)
    if (wantsDeclarations || !uses->declarations.contains(mention))
      places.push_back(workspace.documents().place(mention.path, mention.range));
  return places;
}

Answer prepareRename(Workspace& workspace, const json::Value& params) {
  Cursor cursor = workspace.cursorAt(params);
  const sema::Occurrence& found = renameableAt(cursor);
  std::string name = spelling(found.entity.name).str();
  return json::Object{{"range", cursor.analysis->rangeOf(found.location, name.size())},
                      {"placeholder", name}};
}

Answer rename(Workspace& workspace, const json::Value& params) {
  auto newName = member<std::string>(params, {"newName"});
  requireValid(newName);
  // Files that are not open will be edited too, so they must be as the disk has them now.
  workspace.rereadFiles();
  std::string oldName = spelling(renameableAt(workspace.cursorAt(params)).entity.name).str();
  Uses uses = *findUses(workspace, params);
  if (llvm::any_of(uses.declarations, std::mem_fn(&Mention::isInLibrary)))
    throw libraryName(oldName);
  if (llvm::any_of(uses.declarations, std::mem_fn(&Mention::isInDependency)))
    throw dependencyName(oldName);

  for (const Program& program : uses.programs) {
    const Analysis& before = *workspace.analysisOf(program);
    requireResolved(before, oldName);
    std::shared_ptr<Analysis> after =
        workspace.load(program, renamedTexts(before, uses.mentions, oldName, newName));
    after->checkAll();
    requireSameMeaning(before, *after, newName);
  }
  protocol::WorkspaceEdit edit;
  for (const Mention& mention : uses.mentions)
    edit.changes[workspace.documents().uriOf(mention.path)].push_back({mention.range, newName});
  return edit;
}

} // namespace glen::tools::lsp
