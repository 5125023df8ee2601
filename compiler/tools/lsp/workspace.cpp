#include "tools/lsp/workspace.h"

#include "tools/lsp/links.h"

#include <filesystem>

namespace glen::tools::lsp {
namespace {

bool areAlike(const Sources& some, const Sources& others) {
  return std::ranges::equal(
      llvm::to_vector(some.ids()), llvm::to_vector(others.ids()), [&](FileId one, FileId other) {
        return some[one].path == others[other].path && some[one].text == others[other].text;
      });
}

} // namespace

Workspace::Workspace(sema::ProgramPaths settings) : settings_(std::move(settings)) {
  namespace fs = std::filesystem;
  for (auto& [name, folder] : settings_.modules) folder = fs::absolute(folder).lexically_normal();
  // In a build folder the library is a link, and people want to be shown the real files.
  std::error_code error;
  fs::path library = fs::canonical(fs::path(settings_.libraryFolder) / "stdlib", error);
  if (library.filename() == "stdlib") settings_.libraryFolder = library.parent_path();
}

void Workspace::setClient(Client client) {
  client_ = std::move(client);
  documents_.setFolders(client_.folders);
}

std::string Workspace::open(const json::Value& params) {
  forgetFiles();
  return documents_.open(params);
}

std::string Workspace::change(const json::Value& params) {
  analysis_.reset();
  return documents_.change(params);
}

std::string Workspace::close(const json::Value& params) {
  forgetFiles();
  std::string path = documents_.close(params);
  roles_.erase(path);
  return path;
}

void Workspace::forgetFiles() {
  forgetPrograms();
  importable_.clear();
  analysis_.reset();
}

void Workspace::forgetPrograms() {
  programs_.clear();
  reaching_.clear();
}

void Workspace::rereadFiles() {
  std::shared_ptr<Analysis> last = analysis_;
  forgetFiles();
  if (last && areAlike(last->sources(), load(analysed_)->sources())) analysis_ = last;
}

sema::ProgramPaths Workspace::surroundings() const {
  sema::ProgramPaths paths = settings_;
  for (const Document& document : documents_.all())
    paths.unsaved[document.path] = document.source();
  return paths;
}

const std::vector<Program>& Workspace::programsOf(const std::string& path) {
  std::vector<Program>& programs = programs_[path];
  if (programs.empty()) programs = programsWith(path, surroundings());
  return programs;
}

/// Links are looked for in the client's folders and, for a package, under the folder that holds it.
std::set<Program> Workspace::programsThatReach(const std::string& path) {
  std::set<Program>& programs = reaching_[path];
  if (!programs.empty()) return programs;
  std::vector<std::string> folders = client_.folders;
  if (!isBesideMain(path, surroundings()))
    folders.push_back(std::filesystem::path(path).parent_path().parent_path());
  std::vector<std::string> paths = findPathsThroughLinks(path, folders);
  paths.push_back(path);
  for (const Document& document : documents_.allOf(path)) paths.push_back(document.openedPath);
  for (const std::string& one : paths)
    for (const Program& program : programsOf(one)) programs.insert(program);
  return programs;
}

std::set<Program> Workspace::openPrograms() {
  std::set<Program> programs;
  for (const Document& document : documents_.all()) programs.insert(programOf(document));
  return programs;
}

const std::shared_ptr<Analysis>& Workspace::analysisOf(const Program& program) {
  if (analysis_ && analysed_ == program) return analysis_;
  analysis_.reset();
  forgetSymbols();
  std::shared_ptr<Analysis> analysis = load(program);
  analysis->checkAll();
  analysed_ = program;
  analysis_ = std::move(analysis);
  noticeRoles();
  return analysis_;
}

/// To find a file's program takes too long for each keystroke, so it is done again only when a
/// `main` or an import has come or gone.
void Workspace::noticeRoles() {
  for (const Document& document : documents_.all()) {
    FileId file = analysis_->findFile(document.path);
    if (!file) continue;
    FileRole role(analysis_->syntaxOf(file));
    if (std::exchange(roles_[document.path], role) != role) forgetPrograms();
  }
}

std::shared_ptr<Analysis> Workspace::load(const Program& program,
                                          const llvm::StringMap<std::string>& texts) const {
  sema::ProgramPaths paths = program.locate(surroundings());
  for (const auto& [path, text] : texts) paths.unsaved[path] = text;
  return std::make_shared<Analysis>(std::move(paths), program.isStandardLibrary);
}

const std::map<std::string, std::string>& Workspace::importableBy(const Program& program) {
  std::map<std::string, std::string>& packages = importable_[program];
  if (!packages.empty()) return packages;
  std::shared_ptr<Analysis> analysis = load(program);
  for (const auto& [name, declaring] : analysis->loader().publicNames())
    if (!declaring.front().empty() && name != word::Main)
      packages.emplace(spelling(name), declaring.front());
  return packages;
}

Cursor Workspace::cursorAt(const json::Value& params) {
  const Document& document = documents_.namedBy(params);
  auto position = member<protocol::Position>(params, {"position"});
  std::shared_ptr<Analysis> analysis = analysisOf(programOf(document));
  return {analysis, analysis->locationOf(fileOf(document, *analysis), position)};
}

Cursor Workspace::probe(const Document& document, const Draft& draft, size_t offset) {
  std::shared_ptr<Analysis> analysis = load(programOf(document), {{document.path, draft.text}});
  Location location = analysis->sources()[fileOf(document, *analysis)].locationAt(offset);
  analysis->checkAround(location);
  return {analysis, location};
}

FileId fileOf(const Document& document, const Analysis& analysis) {
  if (FileId file = analysis.findFile(document.path)) return file;
  throw RequestFailure(format("`{0}` is no longer a part of its program", document.path),
                       protocol::ErrorCode::ContentModified);
}

size_t offsetIn(StringRef text, const json::Value& params) {
  return LineMap(text).offsetOf(member<protocol::Position>(params, {"position"}));
}

} // namespace glen::tools::lsp
