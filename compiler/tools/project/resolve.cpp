#include "tools/project/resolve.h"

#include "sema/load/loader.h"
#include "tools/project/git.h"
#include "tools/project/store.h"
#include "tools/source_files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::tools::project {
namespace {

namespace fs = std::filesystem;

constexpr const char* IfCopyIsDamaged = "; if its copy in `.glen/` was changed, delete that folder";

std::string describe(const Dependency& dependency) {
  const Origin& origin = dependency.origin;
  std::string text = format("`{0}`", origin.location);
  return origin.ref.empty() ? text : format("{0} at `{1}`", text, origin.ref);
}

/// The same for all the usual spellings of one folder or repository. A relative path is from
/// `base`.
Origin identityOf(Origin origin, const fs::path& base) {
  if (origin.kind == Origin::Kind::Folder) return origin;
  StringRef location = StringRef(origin.location).rtrim('/');
  bool isLocal = location.consume_front("file://") || !isUrl(location);
  if (origin.location.starts_with("file://localhost/")) location.consume_front("localhost");
  // A server takes a name with and without `.git` for one repository. Two folders may differ.
  location.consume_back(isLocal ? "/.git" : ".git");
  origin.location = isLocal ? sema::realPathOf(base / location.str()) : location.rtrim('/').str();
  return origin;
}

/// A ref that is a commit's id allows no other pin, whatever a merge has left in the lock.
bool holdsFor(const Pin& pin, const Origin& origin, const fs::path& base) {
  return identityOf(pin.origin, base) == identityOf(origin, base) &&
         mayName(origin.ref, pin.commit);
}

/// A name that was left behind would be there for any later dependency to take.
void requireTrustedExist(const Resolution& resolution) {
  for (const Setting& name : resolution.members.front().manifest.trusted)
    if (!resolution.hasDependency(name.value))
      refuseAt(name.place, format("no dependency is named `{0}`", name.value));
}

class Resolver {
public:
  Resolver(const Project& project, const Pins& pins, Fetching fetching)
      : project_(project), store_(project.folder()), pins_(pins), fetching_(fetching) {}

  Resolution run(Manifest manifest) {
    std::string name = manifest.name;
    addMember({name, project_.folder(), std::move(manifest)}, /*repository=*/{});
    requireTrustedExist(resolution_);
    return std::move(resolution_);
  }

private:
  /// The first request for a name, which every later one must agree with.
  struct Claim {
    Dependency request;
    std::string requester;
    Origin identity;
    size_t member = 0;
  };

  /// `repository` is the folder of the fetched commit that holds the member, if one does.
  size_t addMember(const Member& member, const fs::path& repository) {
    size_t position = resolution_.members.size();
    resolution_.members.push_back(member);
    chain_.push_back(&member);
    for (const Dependency& dependency : member.manifest.dependencies) {
      size_t found = follow(dependency, member, repository);
      resolution_.members[position].dependencies[dependency.name.value] = found;
    }
    chain_.pop_back();
    return position;
  }

  size_t follow(const Dependency& dependency, const Member& requester, const fs::path& repository) {
    const std::string& name = dependency.name.value;
    Origin origin = locate(dependency, requester, repository);
    if (origin.kind == Origin::Kind::Folder)
      refuseCycle(dependency, [&](const Member* open) { return open->folder == origin.location; });
    if (&requester == chain_.front()) requireNameIsFree(dependency, origin);
    refuseNameOfProject(dependency, requester);
    Claim claim{dependency, requester.name, identityOf(origin, project_.folder()),
                resolution_.members.size()};
    if (auto [first, isNew] = claims_.try_emplace(name, claim); !isNew) {
      requireAgreement(first->second, claim);
      refuseCycle(dependency, [&](const Member* open) { return open->name == name; });
      return first->second.member;
    }
    bool isGit = origin.kind == Origin::Kind::Git;
    fs::path folder = isGit ? obtainCommit(dependency, origin.location) : fs::path(origin.location);
    llvm::SaveAndRestore route(route_, route_ / dependency.origin.location);
    return addMember({name, folder, manifestIn(folder, dependency)}, isGit ? folder : repository);
  }

  /// Makes a path real. What was fetched must mean the same wherever it lies, and may not read
  /// the user's own folders as they are.
  static Origin locate(const Dependency& dependency, const Member& requester,
                       const fs::path& repository) {
    Origin origin = dependency.origin;
    bool isGit = origin.kind == Origin::Kind::Git;
    if (isGit && isUrl(origin.location)) return origin;
    bool isRelative = fs::path(origin.location).is_relative();
    origin.location = sema::realPathOf(requester.folder / origin.location);
    if (!repository.empty() && (isGit ? isRelative : !isWithin(origin.location, repository)))
      refuseAt(dependency.name.place,
               format("`{0}` comes from git, so it cannot depend on {1} outside its repository",
                      requester.name, describe(dependency)));
    return origin;
  }

  /// A dependency of the top project would hide what the project's own imports mean.
  void requireNameIsFree(const Dependency& dependency, const Origin& origin) const {
    const auto& [name, place] = dependency.name;
    if (name == chain_.front()->ownImportName())
      refuseAt(place,
               format("`{0}` is the name of this project; give the dependency another", name));
    fs::path package = project_.folder() / name;
    if (llvm::sys::fs::is_directory(package.native()) &&
        sema::realPathOf(package) != origin.location && !sourcesUnder(package).empty())
      refuseAt(place, format("`{0}` is a package of this project; give the dependency another name",
                             name));
  }

  void refuseNameOfProject(const Dependency& dependency, const Member& requester) const {
    const auto& [name, place] = dependency.name;
    if (name != chain_.front()->name) return;
    refuseAt(place, format("a program can have only one `{0}`, which is this project, but `{1}` "
                           "needs {2}",
                           name, requester.name, describe(dependency)));
  }

  void refuseCycle(const Dependency& dependency,
                   llvm::function_ref<bool(const Member*)> isRequested) const {
    const auto& [name, place] = dependency.name;
    auto start = llvm::find_if(chain_, isRequested);
    if (start == chain_.end()) return;
    std::string cycle;
    for (const Member* member : llvm::make_range(start, chain_.end()))
      cycle += format("`{0}` needs ", member->name);
    refuseAt(place, format("the dependencies form a cycle: {0}`{1}`", cycle, name));
  }

  void requireAgreement(const Claim& first, const Claim& second) const {
    if (first.identity == second.identity) return;
    // Two manifests may spell different folders alike.
    auto describeClaim = [&](const Claim& claim) {
      if (claim.identity.kind == Origin::Kind::Git) return describe(claim.request);
      return format("`{0}`", project_.spell(claim.identity.location));
    };
    refuseAt(second.request.name.place,
             format("a program can have only one `{0}`, but `{1}` needs {2} and `{3}` needs {4}",
                    first.request.name.value, first.requester, describeClaim(first),
                    second.requester, describeClaim(second)));
  }

  /// A path in the lock goes from the top project the way that the manifests do, through the same
  /// links. So it holds for as long as they do, wherever the project is moved.
  Origin originForLock(const Dependency& dependency) const {
    Origin origin = dependency.origin;
    if (isUrl(origin.location) || route_.empty()) return origin;
    fs::path path = route_ / origin.location;
    fs::path shorter = path.lexically_normal();
    bool leadsThere =
        sema::realPathOf(project_.folder() / shorter) == sema::realPathOf(project_.folder() / path);
    origin.location = leadsThere && !isUrl(shorter.native()) ? shorter : path;
    return origin;
  }

  /// Gives the commit's folder, which is the same under every name.
  fs::path obtainCommit(const Dependency& dependency, const std::string& location) {
    const std::string& name = dependency.name.value;
    Pin pin{originForLock(dependency)};
    if (auto old = pins_.find(name);
        old != pins_.end() && holdsFor(old->second, pin.origin, project_.folder()))
      pin.commit = old->second.commit;
    if (pin.commit.empty() || !llvm::sys::fs::exists(store_.folderOf(name, pin.commit).native()))
      pin.commit = fetch(dependency, location, pin.commit);
    resolution_.pins[name] = pin;
    std::string folder = sema::realPathOf(store_.folderOf(name, pin.commit));
    return foldersOfCommits_.try_emplace(pin.commit, folder).first->second;
  }

  /// Gives the commit's id. `pinned` is empty if there is no pin.
  std::string fetch(const Dependency& dependency, const std::string& location, StringRef pinned) {
    const auto& [name, place] = dependency.name;
    if (fetching_ == Fetching::Forbidden)
      throw NotFetched(format("`{0}` has not been fetched; `glen check` will do that", name));
    if (llvm::errs().is_displayed()) llvm::errs() << format("fetching {0}\n", name);
    StringRef ref = pinned.empty() ? StringRef(dependency.origin.ref) : pinned;
    if (ref.empty()) ref = "HEAD";
    try {
      if (std::optional<std::string> commit = store_.fetch(name, location, ref)) return *commit;
      throw Refusal(
          pinned.empty()
              ? format("it has no branch, tag or commit `{0}`", ref)
              : format("it lacks the pinned commit; `glen update {0}` pins another", name));
    } catch (const std::runtime_error& failure) {
      refuseAt(place, format("cannot fetch `{0}` from `{1}`: {2}", name, dependency.origin.location,
                             failure.what()));
    }
  }

  Manifest manifestIn(const fs::path& folder, const Dependency& dependency) const {
    const auto& [name, place] = dependency.name;
    std::string path = project_.spell(folder / ManifestName);
    if (llvm::sys::fs::exists(path)) return parseManifest(path, readProjectFile(path));
    if (!llvm::sys::fs::is_directory(folder.native()))
      refuseAt(place, format("there is no folder {0} for `{1}`", describe(dependency), name));
    if (sourcesUnder(folder).empty())
      refuseAt(place, format("{0} has no {1} and no .glen files{2}", describe(dependency),
                             ManifestName, Store::holds(folder) ? IfCopyIsDamaged : ""));
    return {};
  }

  const Project& project_;
  Store store_;
  const Pins& pins_;
  Fetching fetching_;
  Resolution resolution_;
  llvm::StringMap<Claim> claims_;
  llvm::StringMap<fs::path> foldersOfCommits_;
  /// The members whose dependencies are being followed, from the top down.
  std::vector<const Member*> chain_;
  /// The paths by which their manifests name one another, joined.
  fs::path route_;
};

} // namespace

std::string Member::ownImportName() const {
  std::string own = manifest.name.empty() ? name : manifest.name;
  std::ranges::replace(own, '-', '_');
  return own;
}

Resolution resolve(const Project& project, Manifest manifest, const Pins& pins, Fetching fetching) {
  return Resolver(project, pins, fetching).run(std::move(manifest));
}

} // namespace glen::tools::project
