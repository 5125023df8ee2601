#include "driver/commands.h"

#include "driver/compilation.h"
#include "tools/doc/command.h"
#include "tools/explain/explain.h"
#include "tools/format/command.h"
#include "tools/lsp/server.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"

namespace glen::driver {
namespace {

void takeProgramOperands(Options& options) {
  if (options.operands.empty())
    throw Refusal(format("`glen {0}` needs a source file or a folder", options.command->name));
  options.program.path = options.operands.front();
  for (const std::string& word : llvm::drop_begin(options.operands)) {
    if (llvm::is_contained({".c", ".o", ".a"}, llvm::sys::path::extension(word)) ||
        link::isSharedLibraryName(word)) {
      options.linkInputs.push_back(word);
    } else if (options.goal == Goal::Test && !options.testFilter && !sema::isSourceName(word)) {
      options.testFilter = word;
    } else {
      throw Refusal(format("`{0}` is not a .c, .o or .a file; {1}", word,
                           options.goal == Goal::Run
                               ? "a program's arguments come after `--`"
                               : "to build several sources, name their folder"));
    }
  }
}

template <Goal goal>
int compile(Options& options) {
  options.goal = goal;
  takeProgramOperands(options);
  options.code.checksLeaks |= goal == Goal::Test;
  if (options.code.cpu.empty())
    options.code.cpu = goal == Goal::Run || goal == Goal::Test ? "native" : "x86-64-v2";
  auto compilation = std::make_unique<Compilation>(options);
  int status = compilation->run();
  // The process is about to end, and to free a compilation piece by piece would only take time.
  llvm::BuryPointer(std::move(compilation));
  return status;
}

int explainError(Options& options) {
  tools::printExplanation(llvm::join(options.operands, " "), llvm::outs());
  return 0;
}

int formatSources(Options& options) {
  if (options.operands.empty()) throw Refusal("`glen fmt` needs a source file or a folder");
  return tools::formatPaths(options.operands, options.onlyChecksFormat);
}

int documentSources(Options& options) {
  if (options.operands.size() != 1) throw Refusal("`glen doc` needs one source file or folder");
  return tools::printReference(options.operands.front(), options.program.libraryFolder);
}

int serveEditor(Options& options) {
  if (!options.operands.empty())
    throw Refusal(format("`glen lsp` takes no path, but got `{0}`", options.operands.front()));
  return tools::lsp::serve(options.program);
}

constexpr Command Commands[] = {
    {"run", "PATH [FILE.c|.o|.a ...] [-- ARGUMENTS]", "build for this CPU and run",
     "glen run hello.glen -- one two", AnalysisOptions | CodeOptions, compile<Goal::Run>},
    {"build", "PATH [FILE.c|.o|.a ...]", "write an executable or a library",
     "glen build hello.glen -o hello", AnalysisOptions | CodeOptions | OutputOptions,
     compile<Goal::Build>},
    {"check", "PATH", "report errors only", "glen check my_program/", AnalysisOptions | CodeOptions,
     compile<Goal::Check>},
    {"test", "PATH [FILTER] [FILE.c|.o|.a ...]", "run the `test` blocks whose names hold FILTER",
     "glen test my_program/ parse", AnalysisOptions | CodeOptions, compile<Goal::Test>},
    {"lsp", "", "serve an editor, on standard input and output", "glen lsp", ServerOptions,
     serveEditor},
    {"explain", "[CLASS.name | CLASS]", "explain an error or a trap, or list them",
     "glen explain type.mismatch", NoOptions, explainError},
    {"fmt", "PATH...", "format files, and all those under folders", "glen fmt my_program/",
     FormatOptions, formatSources},
    {"doc", "PATH | stdlib", "print Markdown from `///` comments", "glen doc my_program/",
     NoOptions, documentSources},
};

} // namespace

ArrayRef<Command> allCommands() { return Commands; }

} // namespace glen::driver
