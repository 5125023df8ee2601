#include "sema/load/loader.h"

#include "support/limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace glen::sema {
namespace {

namespace fs = llvm::sys::fs;

/// What every `.vale` file imports, and no other file can.
constexpr const char* ValeDialect = "stdlib.vale.dialect";

std::string joinPath(const std::string& folder, StringRef name) {
  return (std::filesystem::path(folder) / name.str()).string();
}

/// The entries of a folder in a fixed order, without hidden ones such as editors' lock files.
std::vector<std::string> entriesOf(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    StringRef name = llvm::sys::path::filename(entry->path());
    if (!name.starts_with(".")) paths.push_back(joinPath(folder, name));
  }
  llvm::sort(paths);
  return paths;
}

/// The same for every path to one folder, and for every folder that does not exist.
fs::UniqueID identityOf(const std::string& folder) {
  fs::UniqueID identity(0, 0);
  std::ignore = fs::getUniqueID(folder.empty() ? "." : folder, identity);
  return identity;
}

} // namespace

bool isSourceName(StringRef path) {
  return path.ends_with_insensitive(".glen") || path.ends_with_insensitive(".vale");
}

Loader::Loader(const ProgramPaths& paths, Sources& sources, Diagnostics& diagnostics)
    : paths_(paths), sources_(sources), diagnostics_(diagnostics) {}

Input& Loader::load(syntax::Bodies libraryBodies) {
  libraryBodies_ = libraryBodies;
  loadProgram();
  FileId prelude(input_.files.size());
  loadFile(joinPath(paths_.libraryFolder, "stdlib/prelude.glen"),
           input_.packages.add({"stdlib", true}));
  // Resolving imports adds files.
  for (size_t index = 0; index < input_.files.size(); ++index) resolveImports(FileId(index));
  input_.prelude = input_.files[prelude].imports;
  input_.findPackageOf = [this](Symbol name) { return findPackageOf(name); };
  return input_;
}

void Loader::loadProgram() {
  const std::string& path = paths_.path;
  if (fs::is_directory(path)) {
    programFolder_ = path;
    if (!loadPackage("main", path))
      throw Refusal(format("the folder `{0}` has no .glen files", path));
    return;
  }
  if (fs::exists(path) && !isSourceName(path))
    throw Refusal(format("`{0}` is not a .glen or .vale file", path));
  programFolder_ = llvm::sys::path::parent_path(path);
  loadFile(path, input_.packages.add({"main", false}));
}

std::vector<std::string> Loader::sourcesIn(const std::string& folder) const {
  std::vector<std::string> paths = entriesOf(folder);
  for (StringRef path : paths_.unsaved.keys()) {
    bool isNew = path == joinPath(folder, llvm::sys::path::filename(path)) && !fs::exists(path);
    if (isNew) paths.insert(llvm::lower_bound(paths, path), path.str());
  }
  llvm::erase_if(
      paths, [](const std::string& path) { return !isSourceName(path) || fs::is_directory(path); });
  return paths;
}

/// Null if the file is past a limit.
std::unique_ptr<llvm::MemoryBuffer> Loader::read(const std::string& path) const {
  auto isTooLarge = [&](uint64_t size) {
    return size > limits::FileBytes || sources_.totalBytes() + size > limits::ProgramBytes;
  };
  if (auto text = paths_.unsaved.find(path); text != paths_.unsaved.end())
    return isTooLarge(text->second.size()) ? nullptr
                                           : llvm::MemoryBuffer::getMemBuffer(text->second);
  if (uint64_t size = 0; !fs::file_size(path, size) && isTooLarge(size)) return nullptr;
  auto contents = llvm::MemoryBuffer::getFile(path);
  if (!contents)
    throw Refusal(format("cannot read `{0}`: {1}", path, contents.getError().message()));
  return std::move(*contents);
}

void Loader::loadFile(const std::string& path, ir::PackageId package) {
  std::unique_ptr<llvm::MemoryBuffer> contents = read(path);
  StringRef shown = path;
  bool isLibrary = input_.packages[package].isLibrary;
  if (isLibrary) shown = shown.drop_front(paths_.libraryFolder.size() + 1);
  FileId id = sources_.add(shown.str(), contents ? contents->getBuffer() : "");
  if (!contents) {
    diagnostics_.error(ErrorKind::LimitSize, sources_[id].start,
                       format("a file may have {0} MB, and a program {1} MB",
                              limits::FileBytes >> 20, limits::ProgramBytes >> 20));
    input_.isIncomplete = true;
  }
  syntax::Bodies bodies = isLibrary ? libraryBodies_ : syntax::Bodies::AtOnce;
  input_.files.add({syntax::parse(sources_, id, diagnostics_, bodies), package, {}});
}

/// Gives nothing if the folder has no sources.
ir::PackageId Loader::loadPackage(const std::string& name, const std::string& folder) {
  fs::UniqueID key = identityOf(folder);
  if (ir::PackageId known = packages_.lookup(key)) return known;
  std::vector<std::string> paths = sourcesIn(folder);
  if (paths.empty()) return {};
  ir::PackageId package = packages_[key] =
      input_.packages.add({name, StringRef(name).starts_with("stdlib.")});
  for (const std::string& path : paths) loadFile(path, package);
  return package;
}

void Loader::resolveImports(FileId file) {
  for (const syntax::Import& import : std::vector(input_.files[file].syntax.imports)) {
    ir::PackageId package = resolve(import, input_.files[file].syntax.isVale);
    input_.files[file].imports.push_back(package);
    if (!import.alias) input_.files[file].openImports.push_back(package);
  }
  if (!input_.files[file].syntax.isVale) return;
  ir::PackageId dialect =
      loadPackage(ValeDialect, joinPath(paths_.libraryFolder, "stdlib/vale/dialect"));
  input_.files[file].openImports.push_back(dialect);
}

std::string Loader::folderOf(ArrayRef<Symbol> path) const {
  std::string folder = spelling(path.front()) == "stdlib" ? paths_.libraryFolder : programFolder_;
  for (const auto& [name, root] : paths_.modules) {
    if (path.empty() || name != spelling(path.front()) || name == "stdlib") continue;
    folder = root;
    path = path.drop_front();
    break;
  }
  for (Symbol part : path) folder = joinPath(folder, spelling(part));
  return folder;
}

ir::PackageId Loader::resolve(const syntax::Import& import, bool isInVale) {
  auto nameOf = [](ArrayRef<Symbol> path) {
    return llvm::join(llvm::map_range(path, spelling), ".");
  };
  ArrayRef<Symbol> path = import.path;
  std::string name = nameOf(path);
  // Vale's built-ins are all in the prelude.
  if (name == "stdlib" || StringRef(name + ".").starts_with("v.builtins.")) return {};
  if (isInVale && name == "stdlib.collections") return {};
  if (name != ValeDialect)
    if (ir::PackageId package = loadPackage(name, folderOf(path))) return package;
  if (!import.isWildcard && !import.alias && path.size() > 1)
    if (ir::PackageId package = loadPackage(nameOf(path.drop_back()), folderOf(path.drop_back())))
      return package;

  input_.isIncomplete = true;
  if (isInVale && spelling(path.front()) == "stdlib") {
    diagnostics_
        .error(ErrorKind::NameImport, import.location,
               format("there is no package `{0}`: Glen has only a part of Vale's library", name))
        .help("`glen doc stdlib` lists the packages that there are");
    return {};
  }
  std::string parent = path.size() > 1 ? folderOf(path.drop_back()) : programFolder_;
  SmallVector<Symbol> siblings;
  for (const std::string& entry : entriesOf(parent))
    if (fs::is_directory(entry)) siblings.push_back(intern(llvm::sys::path::filename(entry)));
  Symbol nearest = nearestSpelling(path.back(), siblings);
  diagnostics_
      .error(ErrorKind::NameImport, import.location, format("there is no package `{0}`", name))
      .help(nearest ? format("did you mean `{0}`?", nearest)
                    : "a package is a folder of sources, under the program's folder or a "
                      "`--module` root");
  return {};
}

std::optional<std::string> Loader::findPackageOf(Symbol name) {
  if (!index_) {
    index_.emplace();
    indexPackagesUnder(joinPath(paths_.libraryFolder, "stdlib"), "stdlib", 0);
    for (const auto& [module, root] : paths_.modules) indexPackagesUnder(root, module, 0);
    indexPackagesUnder(programFolder_, "", 0);
  }
  auto found = index_->find(name);
  return found == index_->end() ? std::nullopt : std::optional(found->second);
}

/// The program's folder may be a large one that holds much else, so the search is kept small.
void Loader::indexPackagesUnder(const std::string& folder, const std::string& name,
                                unsigned depth) {
  constexpr unsigned DeepestSearched = 3;
  constexpr unsigned MostEntries = 2000;
  if (name == ValeDialect) return;
  bool isInPrelude = llvm::is_contained(input_.prelude, packages_.lookup(identityOf(folder)));
  for (const std::string& path : entriesOf(folder)) {
    if (++entriesSearched_ > MostEntries) return;
    StringRef last = llvm::sys::path::filename(path);
    if (fs::is_directory(path) && depth < DeepestSearched &&
        llvm::all_of(last, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
      indexPackagesUnder(path, name.empty() ? last.str() : format("{0}.{1}", name, last),
                         depth + 1);
    else if (isSourceName(path) && !isInPrelude &&
             (!name.empty() || !fs::is_directory(paths_.path)))
      indexFile(path, name);
  }
}

void Loader::indexFile(const std::string& path, const std::string& package) {
  if (paths_.unsaved.contains(path)) return;
  auto contents = llvm::MemoryBuffer::getFile(path);
  if (!contents) return;
  Sources sources;
  Diagnostics ignored;
  syntax::File file = syntax::parse(sources, sources.add(path, (*contents)->getBuffer()), ignored,
                                    syntax::Bodies::OnDemand);
  auto add = [&](const auto& declarations) {
    for (const auto& declaration : declarations)
      if (!declaration.modifiers.has(word::Priv))
        index_->try_emplace(declaration.name.symbol, package);
  };
  add(file.functions);
  add(file.types);
  add(file.aliases);
  add(file.constants);
  for (const syntax::TypeDeclaration& type : file.types)
    for (const syntax::Variant& variant : type.variants)
      if (!type.modifiers.has(word::Priv)) index_->try_emplace(variant.name.symbol, package);
}

} // namespace glen::sema
