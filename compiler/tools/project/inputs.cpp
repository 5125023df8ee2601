#include "tools/project/inputs.h"

#include "sema/load/unsafe_uses.h"

#include "llvm/Support/FileSystem.h"

#include <set>

namespace glen::tools::project {
namespace {

void refuseC(const Member& member) {
  const Manifest& manifest = member.manifest;
  for (const Setting& setting :
       llvm::concat<const Setting>(manifest.cFiles, manifest.libraries, manifest.libraryFolders))
    refuseAt(setting.place, format("the dependency `{0}` is not allowed to use C; {1}", member.name,
                                   sema::howToAllowUnsafe(member.name)));
}

void addC(const Project& project, const Member& member, Inputs& inputs) {
  auto pathOf = [&](const Setting& setting) {
    std::filesystem::path path = member.folder / setting.value;
    if (std::error_code error =
            llvm::sys::fs::access(path.native(), llvm::sys::fs::AccessMode::Exist))
      refuseAt(setting.place, format("cannot read `{0}`: {1}", setting.value, error.message()));
    return project.spell(path);
  };
  const Manifest& manifest = member.manifest;
  llvm::append_range(inputs.cFiles, llvm::map_range(manifest.cFiles, pathOf));
  llvm::append_range(inputs.libraryFolders, llvm::map_range(manifest.libraryFolders, pathOf));
  for (const Setting& library : manifest.libraries) inputs.libraries.push_back(library.value);
}

/// A project's own name stands for its top folder, unless that has a folder of the name. A plain
/// folder of sources has each name that some manifest gives it.
sema::ImportRoot rootOf(const Project& project, ArrayRef<Member> members, size_t position) {
  const Member& member = members[position];
  sema::ImportRoot root{member.name, project.spell(member.folder), member.dependencies};
  for (const Member& same : members) {
    if (same.folder == member.folder &&
        !llvm::sys::fs::is_directory((member.folder / same.ownImportName()).native()))
      root.imports.try_emplace(same.ownImportName(), position);
  }
  return root;
}

} // namespace

Inputs inputsFrom(const Project& project, const Resolution& resolution) {
  const std::vector<Member>& members = resolution.members;
  auto trusted = llvm::map_range(members.front().manifest.trusted, std::mem_fn(&Setting::value));
  Inputs inputs;
  if (const std::optional<Setting>& profile = members.front().manifest.profile)
    inputs.profile = project.spell(members.front().folder / profile->value);
  std::set<std::filesystem::path> linkedFolders;
  for (auto [position, member] : llvm::enumerate(members)) {
    sema::ImportRoot& root = inputs.roots.emplace_back(rootOf(project, members, position));
    root.mayBeUnsafe = position == 0 || llvm::is_contained(trusted, member.name);
    if (!root.mayBeUnsafe)
      refuseC(member);
    else if (linkedFolders.insert(member.folder).second)
      addC(project, member, inputs);
  }
  return inputs;
}

Inputs inputsOf(const Project& project, Fetching fetching) {
  try {
    Pins pins = project.readPins();
    Resolution resolution = resolve(project, project.readManifest(), pins, Fetching::Forbidden);
    if (resolution.pins == pins || fetching == Fetching::Forbidden)
      return inputsFrom(project, resolution);
  } catch (const NotFetched&) {
    if (fetching == Fetching::Forbidden) throw;
  }
  ExclusiveAccess access(project);
  Pins before = project.readPins();
  Resolution resolution = resolve(project, project.readManifest(), before, fetching);
  // This may yet find a mistake in a manifest, which must leave the lock as it was.
  Inputs inputs = inputsFrom(project, resolution);
  project.save(resolution.pins);
  llvm::errs() << describeMoves(before, resolution.pins);
  return inputs;
}

} // namespace glen::tools::project
