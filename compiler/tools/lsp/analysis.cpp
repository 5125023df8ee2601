#include "tools/lsp/analysis.h"

#include "tools/doc/comments.h"
#include "tools/lsp/labels.h"
#include "tools/tokens.h"

#include <filesystem>

namespace glen::tools::lsp {

Analysis::Analysis(sema::ProgramPaths paths, bool checksWholeLibrary)
    : paths_(std::move(paths)), loader_(paths_, sources_, diagnostics_), input_(loader_.load()),
      pipeline_(input_, sources_, diagnostics_, {.index = &index_, .spellsOutRegions = true}),
      lines_(input_.files.size()) {
  input_.checksWholeLibrary = checksWholeLibrary;
  // Only the library's files have relative paths.
  for (FileId file : sources_.ids())
    realPaths_.add(
        sema::realPathOf(std::filesystem::path(paths_.libraryFolder) / sources_[file].path));
}

void Analysis::checkAll() {
  pipeline_.runThrough(Stage::Instantiate);
  indexLabels();
}

void Analysis::indexLabels() {
  std::vector<sema::Occurrence>& occurrences = index_.occurrences;
  std::vector<sema::Occurrence> labels;
  for (FileId file : sources_.ids())
    llvm::append_range(labels, findLabels(syntaxOf(file), sources_[file]));
  auto location = &sema::Occurrence::location;
  std::ranges::sort(labels, {}, location);
  std::vector<sema::Occurrence> all;
  std::ranges::merge(occurrences, labels, std::back_inserter(all), {}, location, location);
  occurrences = std::move(all);
}

/// Sema passes over a function whose body is absent, as it is after a syntax error.
void Analysis::checkAround(Location cursor) {
  for (sema::ParsedFile& file : input_.files) {
    for (syntax::FunctionDeclaration& function :
         llvm::concat<syntax::FunctionDeclaration>(file.syntax.functions, file.syntax.tests))
      if (cursor < function.name.location || function.end < cursor) function.body = {};
  }
  // No error is shown, so it is not worth searching the disk for an import to suggest.
  input_.findPackagesOf = [](Symbol) { return std::vector<std::string>(); };
  index_.cursor = cursor;
  pipeline_.runThrough(Stage::Types);
}

const regions::FunctionRegions* Analysis::regionsOf(ir::FunctionId function) const {
  const regions::RegionTable& regions = pipeline_.regions;
  bool isKnown = function.index < regions.size() && !regions[function].resultType.empty();
  return isKnown ? &regions[function] : nullptr;
}

FileId Analysis::findFile(StringRef path) const {
  for (FileId file : sources_.ids())
    if (pathOf(file) == path) return file;
  return {};
}

bool Analysis::isInLibrary(Location location) const {
  return input_.packages[input_.files[sources_.fileOf(location)].package].isLibrary;
}

const LineMap& Analysis::linesOf(FileId file) const {
  if (!lines_[file]) lines_[file].emplace(sources_[file].text);
  return *lines_[file];
}

StringRef Analysis::textFrom(Location location) const {
  const SourceFile& file = sources_[sources_.fileOf(location)];
  return StringRef(file.text).substr(file.offsetOf(location));
}

Location Analysis::locationOf(FileId file, protocol::Position position) const {
  return sources_[file].locationAt(linesOf(file).offsetOf(position));
}

protocol::Position Analysis::positionOf(Location location) const {
  FileId file = sources_.fileOf(location);
  return linesOf(file).positionOf(sources_[file].offsetOf(location));
}

protocol::Range Analysis::rangeOf(Location start, size_t bytes) const {
  return {positionOf(start), positionOf(Location(start.index + bytes))};
}

protocol::Range Analysis::rangeOfToken(Location location) const {
  std::vector<syntax::Token> tokens = tokensOf(textFrom(location).split('\n').first.rtrim('\r'));
  const syntax::Token& first = tokens.front();
  if (first.location.index > 0) return rangeOf(location, 0);
  bool isString = first.kind == syntax::TokenKind::StringOpen;
  return rangeOf(location, (isString ? tokens[first.closer] : first).end().index);
}

const sema::Occurrence* Analysis::occurrenceAt(Location location) const {
  auto after =
      std::ranges::upper_bound(index_.occurrences, location, {}, &sema::Occurrence::location);
  for (const sema::Occurrence& found :
       llvm::make_range(std::make_reverse_iterator(after), index_.occurrences.rend())) {
    if (!isSpelledOut(found)) continue;
    bool reaches = location.index - found.location.index <= spelling(found.entity.name).size();
    return reaches ? &found : nullptr;
  }
  return nullptr;
}

bool Analysis::isSpelledOut(const sema::Occurrence& occurrence) const {
  return textFrom(occurrence.location).starts_with(spelling(occurrence.entity.name));
}

std::optional<Documentation> Analysis::documentationOf(const sema::Entity& entity) const {
  if (!entity.declaration) return std::nullopt;
  const syntax::File& file = syntaxOf(sources_.fileOf(entity.declaration));
  const syntax::Heading* heading = findHeading(file, entity.declaration);
  if (!heading) return std::nullopt;
  return Documentation{signatureText(sources_, file, *heading),
                       docComment(sources_, file, *heading)};
}

} // namespace glen::tools::lsp
