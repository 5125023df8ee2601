#include "tools/project/manifest.h"

#include "support/symbol.h"
#include "tools/project/toml_edit.h"
#include "tools/project/toml_file.h"
#include "tools/source_files.h"
#include "tools/tokens.h"

namespace glen::tools::project {
namespace {

/// The name becomes that of the executable, and a line of `.gitignore`.
void checkProjectName(const Setting& name) {
  auto isAllowed = [](char byte) {
    return llvm::isAlnum(byte) || byte == '_' || byte == '-' || !llvm::isASCII(byte);
  };
  if (name.value.empty() || name.value.starts_with('-') || !llvm::all_of(name.value, isAllowed))
    refuseAt(name.place, format("`{0}` cannot name a project; use letters, digits, `_` and, after "
                                "the start, `-`",
                                name.value));
}

void checkDependency(const Dependency& dependency) {
  const auto& [name, place] = dependency.name;
  if (!isWord(name) || name == "_" || word::isKeyword(intern(name)) || name == "stdlib")
    refuseAt(place, format("`{0}` cannot name a dependency, since `import {0}.*;` could not mean "
                           "it; use a name such as `my_library`",
                           name));
  if (dependency.origin.kind != Origin::Kind::Git) return;
  for (const std::string& word : {dependency.origin.location, dependency.origin.ref})
    if (word.starts_with('-'))
      refuseAt(place, format("`{0}` starts with `-`, so it is no git URL or ref", word));
}

Dependency readDependency(const TomlFile& file, const Setting& name, const toml::table& table) {
  file.requireKnownKeys(table, {"path", "git", "ref"});
  std::optional<Setting> path = file.stringAt(table, "path");
  std::optional<Setting> git = file.stringAt(table, "git");
  std::optional<Setting> ref = file.stringAt(table, "ref");
  if (path.has_value() == git.has_value())
    refuseAt(name.place, format("`{0}` needs either `path` or `git`", name.value));
  if (path && ref) refuseAt(ref->place, "`ref` goes with `git`; a `path` is used as it is");
  Dependency dependency{name, path ? Origin{Origin::Kind::Folder, path->value}
                                   : Origin{Origin::Kind::Git, git->value, ref ? ref->value : ""}};
  checkDependency(dependency);
  return dependency;
}

} // namespace

Manifest parseManifest(const std::string& path, StringRef text) {
  TomlFile file(path, text);
  const toml::table& root = file.root();
  file.requireKnownKeys(root, {"format", "name", "c-files", "libraries", "library-folders",
                               "profile", "allow-unsafe", DependenciesKey});
  Setting name = file.requiredStringAt(root, "name");
  checkProjectName(name);
  Manifest manifest{.name = name.value,
                    .cFiles = file.stringsAt(root, "c-files"),
                    .libraries = file.stringsAt(root, "libraries"),
                    .libraryFolders = file.stringsAt(root, "library-folders"),
                    .profile = file.stringAt(root, "profile"),
                    .trusted = file.stringsAt(root, "allow-unsafe")};
  for (const Setting& cFile : manifest.cFiles)
    if (!isLinkInputName(cFile.value))
      refuseAt(cFile.place, format("`{0}` is not a .c, .o, .a or .so file", cFile.value));
  for (const auto& [key, table] : file.dependencies())
    manifest.dependencies.push_back(readDependency(file, key, *table));
  return manifest;
}

std::string newManifestText(const std::string& projectName) {
  checkProjectName({projectName});
  return format("format = {0}\nname = \"{1}\"\n", FormatVersion, projectName);
}

std::string withDependency(const std::string& path, const std::string& text,
                           const Dependency& dependency) {
  checkDependency(dependency);
  const Origin& origin = dependency.origin;
  Fields fields{{origin.kind == Origin::Kind::Git ? "git" : "path", origin.location}};
  if (!origin.ref.empty()) fields.emplace_back("ref", origin.ref);
  TomlEditor editor(path, text);
  editor.add(dependency.name.value, fields);
  return editor.text();
}

} // namespace glen::tools::project
