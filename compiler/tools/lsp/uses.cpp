#include "tools/lsp/uses.h"

namespace glen::tools::lsp {
namespace {

Mention mentionAt(const Analysis& analysis, Location location, StringRef name) {
  return {analysis.pathOf(analysis.sources().fileOf(location)),
          analysis.rangeOf(location, name.size()), analysis.isInLibrary(location),
          analysis.isInDependency(location)};
}

/// Gathers all that has one spelling, and follows it from declaration to declaration.
class Search {
public:
  Search(Workspace& workspace, std::string name) : workspace_(workspace), name_(std::move(name)) {}

  Uses run(const Program& home, const Mention& declaration) {
    search(home);
    follow(declaration);
    for (const Mention& found : uses_.declarations)
      uses_.mentions.insert(mentions_[found].begin(), mentions_[found].end());
    return uses_;
  }

private:
  void follow(const Mention& declaration) {
    uses_.declarations.insert(declaration);
    for (size_t known = 0; known != uses_.declarations.size();) {
      known = uses_.declarations.size();
      for (const Mention& found : uses_.declarations) searchProgramsWith(found);
      for (const auto& [method, override] : overrides_)
        if (uses_.declarations.contains(method) || uses_.declarations.contains(override))
          uses_.declarations.insert({method, override});
    }
  }

  void searchProgramsWith(const Mention& declaration) {
    if (declaration.isInLibrary || declaration.isInDependency) return;
    if (!declaringFiles_.insert(declaration.path).second) return;
    for (const Program& program : workspace_.programsThatReach(declaration.path)) search(program);
  }

  void search(const Program& program) {
    if (!uses_.programs.insert(program).second) return;
    const Analysis& analysis = *workspace_.analysisOf(program);
    auto at = [&](Location location) { return mentionAt(analysis, location, name_); };
    for (const sema::Occurrence& occurrence : analysis.index().occurrences) {
      const sema::Entity& entity = occurrence.entity;
      if (spelling(entity.name) == name_ && entity.declaration && analysis.isSpelledOut(occurrence))
        mentions_[at(entity.declaration)].push_back(at(occurrence.location));
    }
    for (auto [method, override] : analysis.index().overrides) {
      const sema::Occurrence* declared = analysis.occurrenceAt(method);
      if (declared && spelling(declared->entity.name) == name_)
        overrides_.emplace_back(at(method), at(override));
    }
  }

  Workspace& workspace_;
  std::string name_;
  /// By the declaration that they mean.
  std::map<Mention, std::vector<Mention>> mentions_;
  std::vector<std::pair<Mention, Mention>> overrides_;
  /// Those whose programs have been searched.
  std::set<std::string> declaringFiles_;
  Uses uses_;
};

} // namespace

std::optional<Uses> findUses(Workspace& workspace, const json::Value& params) {
  auto [analysis, location] = workspace.cursorAt(params);
  const sema::Occurrence* found = analysis->occurrenceAt(location);
  if (!found || !found->entity.declaration) return std::nullopt;
  std::string name = spelling(found->entity.name).str();
  Mention declaration = mentionAt(*analysis, found->entity.declaration, name);
  analysis.reset();
  Program home = workspace.programOf(workspace.documents().namedBy(params));
  return Search(workspace, name).run(home, declaration);
}

} // namespace glen::tools::lsp
