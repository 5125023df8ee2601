#include "sema/load/loader.h"
#include "tools/project/commands.h"
#include "tools/project/git.h"
#include "tools/project/inputs.h"

#include "llvm/Support/FileSystem.h"

namespace glen::tools::project {
namespace {

namespace fs = std::filesystem;

bool isBareRepository(const fs::path& folder) {
  return llvm::sys::fs::exists((folder / "HEAD").native()) &&
         llvm::sys::fs::is_directory((folder / "objects").native());
}

/// A folder is used as it is, unless it has no working files or a ref is asked for.
Origin originOf(const Project& project, const std::string& location, const std::string& ref) {
  if (isUrl(location) && !llvm::sys::fs::exists(location))
    return {Origin::Kind::Git, location, ref};
  bool isGit = !ref.empty() || isBareRepository(location);
  std::string path = location;
  if (fs::path(location).is_relative())
    path = fs::path(sema::realPathOf(location)).lexically_relative(project.folder());
  if (isUrl(path)) path.insert(0, "./");
  return {isGit ? Origin::Kind::Git : Origin::Kind::Folder, path, ref};
}

Dependency* findDependency(Manifest& manifest, StringRef name) {
  auto found = llvm::find_if(manifest.dependencies, [&](const Dependency& dependency) {
    return dependency.name.value == name;
  });
  return found == manifest.dependencies.end() ? nullptr : &*found;
}

/// A dependency that was removed by hand leaves its pin, which must not serve when it is added
/// anew.
Pins pinsInUse(const Project& project, const Pins& pins) {
  Manifest manifest = project.readManifest();
  // These may name what is about to be added.
  manifest.trusted.clear();
  return resolve(project, std::move(manifest), pins, Fetching::Allowed).pins;
}

void reportChanges(const Pins& before, const Pins& after) {
  for (const auto& [name, pin] : after)
    if (!before.contains(name))
      llvm::outs() << format("pinned `{0}` at {1}\n", name, pin.shortCommit());
  llvm::outs() << describeMoves(before, after);
  for (const std::string& name : llvm::make_first_range(before))
    if (!after.contains(name)) llvm::outs() << format("`{0}` is no longer pinned\n", name);
}

} // namespace

void addDependency(const std::string& name, const std::string& location, const std::string& ref) {
  Project project = Project::current("add");
  Dependency added{{name}, originOf(project, location, ref)};
  if (name.empty() || location.empty() || !isPlainText(name + added.origin.location + ref))
    throw Refusal("a dependency's name, path and ref are UTF-8 text, with no control characters");
  ExclusiveAccess access(project);
  if (Manifest old = project.readManifest(); const Dependency* same = findDependency(old, name))
    refuseAt(same->name.place, format("`{0}` is a dependency already; edit it here", name));
  std::string path = project.manifestPath();
  std::string text = withDependency(path, readProjectFile(path), added);
  Manifest manifest = parseManifest(path, text);
  // An error must not point at a line that will never be written.
  findDependency(manifest, name)->name.place.clear();

  Pins before = project.readPins();
  Pins after =
      resolve(project, std::move(manifest), pinsInUse(project, before), Fetching::Allowed).pins;
  project.save(after, text);
  reportChanges(before, after);
  llvm::outs() << format("added `{0}`; use it with `import {0}.*;`\n", name);
}

void updateDependencies(ArrayRef<std::string> names) {
  Project project = Project::current("update");
  ExclusiveAccess access(project);
  Pins before = project.readPins();
  Pins kept = names.empty() ? Pins() : before;
  for (const std::string& name : names) kept.erase(name);
  Resolution resolution = resolve(project, project.readManifest(), kept, Fetching::Allowed);
  for (const std::string& name : names)
    if (!resolution.hasDependency(name))
      throw Refusal(format("no dependency is named `{0}`", name));
  // A pin must not move to a commit whose manifest every build would refuse.
  std::ignore = inputsFrom(project, resolution);
  project.save(resolution.pins);
  reportChanges(before, resolution.pins);
  if (before == resolution.pins) llvm::outs() << "the pins are up to date\n";
}

} // namespace glen::tools::project
