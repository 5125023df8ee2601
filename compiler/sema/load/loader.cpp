#include "sema/load/loader.h"

#include "sema/load/unsafe_uses.h"
#include "support/limits.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>
#include <set>

namespace glen::sema {
namespace {

namespace fs = llvm::sys::fs;

/// What every `.vale` file imports, and no other file can.
constexpr const char* ValeDialect = "stdlib.vale.dialect";

std::string joinPath(const std::string& folder, StringRef name) {
  return folder == "." ? name.str() : (std::filesystem::path(folder) / name.str()).string();
}

std::string joinNames(StringRef outer, StringRef inner) {
  return outer.empty() ? inner.str() : format("{0}.{1}", outer, inner);
}

bool isImportableFolder(const std::string& path) {
  auto isNameByte = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  return llvm::all_of(llvm::sys::path::filename(path), isNameByte) && fs::is_directory(path);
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

std::string realPathOf(const std::string& path) {
  std::error_code error;
  std::filesystem::path absolute = std::filesystem::absolute(path.empty() ? "." : path, error);
  std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool ProgramPaths::isWholeProject() const {
  return !roots.empty() && fs::equivalent(path, roots.front().folder);
}

const std::string* ProgramPaths::findUnsaved(const std::string& file) const {
  auto found = unsaved.empty() ? unsaved.end() : unsaved.find(realPathOf(file));
  return found == unsaved.end() ? nullptr : &found->second;
}

Loader::Loader(const ProgramPaths& paths, Sources& sources, Diagnostics& diagnostics)
    : paths_(paths), sources_(sources), diagnostics_(diagnostics) {}

Input& Loader::load(syntax::Bodies libraryBodies) {
  libraryBodies_ = libraryBodies;
  loadProgram();
  for (const std::string& folder : paths_.extraPackages)
    loadPackage({llvm::join(llvm::split(folder, '/'), "."), joinPath(roots_[0].folder, folder)});
  FileId prelude(input_.files.size());
  loadFile(joinPath(paths_.libraryFolder, "stdlib/prelude.glen"), addPackage("stdlib", true, 0));
  // Resolving imports adds files.
  for (size_t index = 0; index < input_.files.size(); ++index) resolveImports(FileId(index));
  input_.prelude = input_.files[prelude].imports;
  input_.findPackagesOf = [this](Symbol name) { return publicNames().lookup(name); };
  return input_;
}

void Loader::loadProgram() {
  const std::string& path = paths_.path;
  bool isFolder = fs::is_directory(path);
  roots_ = paths_.roots;
  if (roots_.empty())
    roots_.push_back({.folder = isFolder ? path : llvm::sys::path::parent_path(path).str(),
                      .mayBeUnsafe = true});
  if (isFolder) {
    if (!loadPackage({"main", path}))
      throw Refusal(format("the folder `{0}` has no .glen files", path));
    return;
  }
  if (fs::exists(path) && !isSourceName(path))
    throw Refusal(format("`{0}` is not a .glen or .vale file", path));
  loneProgram_ =
      addPackage("main", false, rootOf({"main", llvm::sys::path::parent_path(path).str()}));
  loadFile(path, loneProgram_);
}

std::vector<std::string> Loader::sourcesIn(const std::string& folder) const {
  std::vector<std::string> paths = entriesOf(folder);
  for (StringRef unsaved : paths_.unsaved.keys()) {
    std::string path = joinPath(folder, llvm::sys::path::filename(unsaved));
    if (!fs::exists(unsaved) && realPathOf(path) == unsaved)
      paths.insert(llvm::lower_bound(paths, path), path);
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
  if (const std::string* text = paths_.findUnsaved(path))
    return isTooLarge(text->size()) ? nullptr : llvm::MemoryBuffer::getMemBuffer(*text);
  if (fs::file_status status; !fs::status(path, status)) {
    // To open a pipe would wait for ever.
    if (!fs::is_regular_file(status)) throw Refusal(format("`{0}` is not a regular file", path));
    if (isTooLarge(status.getSize())) return nullptr;
  }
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
  size_t root = rootOfPackage_[package];
  ParsedFile file{.syntax = syntax::parse(sources_, id, diagnostics_, bodies),
                  .package = package,
                  .isInDependency = root != 0};
  if (file.isInDependency) file.syntax.tests.clear();
  if (!roots_[root].mayBeUnsafe) rejectUnsafeUses(file.syntax, roots_[root].name, diagnostics_);
  input_.files.add(std::move(file));
}

/// Symbols are named after their package, and a folder of one root may have the name of another
/// root, so a name that is taken gets a number.
ir::PackageId Loader::addPackage(const std::string& name, bool isLibrary, size_t root) {
  unsigned count = ++packageNameCounts_[name];
  rootOfPackage_.add(root);
  return input_.packages.add({count == 1 ? name : format("{0}({1})", name, count), isLibrary});
}

/// A root may hold the folder of one that it depends on, at any remove, whose packages then belong
/// to that, however they are imported. What other roots depend on makes no difference to it.
size_t Loader::rootOf(const Place& place) const {
  if (place.isLibrary || roots_.size() == 1) return place.root;
  llvm::SmallSetVector<size_t, 8> reached;
  reached.insert(place.root);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(llvm::make_second_range(roots_[reached[next]].imports));
  // What a link brings in from outside every root belongs to the one that holds the link.
  for (const std::string& path : {realPathOf(place.folder), place.folder}) {
    for (StringRef folder = path; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
      for (size_t inner : reached)
        if (fs::equivalent(roots_[inner].folder, folder)) return firstRootLike(inner);
  }
  return firstRootLike(place.root);
}

/// Two projects may know one dependency by different names. They share it, if it is trusted alike.
size_t Loader::firstRootLike(size_t root) const {
  auto isAlike = [&](const ImportRoot& other) {
    return other.mayBeUnsafe == roots_[root].mayBeUnsafe &&
           fs::equivalent(other.folder, roots_[root].folder);
  };
  return std::find_if(roots_.data(), &roots_[root], isAlike) - roots_.data();
}

/// Gives nothing if the folder has no sources.
ir::PackageId Loader::loadPackage(const Place& place) {
  size_t root = rootOf(place);
  PackageKey key{identityOf(place.folder), root};
  if (ir::PackageId known = packages_.lookup(key)) return known;
  std::vector<std::string> paths = sourcesIn(place.folder);
  if (paths.empty()) return {};
  // A program that was named by its file is loaded already, and the rest of its folder joins it.
  size_t count = paths.size();
  if (loneProgram_ && root == rootOfPackage_[loneProgram_])
    llvm::erase_if(paths, [&](const auto& path) { return fs::equivalent(path, paths_.path); });
  ir::PackageId package = packages_[key] =
      paths.size() < count ? loneProgram_ : addPackage(place.packageName, place.isLibrary, root);
  for (const std::string& path : paths) loadFile(path, package);
  return package;
}

void Loader::resolveImports(FileId file) {
  for (const syntax::Import& import : std::vector(input_.files[file].syntax.imports)) {
    ir::PackageId package = resolve(import, rootOfPackage_[input_.files[file].package],
                                    input_.files[file].syntax.isVale);
    input_.files[file].imports.push_back(package);
    if (!import.alias) input_.files[file].openImports.push_back(package);
  }
  auto loadLibrary = [&](const char* name, const char* folder) {
    return loadPackage({name, joinPath(paths_.libraryFolder, folder), 0, /*isLibrary=*/true});
  };
  // `spawn` needs no import.
  if (input_.files[file].syntax.spawns) loadLibrary("stdlib.tasks", "stdlib/tasks");
  if (!input_.files[file].syntax.isVale) return;
  ir::PackageId dialect = loadLibrary(ValeDialect, "stdlib/vale/dialect");
  input_.files[file].openImports.push_back(dialect);
}

/// The first names of imports that do not stand for a folder under `root`.
llvm::StringMap<Loader::Place> Loader::namedPlaces(size_t root) const {
  llvm::StringMap<Place> places;
  places["stdlib"] = {"stdlib", joinPath(paths_.libraryFolder, "stdlib"), 0, /*isLibrary=*/true};
  if (root == 0)
    for (const auto& [name, folder] : paths_.modules) places.insert({name, {name, folder}});
  for (const auto& [name, other] : roots_[root].imports)
    places.insert({name, {roots_[other].name, roots_[other].folder, other}});
  return places;
}

Loader::Place Loader::placeOf(ArrayRef<Symbol> path, size_t root) const {
  Place place{root == 0 ? "" : roots_[root].name, roots_[root].folder, root};
  llvm::StringMap<Place> named = namedPlaces(root);
  if (!path.empty() && named.contains(spelling(path.front())))
    place = named[spelling(path.consume_front())];
  for (Symbol part : path) {
    place.packageName = joinNames(place.packageName, spelling(part));
    place.folder = joinPath(place.folder, spelling(part));
  }
  return place;
}

std::vector<std::string> Loader::namesAfter(ArrayRef<Symbol> path, size_t root) const {
  std::set<std::string> names;
  for (const std::string& entry : entriesOf(placeOf(path, root).folder))
    if (isImportableFolder(entry)) names.emplace(llvm::sys::path::filename(entry));
  if (path.empty())
    for (const auto& named : namedPlaces(root)) names.emplace(named.first());
  return {names.begin(), names.end()};
}

ir::PackageId Loader::resolve(const syntax::Import& import, size_t root, bool isInVale) {
  ArrayRef<Symbol> path = import.path;
  std::string name = llvm::join(llvm::map_range(path, spelling), ".");
  // Vale's built-ins are all in the prelude.
  if (name == "stdlib" ||
      (StringRef(name + ".").starts_with("v.builtins.") && !roots_[root].imports.contains("v")))
    return {};
  if (isInVale && name == "stdlib.collections") return {};
  auto load = [&](ArrayRef<Symbol> folders) {
    Place place = placeOf(folders, root);
    return place.packageName == ValeDialect ? ir::PackageId() : loadPackage(place);
  };
  if (ir::PackageId package = load(path)) return package;
  if (!import.isWildcard && !import.alias && path.size() > 1)
    if (ir::PackageId package = load(path.drop_back())) return package;

  input_.isIncomplete = true;
  if (isInVale && spelling(path.front()) == "stdlib") {
    diagnostics_
        .error(ErrorKind::NameImport, import.location,
               format("there is no package `{0}`: Glen has only a part of Vale's library", name))
        .help("`glen doc stdlib` lists the packages that there are");
    return {};
  }
  Symbol nearest =
      nearestSpelling(path.back(), llvm::map_to_vector(namesAfter(path.drop_back(), root), intern));
  StringRef rule = paths_.roots.empty()
                       ? "under the program's folder or a `--module` root"
                       : "under the project's folder or a dependency that `glen add` has added";
  diagnostics_
      .error(ErrorKind::NameImport, import.location, format("there is no package `{0}`", name))
      .help(nearest ? format("did you mean `{0}`?", nearest)
                    : format("a package is a folder of sources, {0}", rule));
  return {};
}

const Loader::PublicNames& Loader::publicNames() {
  if (index_) return *index_;
  index_.emplace();
  indexPackagesUnder(joinPath(paths_.libraryFolder, "stdlib"), "stdlib", 0);
  for (const auto& [module, folder] : paths_.modules) indexPackagesUnder(folder, module, 0);
  for (const auto& [name, root] : roots_[0].imports)
    if (root != 0) indexPackagesUnder(roots_[root].folder, name.str(), 0);
  indexPackagesUnder(roots_[0].folder, "", 0);
  return *index_;
}

/// The program's folder may be a large one that holds much else, so the search is kept small.
void Loader::indexPackagesUnder(const std::string& folder, const std::string& name,
                                unsigned depth) {
  constexpr unsigned DeepestSearched = 3;
  constexpr unsigned MostEntries = 2000;
  if (name == ValeDialect) return;
  bool isInPrelude = llvm::is_contained(input_.prelude, packages_.lookup({identityOf(folder), 0}));
  for (const std::string& path : entriesOf(folder)) {
    if (++entriesSearched_ > MostEntries) return;
    if (depth < DeepestSearched && isImportableFolder(path))
      indexPackagesUnder(path, joinNames(name, llvm::sys::path::filename(path)), depth + 1);
    else if (isSourceName(path) && !isInPrelude &&
             (!name.empty() || !fs::is_directory(paths_.path)))
      indexFile(path, name);
  }
}

void Loader::indexFile(const std::string& path, const std::string& package) {
  const std::string* unsaved = paths_.findUnsaved(path);
  if (!unsaved && !fs::is_regular_file(path)) return;
  auto contents =
      unsaved ? llvm::MemoryBuffer::getMemBuffer(*unsaved) : llvm::MemoryBuffer::getFile(path);
  if (!contents) return;
  Sources sources;
  Diagnostics ignored;
  syntax::File file = syntax::parse(sources, sources.add(path, (*contents)->getBuffer()), ignored,
                                    syntax::Bodies::OnDemand);
  auto addName = [&](Symbol name) {
    std::vector<std::string>& packages = (*index_)[name];
    if (!llvm::is_contained(packages, package)) packages.push_back(package);
  };
  auto add = [&](const auto& declarations) {
    for (const auto& declaration : declarations)
      if (!declaration.modifiers.has(word::Priv)) addName(declaration.name.symbol);
  };
  add(file.functions);
  add(file.types);
  add(file.aliases);
  add(file.constants);
  for (const syntax::TypeDeclaration& type : file.types)
    for (const syntax::Variant& variant : type.variants)
      if (!type.modifiers.has(word::Priv)) addName(variant.name.symbol);
}

} // namespace glen::sema
