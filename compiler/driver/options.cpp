#include "driver/options.h"

#include "driver/commands.h"

#include <boost/program_options.hpp>

#include <sstream>

namespace glen::driver {
namespace {

namespace po = boost::program_options;
using Strings = std::vector<std::string>;

constexpr unsigned HelpWidth = 100;
constexpr unsigned AllOptions = ~0U;
constexpr StringRef StageNames[] = {"ast",     "typed", "regions",  "erased", "mono",
                                    "lowered", "llvm",  "llvm-opt", "asm"};

std::string suggestion(StringRef given, ArrayRef<StringRef> known, StringRef prefix = "") {
  Symbol nearest = nearestSpelling(intern(given), llvm::map_to_vector(known, intern));
  return nearest ? format("did you mean `{0}{1}`?", prefix, nearest) : "";
}

size_t choose(StringRef given, ArrayRef<StringRef> known, StringRef what) {
  if (const auto* found = llvm::find(known, given); found != known.end())
    return found - known.begin();
  std::string hint = suggestion(given, known);
  throw Refusal(format("there is no {0} `{1}`; {2}", what, given,
                       hint.empty() ? "there are " + llvm::join(known, ", ") : hint));
}

const Command& findCommand(StringRef name) {
  auto names = llvm::map_to_vector(allCommands(), std::mem_fn(&Command::name));
  return allCommands()[choose(name, names, "command")];
}

void addOutputOptions(po::options_description_easy_init add, Options& options) {
  add("output,o", po::value(&options.output)->value_name("FILE"), "where to write");
  add("lib", po::bool_switch(&options.code.isLibrary),
      "write a .a or .so library, and its C header");
}

void addCodeOptions(po::options_description_easy_init add, Options& options) {
  add(",O", po::value<std::string>()->value_name("0|2"),
      "-O0 builds quickly; -O2, the default, optimizes");
  add(",g", po::bool_switch(&options.code.hasDebugInfo),
      "add debug information, and a call stack to traps");
  add("cpu", po::value(&options.code.cpu)->value_name("NAME"),
      "`native`, or an LLVM name; `build` assumes x86-64-v2");
  add("profile", po::value(&options.profile)->value_name("FILE"),
      "optimize for the runs that `glen profile` has recorded");
  add(",l", po::value(&options.libraries)->value_name("NAME"), "link with a library");
  add(",L", po::value(&options.libraryFolders)->value_name("FOLDER"),
      "look for libraries here too");
  add("explain-checks", po::bool_switch(&options.explainsChecks),
      "list what became of each bounds and generation check");
  add("explain-layout", po::bool_switch(&options.explainsLayout),
      "list where each kind of object is kept, and why");
  add("explain-loops", po::bool_switch(&options.explainsLoops),
      "list which loops are vectorized, and why others are not");
  add("count-checks", po::bool_switch(&options.code.countsChecks),
      "the program reports the checks that it ran");
  add("check-leaks", po::bool_switch(&options.code.checksLeaks),
      "the program fails if it ends with memory unfreed");
  add("poison", po::bool_switch(&options.code.poisons),
      "the program overwrites the memory that it frees");
}

void addAnalysisOptions(po::options_description_easy_init add, Options& options) {
  add("deny-warnings", po::bool_switch(&options.deniesWarnings), "make warnings errors");
  add("emit", po::value<std::string>()->value_name("STAGE"),
      "print ast, typed, regions, erased, mono, lowered, llvm, llvm-opt or asm");
  add("only", po::value(&options.only)->value_name("GLOB"), "print only the functions that match");
  add("verify", po::bool_switch(&options.code.verifies),
      "check the compiler's own output after each stage");
  add("check-library", po::bool_switch(&options.checksWholeLibrary),
      "check library code that is not reached, too");
  add("time", po::bool_switch(&options.showsTimes), "print the time spent in each stage");
}

void addBindOptions(po::options_description_easy_init add, tools::bind::Request& request) {
  add(",I", po::value(&request.includeFolders)->value_name("FOLDER"), "look for headers here too");
  add(",D", po::value(&request.definitions)->value_name("NAME[=VALUE]"), "define a macro");
  add("pthread", "define _REENTRANT; `pkg-config --cflags` writes it as -pthread");
  add("names", po::value(&request.names)->value_name("GLOB"),
      "bind only what matches one of these, and the types that it needs");
  add("no-comments", po::bool_switch(&request.dropsComments), "leave out the headers' comments");
}

po::options_description describeOptions(unsigned groups, Options& options) {
  po::options_description described("Options", HelpWidth);
  auto add = described.add_options();
  if (groups & OutputOptions)
    addOutputOptions(add, options);
  else if (groups & ProfilerOptions)
    add("output,o", po::value(&options.output)->value_name("FILE"),
        "the profile to write or add to");
  if (groups == NewOptions)
    add("lib", po::bool_switch(&options.code.isLibrary), "make a library, with no `main`");
  if (groups == BindOptions)
    add("output,o", po::value(&options.output)->value_name("FOLDER"), "the package's folder");
  if (groups & BindOptions) addBindOptions(add, options.binding);
  if (groups & CodeOptions) addCodeOptions(add, options);
  if (groups & (AnalysisOptions | ServerOptions))
    add("module", po::value<Strings>()->value_name("NAME=FOLDER"),
        "let `import NAME...` look in a folder");
  if (groups & AnalysisOptions) addAnalysisOptions(add, options);
  if (groups & ServerOptions) add("stdio", "has no effect, but some editors always pass it");
  if (groups & FormatOptions)
    add("check", po::bool_switch(&options.onlyChecksFormat),
        "change nothing, but name the files that would change");
  add("help,h", "print this");
  add("version", "print the version");
  return described;
}

void printOverview() {
  llvm::outs() << "usage: glen COMMAND [PATH] [OPTIONS]\n\n"
                  "PATH is a source file, or a folder of them. Inside a project, leave it "
                  "out.\n\nCommands:\n";
  for (const Command& command : allCommands())
    llvm::outs() << format("  {0,-8} {1,-48} {2}\n", command.name, command.summary,
                           command.example);
  llvm::outs() << "\n`glen COMMAND --help` lists a command's options, and `glen --version` prints "
                  "the version.\n";
}

void printHelp(const Command& command) {
  Options unused;
  std::ostringstream options;
  options << describeOptions(command.optionGroups, unused);
  llvm::outs() << format(
      "usage: glen {0}\n\n{1}{2}.\n\nExample:\n  {3}\n\n{4}",
      StringRef(format("{0} [OPTIONS] {1}", command.name, command.operands)).rtrim(),
      command.summary.take_front().upper(), command.summary.drop_front(), command.example,
      options.str());
}

/// Gives the name and the value of an option that C compilers write with one dash, or nothing.
std::pair<std::string, std::string> readCompilerOption(const std::string& argument) {
  return {argument == "-pthread" ? "pthread" : "", ""};
}

po::variables_map readArguments(const Strings& arguments, const po::options_description& visible) {
  po::options_description all;
  all.add(visible).add_options()("word", po::value<Strings>());
  po::positional_options_description positional;
  positional.add("word", -1);
  po::variables_map values;
  try {
    int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    po::command_line_parser parser(arguments);
    parser.options(all).positional(positional).style(style).extra_parser(readCompilerOption);
    po::store(parser.run(), values);
    po::notify(values);
  } catch (const po::unknown_option& unknown) {
    auto names = llvm::map_to_vector(
        visible.options(), [](const auto& option) { return StringRef(option->long_name()); });
    std::string hint = suggestion(StringRef(unknown.get_option_name()).ltrim('-'), names, "--");
    throw Refusal(format("there is no option `{0}`; {1}", unknown.get_option_name(),
                         hint.empty() ? "see `glen --help`" : hint));
  } catch (const po::error& error) {
    throw Refusal(error.what());
  }
  return values;
}

void checkOptionsApply(const po::variables_map& values, const Command& command) {
  Options unused;
  po::options_description taken = describeOptions(command.optionGroups, unused);
  for (const auto& [name, value] : values) {
    if (value.defaulted() || name == "word" || taken.find_nothrow(name, /*approx=*/false)) continue;
    throw Refusal(format("`glen {0}` does not take `{1}{2}`; see `glen {0} --help`", command.name,
                         name.starts_with('-') ? "" : "--", name));
  }
}

void takeValues(const po::variables_map& values, Options& options) {
  if (values.contains("-O"))
    options.code.optimizes =
        choose(values["-O"].as<std::string>(), {"0", "2"}, "optimization level") == 1;
  if (values.contains("emit"))
    options.emit = static_cast<Dump>(choose(values["emit"].as<std::string>(), StageNames, "stage"));
  if (values.contains("pthread")) options.binding.definitions.emplace_back("_REENTRANT");
  options.code.keepsNames = options.emit.has_value();
  options.code.hasPositions = options.code.hasDebugInfo || options.explainsLoops;
  for (const std::string& module :
       values.contains("module") ? values["module"].as<Strings>() : Strings()) {
    auto [name, folder] = StringRef(module).split('=');
    if (name.empty() || folder.empty())
      throw Refusal(format("write `--module NAME=FOLDER`, not `{0}`", module));
    options.program.modules.emplace_back(name, folder);
  }
  if (values.contains("cpu") && !backend::isKnownCpu(options.code.cpu))
    throw Refusal(format("there is no x86-64 CPU named `{0}`", options.code.cpu));
}

} // namespace

std::optional<Options> parseOptions(ArrayRef<const char*> arguments) {
  Options options;
  const auto* separator = llvm::find(arguments, StringRef("--"));
  if (separator != arguments.end()) options.programArguments.assign(separator + 1, arguments.end());
  po::variables_map values =
      readArguments(Strings(arguments.begin(), separator), describeOptions(AllOptions, options));
  Strings words = values.contains("word") ? values["word"].as<Strings>() : Strings();
  if (values.contains("version")) {
    llvm::outs() << "glen " GLEN_VERSION "\n";
    return std::nullopt;
  }
  bool startsWithHelp = !words.empty() && words.front() == "help";
  if (startsWithHelp) words.erase(words.begin());
  if (startsWithHelp || values.contains("help")) {
    words.empty() ? printOverview() : printHelp(findCommand(words.front()));
    return std::nullopt;
  }
  if (words.empty()) throw Refusal("give a command, such as run or build; see `glen --help`");
  options.command = &findCommand(words.front());
  options.operands.assign(words.begin() + 1, words.end());
  // A command that makes no program has none to give these to.
  if ((options.command->optionGroups & CodeOptions) == 0)
    llvm::append_range(options.operands, std::exchange(options.programArguments, {}));
  checkOptionsApply(values, *options.command);
  takeValues(values, options);
  return options;
}

} // namespace glen::driver
