#include "driver/inputs.h"

#include "driver/commands.h"
#include "tools/project/inputs.h"
#include "tools/source_files.h"

#include "llvm/Support/FileSystem.h"

namespace glen::driver {
namespace {

using tools::project::Project;

/// In a project, the first operand may be left out, so it must be told from those that follow.
bool startsWithPath(const Options& options) {
  if (options.operands.empty()) return false;
  StringRef first = options.operands.front();
  bool couldBeFilter = options.goal == Goal::Test && !sema::isSourceName(first) &&
                       !first.contains('/') && !llvm::sys::fs::is_directory(first);
  return !(couldBeFilter || tools::isLinkInputName(first)) || !Project::around(".");
}

} // namespace

void takeProgramOperands(Options& options) {
  ArrayRef<std::string> words = options.operands;
  options.program.path = startsWithPath(options) ? words.consume_front() : defaultPath(options);
  for (const std::string& word : words) {
    if (tools::isLinkInputName(word)) {
      options.linkInputs.push_back(word);
    } else if (options.goal == Goal::Test && !options.testFilter && !sema::isSourceName(word)) {
      options.testFilter = word;
    } else {
      throw Refusal(format("`{0}` is not a .c, .o or .a file; {1}", word,
                           options.goal == Goal::Run || options.goal == Goal::Profile
                               ? "a program's arguments come after `--`"
                               : "to build several sources, name their folder"));
    }
  }
}

void addProjectInputs(Options& options) {
  std::optional<Project> project = Project::around(options.program.path);
  if (!project) return;
  tools::project::Inputs inputs = inputsOf(*project, tools::project::Fetching::Allowed);
  options.projectFiles = {project->manifestPath(), project->lockPath()};
  options.program.roots = std::move(inputs.roots);
  bool isTopProgram = options.program.isWholeProject();
  if (options.goal == Goal::Profile && options.output.empty()) options.output = inputs.profile;
  if (isTopProgram && options.profile.empty() &&
      (options.goal == Goal::Build || options.goal == Goal::Run))
    options.profile = inputs.profile;
  llvm::append_range(options.linkInputs, inputs.cFiles);
  llvm::append_range(options.libraries, inputs.libraries);
  llvm::append_range(options.libraryFolders, inputs.libraryFolders);
}

std::string defaultPath(const Options& options) {
  std::optional<Project> project = Project::around(".");
  if (!project)
    throw Refusal(
        format("`glen {0}` needs a source file or a folder, unless it is run in a project",
               options.command->name));
  // A manifest of a later format may lay its project out in another way.
  std::ignore = project->readManifest();
  return project->spell(project->folder());
}

} // namespace glen::driver
