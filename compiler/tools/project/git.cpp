#include "tools/project/git.h"

#include "support/memory_file.h"
#include "support/write_file.h"
#include "tools/project/setting.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

namespace glen::tools::project {
namespace {

/// These name another repository when `glen` runs from one of its hooks.
constexpr StringRef RepositoryVariables[] = {"GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                             "GIT_COMMON_DIR",
                                             "GIT_DIR",
                                             "GIT_GRAFT_FILE",
                                             "GIT_INDEX_FILE",
                                             "GIT_NAMESPACE",
                                             "GIT_OBJECT_DIRECTORY",
                                             "GIT_QUARANTINE_PATH",
                                             "GIT_SHALLOW_FILE",
                                             "GIT_WORK_TREE"};

/// These override the user's settings, which could run a program or change what is extracted.
constexpr StringRef Settings[] = {"core.hooksPath=/dev/null", "core.fsmonitor=false",
                                  "core.symlinks=true", "core.sparseCheckout=false",
                                  "submodule.recurse=false"};

/// This overrides a repository's `.gitattributes`, for the same reason.
constexpr StringRef Attributes = "* -text -filter -ident -working-tree-encoding\n";

std::vector<StringRef> environmentForGit() {
  std::vector<StringRef> variables;
  for (char** variable = environ; *variable; ++variable) {
    StringRef name = StringRef(*variable).split('=').first;
    // A trace would be taken for git's complaint.
    if (!llvm::is_contained(RepositoryVariables, name) && !name.starts_with("GIT_TRACE"))
      variables.emplace_back(*variable);
  }
  auto addDefault = [&](StringRef variable) {
    if (!llvm::sys::Process::GetEnv(variable.split('=').first)) variables.push_back(variable);
  };
  // Any other protocol is a program that the URL chooses.
  addDefault("GIT_ALLOW_PROTOCOL=file:git:http:https:ssh");
  if (!llvm::sys::Process::StandardInIsUserInput()) addDefault("GIT_TERMINAL_PROMPT=0");
  return variables;
}

struct Outcome {
  bool hasSucceeded = false;
  std::string output;
  std::string errors;
};

Outcome runGit(ArrayRef<StringRef> words) {
  llvm::ErrorOr<std::string> git = llvm::sys::findProgramByName("git");
  if (!git) throw Refusal("there is no `git` on the PATH");
  SmallVector<StringRef> arguments{*git};
  for (StringRef setting : Settings) arguments.append({"-c", setting});
  llvm::append_range(arguments, words);
  MemoryFile output;
  MemoryFile errors;
  std::string problem;
  // An empty path is the null device.
  int status = llvm::sys::ExecuteAndWait(*git, arguments, environmentForGit(),
                                         {{""}, {output.path()}, {errors.path()}}, 0, 0, &problem);
  return {status == 0, output.read(), errors.read() + problem};
}

/// Git's first complaint is the cause, and the rest follow from it.
void requireSuccess(const Outcome& outcome) {
  if (outcome.hasSucceeded) return;
  for (StringRef line : llvm::split(outcome.errors, '\n')) {
    line = line.trim();
    line.consume_front("fatal: ");
    if (!line.empty() && isPlainText(line) && !line.starts_with_insensitive("warning:"))
      throw Refusal(line.str());
  }
  throw Refusal("git failed");
}

} // namespace

bool isUrl(StringRef location) { return location.split('/').first.contains(':'); }

bool isCommitId(StringRef text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == StringRef::npos;
}

bool mayName(StringRef ref, StringRef commit) {
  return !isCommitId(ref.lower()) || ref.equals_insensitive(commit);
}

Clone::Clone(const std::string& location, std::filesystem::path folder)
    : folder_(std::move(folder)) {
  requireSuccess(runGit({"clone", "--bare", "--quiet", "--no-local", "--template=", "--", location,
                         folder_.native()}));
  std::filesystem::create_directory(folder_ / "info");
  replaceFile(folder_ / "info/attributes", Attributes, llvm::sys::fs::owner_read);
}

std::optional<std::string> Clone::findCommit(StringRef ref) const {
  Outcome outcome = runGit({"--git-dir", folder_.native(), "rev-parse", "--verify", "--quiet",
                            "--end-of-options", format("{0}^{{commit}", ref)});
  StringRef commit = StringRef(outcome.output).rtrim();
  // A whole id must mean that commit, and never a branch that has been named like it.
  if (!outcome.hasSucceeded || !isCommitId(commit) || !mayName(ref, commit)) return std::nullopt;
  return commit.str();
}

void Clone::extract(const std::string& commit, const std::filesystem::path& target) const {
  requireSuccess(runGit({"--git-dir", folder_.native(), "--work-tree", target.native(), "read-tree",
                         "--reset", "-u", commit}));
}

} // namespace glen::tools::project
