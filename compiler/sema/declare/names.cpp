#include "sema/declare/names.h"

#include "support/limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace glen::sema {
namespace {

/// Glen's word for something that other languages name differently.
StringRef translate(Symbol name) {
  return llvm::StringSwitch<StringRef>(spelling(name))
      .Cases({"string", "String"}, "str")
      .Case("double", "float")
      .Cases({"long", "isize"}, "i64")
      .Cases({"usize", "size_t"}, "int")
      .Cases({"byte", "char"}, "u8")
      .Cases({"Vec", "vector"}, "List")
      .Cases({"Option", "Optional"}, "Opt")
      .Cases({"Dictionary", "Map"}, "HashMap")
      .Cases({"null", "nil", "NULL", "nullptr"}, "None()")
      .Cases({"printf", "puts"}, "println")
      .Case("unwrap", "get")
      .Cases({"isSome", "is_some", "hasValue"}, "nonEmpty")
      .Cases({"isNone", "is_none"}, "isEmpty")
      .Case("sorted", "sort")
      .Case("enumerate", "entries")
      .Case("replace", "replaceAll")
      .Case("isDigit", "isAsciiDigit")
      .Cases({"length", "Length", "Count"}, "len")
      .Cases({"toString", "ToString", "to_string"}, "str")
      .Default("");
}

StringRef lastFolderOf(const ir::Package& package) {
  return StringRef(package.name).substr(package.name.rfind('.') + 1);
}

} // namespace

Names::Names(const Input& input, Diagnostics& diagnostics)
    : input_(input), diagnostics_(diagnostics) {
  for (const ParsedFile& file : input.files) broken_.insert_range(file.syntax.brokenNames);
}

void Names::declare(Namespace space, Symbol name, Entry entry) {
  SmallVector<Entry, 1>& entries = tables_[static_cast<size_t>(space)][name];
  if (space != Namespace::Function) {
    for (const Entry& other : entries) {
      if (packageOf(other.file) != packageOf(entry.file)) continue;
      diagnostics_
          .error(ErrorKind::NameDuplicate, entry.location, format("`{0}` is declared twice", name))
          .note(other.location, "the first declaration is here");
      return;
    }
  }
  entries.push_back(entry);
}

ArrayRef<Names::Entry> Names::all(Namespace space, Symbol name) const {
  const auto& table = tables_[static_cast<size_t>(space)];
  auto found = table.find(name);
  return found == table.end() ? ArrayRef<Entry>() : found->second;
}

void Names::forEach(Namespace space, llvm::function_ref<void(const Entry&)> visit) const {
  for (const auto& [name, entries] : tables_[static_cast<size_t>(space)])
    llvm::for_each(entries, visit);
}

bool Names::isInLibrary(const Entry& entry) const {
  return input_.packages[packageOf(entry.file)].isLibrary;
}

bool Names::seesPrivate(FileId from, ir::PackageId package) const {
  ir::PackageId own = packageOf(from);
  return own == package || (input_.packages[own].isLibrary && input_.packages[package].isLibrary);
}

std::optional<Distance> Names::distance(const Entry& entry, const Viewpoint& from) const {
  ir::PackageId package = packageOf(entry.file);
  if (from.within) {
    bool isVisible =
        package == from.within && (!entry.isPrivate || seesPrivate(from.file, package));
    return isVisible ? std::optional(Distance::Import) : std::nullopt;
  }
  if (entry.file == from.file) return Distance::File;
  if (package == packageOf(from.file)) return Distance::Package;
  if (!isInLibrary(entry) && llvm::is_contained(from.alsoInside, package)) return Distance::Package;
  if (entry.isPrivate && !seesPrivate(from.file, package)) return std::nullopt;
  if (llvm::is_contained(input_.prelude, package)) return Distance::Prelude;
  if (llvm::is_contained(input_.files[from.file].openImports, package) ||
      llvm::is_contained(from.alsoInside, package))
    return Distance::Import;
  return std::nullopt;
}

const Names::Entry* Names::nearest(Namespace space, syntax::Name name,
                                   const Viewpoint& from) const {
  const Entry* best = nullptr;
  const Entry* tied = nullptr;
  Distance bestDistance = Distance::Prelude;
  for (const Entry& entry : all(space, name.symbol)) {
    std::optional<Distance> away = distance(entry, from);
    if (!away || *away > bestDistance) continue;
    tied = *away == bestDistance ? best : nullptr;
    best = &entry;
    bestDistance = *away;
  }
  if (tied) {
    diagnostics_
        .error(ErrorKind::NameAmbiguous, name.location,
               format("two imported packages declare `{0}`", name.symbol))
        .note(tied->location, "one is here")
        .note(best->location, "the other is here")
        .help(format("say which, as in `{0}.{1}`",
                     lastFolderOf(input_.packages[packageOf(best->file)]), name.symbol));
  }
  if (best && bestDistance >= Distance::Import) noteUse(from.file, packageOf(best->file));
  return best;
}

ir::PackageId Names::packageNamed(syntax::Name name, FileId file) const {
  ir::PackageId found;
  for (auto [import, package] :
       llvm::zip(input_.files[file].syntax.imports, input_.files[file].imports)) {
    if (!package || package == found) continue;
    StringRef qualifier =
        import.alias ? spelling(import.alias) : lastFolderOf(input_.packages[package]);
    if (qualifier != spelling(name.symbol)) continue;
    if (found) {
      diagnostics_
          .error(ErrorKind::NameAmbiguous, name.location,
                 format("two imported packages are called `{0}`", name.symbol))
          .note(import.location, "the second is imported here")
          .help("give one another name, as in `import some.package as other;`");
    }
    found = package;
  }
  return found;
}

Diagnostic Names::explainUnknown(ArrayRef<Namespace> spaces, syntax::Name name,
                                 const Viewpoint& from, StringRef what,
                                 ArrayRef<Symbol> localNames) const {
  for (Namespace space : spaces) {
    for (const Entry& entry : all(space, name.symbol)) {
      if (!entry.isPrivate || isInLibrary(entry) ||
          (from.within && packageOf(entry.file) != from.within))
        continue;
      return Diagnostic{ErrorKind::NamePrivate, name.location,
                        format("`{0}` is private to the package `{1}`", name.symbol,
                               input_.packages[packageOf(entry.file)].name)}
          .note(entry.location, "it is declared here");
    }
  }
  return Diagnostic{
      ErrorKind::NameUnknown, name.location,
      format("there is no {0} named `{1}`{2}", what, name.symbol,
             from.within ? format(" in `{0}`", input_.packages[from.within].name) : "")}
      .help(suggest(spaces, name.symbol, from, localNames));
}

std::string Names::suggest(ArrayRef<Namespace> spaces, Symbol name, const Viewpoint& from,
                           ArrayRef<Symbol> localNames) const {
  // A search takes time, which is wasted on errors that will not be shown.
  if (diagnostics_.count() > 2 * limits::ErrorsShown) return "";
  if (name == word::Defer) return "to defer what starts with `(`, write `defer { (x).close(); }`";
  const ParsedFile& file = input_.files[from.file];
  for (auto [import, imported] : llvm::zip(file.syntax.imports, file.imports))
    for (Namespace space : spaces)
      for (const Entry& entry : all(space, name))
        if (import.alias && packageOf(entry.file) == imported && !entry.isPrivate)
          return format("write `{0}.{1}`", import.alias, name);
  std::vector<std::string> packages;
  if (!from.within) packages = input_.findPackagesOf(name);
  bool isInFileBeside = llvm::is_contained(packages, "");
  llvm::erase(packages, "");
  auto importOf = [](const std::string& package) { return format("`import {0}.*;`", package); };
  if (!packages.empty()) return "add " + llvm::join(llvm::map_range(packages, importOf), " or ");
  if (StringRef translated = translate(name); !translated.empty())
    return format("Glen calls it `{0}`", translated);

  std::vector<Symbol> candidates(localNames);
  for (Namespace space : spaces) {
    for (const auto& [candidate, entries] : tables_[static_cast<size_t>(space)]) {
      auto isVisible = [&](const Entry& entry) { return distance(entry, from).has_value(); };
      if (llvm::any_of(entries, isVisible)) candidates.push_back(candidate);
    }
  }
  Symbol nearest = nearestSpelling(name, candidates);
  std::string advice = nearest ? format("did you mean `{0}`?", nearest) : "";
  if (!isInFileBeside) return advice;
  return advice + (nearest ? " Also, a" : "a") +
         " file beside this one declares it; to build them together, name their folder";
}

} // namespace glen::sema
