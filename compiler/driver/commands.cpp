#include "driver/commands.h"

#include "driver/compilation.h"
#include "driver/inputs.h"
#include "tools/bind/command.h"
#include "tools/doc/command.h"
#include "tools/explain/explain.h"
#include "tools/format/command.h"
#include "tools/lsp/server.h"
#include "tools/project/commands.h"
#include "tools/source_files.h"
#include "tools/survey.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

namespace glen::driver {
namespace {

int compileOne(const Options& options, tools::TestRunner& tests, bool isLast) {
  auto compilation = std::make_unique<Compilation>(options, tests);
  int status = compilation->run();
  // The process is about to end, and to free a compilation piece by piece would only take time.
  if (isLast) llvm::BuryPointer(std::move(compilation));
  return status;
}

/// The options for each program that a command covers. Most cover one, but `test` covers all that
/// is under a folder, and `check` all that is in a project.
std::vector<Options> programsOf(Options options) {
  addProjectInputs(options);
  const sema::ProgramPaths& paths = options.program;
  bool testsFolder = options.goal == Goal::Test && llvm::sys::fs::is_directory(paths.path);
  bool checksProject = options.goal == Goal::Check && paths.isWholeProject();
  if (!testsFolder && !checksProject) return {options};
  std::ignore = tools::findSources(paths.path);
  std::vector<Options> programs;
  for (const tools::SurveyedProgram& found :
       tools::survey(paths, testsFolder ? tools::Wanted::Tests : tools::Wanted::Everything)) {
    Options one = options;
    one.program = found.locate(paths);
    llvm::append_range(programs, found.isProject ? programsOf(one) : std::vector{one});
  }
  return programs;
}

template <Goal goal>
int compile(Options& options) {
  options.goal = goal;
  takeProgramOperands(options);
  options.code.checksLeaks |= goal == Goal::Test;
  // A check is known by its trap, and those of a copy are in another function.
  options.code.hasAvx2Copies = options.code.cpu.empty() && !options.code.countsChecks;
  if (options.code.cpu.empty())
    options.code.cpu = goal == Goal::Build || goal == Goal::Check ? "x86-64-v2" : "native";
  tools::TestRunner tests(options.testFilter.value_or(""), llvm::outs());
  std::vector<Options> programs = programsOf(options);
  if (goal == Goal::Profile) return compileOne(programs.front(), tests, /*isLast=*/true);
  size_t failures = 0;
  for (const Options& program : programs)
    failures += compileOne(program, tests, /*isLast=*/&program == &programs.back()) != 0;
  bool hasTotals = goal == Goal::Test && !options.emit && (failures == 0 || tests.hasRunAny());
  if (hasTotals && !tests.finish()) return 1;
  if (failures > 0 && programs.size() > 1)
    throw Refusal(format("{0} of the {1} programs did not compile", failures, programs.size()));
  return failures == 0 ? 0 : 1;
}

int newProject(Options& options) {
  if (options.operands.size() != 1) throw Refusal("`glen new` needs one name, for the new folder");
  tools::project::createProject(options.operands.front(), options.code.isLibrary);
  return 0;
}

int addDependency(Options& options) {
  const std::vector<std::string>& words = options.operands;
  if (words.size() < 2 || words.size() > 3)
    throw Refusal("`glen add` needs a name, and then a folder or a git URL");
  tools::project::addDependency(words[0], words[1], words.size() == 3 ? words[2] : "");
  return 0;
}

int updateDependencies(Options& options) {
  tools::project::updateDependencies(options.operands);
  return 0;
}

int cleanCache(Options& options) {
  if (!options.operands.empty())
    throw Refusal(format("`glen clean` takes no path, but got `{0}`", options.operands.front()));
  if (auto folder = backend::ObjectCache::findFolder()) backend::ObjectCache::empty(*folder);
  return 0;
}

int explainError(Options& options) {
  tools::printExplanation(llvm::join(options.operands, " "), llvm::outs());
  return 0;
}

int formatSources(Options& options) {
  if (options.operands.empty()) options.operands = {defaultPath(options)};
  return tools::formatPaths(options.operands, options.onlyChecksFormat);
}

int documentSources(Options& options) {
  if (options.operands.empty()) options.operands = {defaultPath(options)};
  if (options.operands.size() != 1) throw Refusal("`glen doc` needs one source file or folder");
  options.program.path = options.operands.front();
  return tools::printReference(options.program);
}

int bindHeaders(Options& options) {
  if (options.operands.empty() || options.output.empty())
    throw Refusal("`glen bind` needs a C header, and `-o FOLDER` for the package");
  options.binding.headers = options.operands;
  tools::bind::bindHeaders(options.binding, options.output, options.program.libraryFolder);
  return 0;
}

int serveEditor(Options& options) {
  if (!options.operands.empty())
    throw Refusal(format("`glen lsp` takes no path, but got `{0}`", options.operands.front()));
  return tools::lsp::serve(options.program);
}

constexpr Command Commands[] = {
    {"new", "NAME", "make a project in a new folder", "glen new my_program", NewOptions,
     newProject},
    {"add", "NAME PATH-OR-GIT-URL [REF]", "add a dependency to this project",
     "glen add shapes ../shapes", NoOptions, addDependency},
    {"update", "[NAME...]", "move this project's dependencies to new commits", "glen update",
     NoOptions, updateDependencies},
    {"run", "[PATH] [FILE.c|.o|.a|.so ...] [-- ARGUMENTS]", "build for this CPU and run",
     "glen run hello.glen -- one two", AnalysisOptions | CodeOptions, compile<Goal::Run>},
    {"build", "[PATH] [FILE.c|.o|.a|.so ...]", "write an executable or a library",
     "glen build hello.glen -o hello", AnalysisOptions | CodeOptions | OutputOptions,
     compile<Goal::Build>},
    {"check", "[PATH]", "report errors only", "glen check my_program/",
     AnalysisOptions | CodeOptions, compile<Goal::Check>},
    {"test", "[PATH] [FILTER] [FILE.c|.o|.a|.so ...]",
     "run the `test` blocks whose names hold FILTER", "glen test my_program/ parse",
     AnalysisOptions | CodeOptions, compile<Goal::Test>},
    {"profile", "[PATH] [FILE.c|.o|.a|.so ...] [-- ARGUMENTS]",
     "run, and record a profile for `--profile`", "glen profile hello.glen -o hello.profile -- one",
     AnalysisOptions | CodeOptions | ProfilerOptions, compile<Goal::Profile>},
    {"clean", "", "empty the cache of compiled code", "glen clean", NoOptions, cleanCache},
    {"lsp", "", "serve an editor, on standard input and output", "glen lsp", ServerOptions,
     serveEditor},
    {"explain", "[CLASS.name | CLASS]", "explain an error or a trap, or list them",
     "glen explain type.mismatch", NoOptions, explainError},
    {"fmt", "[PATH...]", "format files, and all those under folders", "glen fmt my_program/",
     FormatOptions, formatSources},
    {"doc", "[PATH | stdlib]", "print Markdown from `///` comments", "glen doc my_program/",
     NoOptions, documentSources},
    {"bind", "HEADER... -o FOLDER", "write a package from C headers", "glen bind zlib.h -o z",
     BindOptions, bindHeaders},
};

} // namespace

ArrayRef<Command> allCommands() { return Commands; }

} // namespace glen::driver
