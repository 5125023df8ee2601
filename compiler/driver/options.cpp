#include "driver/options.h"

#include "llvm/Support/Path.h"

#include <boost/program_options.hpp>

#include <iostream>

namespace glen::driver {
namespace {

namespace po = boost::program_options;
using Strings = std::vector<std::string>;

constexpr StringRef CommandNames[] = {"run", "build", "check"};
constexpr StringRef StageNames[] = {"ast",  "typed", "regions",  "erased",
                                    "mono", "llvm",  "llvm-opt", "asm"};

constexpr const char* Usage = R"(usage: glen COMMAND PATH [FILE.c|.o|.a ...] [OPTIONS]

PATH is a source file, or a folder of them.

Commands:
  run     build for this CPU and run       glen run hello.glen -- arguments
  build   write an executable or library   glen build hello.glen -o hello
  check   report errors only               glen check my_program/

)";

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

po::options_description describeOptions(Options& options) {
  po::options_description described("Options", 100);
  auto add = described.add_options();
  add("output,o", po::value(&options.output)->value_name("FILE"), "where `build` writes");
  add(",O", po::value<std::string>()->value_name("0|2"),
      "-O0 builds quickly; -O2, the default, optimizes");
  add("cpu", po::value(&options.codegen.cpu)->value_name("NAME"),
      "`native`, or an LLVM name; `build` assumes x86-64-v2");
  add("lib", po::bool_switch(&options.codegen.isLibrary),
      "write a .a or .so library, and its C header");
  add(",l", po::value(&options.libraries)->value_name("NAME"), "link with a library");
  add(",L", po::value(&options.libraryFolders)->value_name("FOLDER"),
      "look for libraries here too");
  add("module", po::value<Strings>()->value_name("NAME=FOLDER"),
      "let `import NAME...` look in a folder");
  add("emit", po::value<std::string>()->value_name("STAGE"),
      "print ast, typed, regions, erased, mono, llvm, llvm-opt or asm");
  add("only", po::value(&options.only)->value_name("GLOB"), "print only the functions that match");
  add("explain-checks", po::bool_switch(&options.explainsChecks),
      "list what became of each bounds and generation check");
  add("count-checks", po::bool_switch(&options.codegen.countsChecks),
      "the program reports the checks that it ran");
  add("check-leaks", po::bool_switch(&options.codegen.checksLeaks),
      "the program fails if it ends with memory unfreed");
  add("verify", po::bool_switch(&options.codegen.verifies),
      "check the compiler's own output after each stage");
  add("check-library", po::bool_switch(&options.checksWholeLibrary),
      "check library code that is not reached, too");
  add("time", po::bool_switch(&options.showsTimes), "print the time spent in each stage");
  add("help,h", "print this");
  add("version", "print the version");
  return described;
}

po::variables_map readArguments(const Strings& arguments, const po::options_description& visible) {
  po::options_description all;
  all.add(visible).add_options()("word", po::value<Strings>());
  po::positional_options_description positional;
  positional.add("word", -1);
  po::variables_map values;
  try {
    int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    po::store(
        po::command_line_parser(arguments).options(all).positional(positional).style(style).run(),
        values);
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

void takeWords(ArrayRef<std::string> words, Options& options) {
  if (words.empty()) throw Refusal("give a command: run, build or check; see `glen --help`");
  options.command = static_cast<Command>(choose(words.front(), CommandNames, "command"));
  if (words.size() < 2)
    throw Refusal(format("`glen {0}` needs a source file or a folder", words.front()));
  options.path = words[1];
  for (const std::string& input : words.drop_front(2)) {
    if (!llvm::is_contained({".c", ".o", ".a", ".so"}, llvm::sys::path::extension(input))) {
      throw Refusal(format("`{0}` is not a .c, .o or .a file; {1}", input,
                           options.command == Command::Run
                               ? "a program's arguments come after `--`"
                               : "to build several sources, name their folder"));
    }
    options.linkInputs.push_back(input);
  }
}

void takeValues(const po::variables_map& values, Options& options) {
  if (values.contains("-O"))
    options.codegen.optimizes =
        choose(values["-O"].as<std::string>(), {"0", "2"}, "optimization level") == 1;
  if (values.contains("emit"))
    options.emit =
        static_cast<Stage>(choose(values["emit"].as<std::string>(), StageNames, "stage"));
  options.codegen.keepsNames = options.emit.has_value();
  for (const std::string& module :
       values.contains("module") ? values["module"].as<Strings>() : Strings()) {
    auto [name, folder] = StringRef(module).split('=');
    if (name.empty() || folder.empty())
      throw Refusal(format("write `--module NAME=FOLDER`, not `{0}`", module));
    options.modules.emplace_back(name, folder);
  }
  if (options.codegen.cpu.empty())
    options.codegen.cpu = options.command == Command::Run ? "native" : "x86-64-v2";
  if (!codegen::isKnownCpu(options.codegen.cpu))
    throw Refusal(format("there is no x86-64 CPU named `{0}`", options.codegen.cpu));
  if (options.explainsChecks && (!options.codegen.optimizes || options.command == Command::Check))
    throw Refusal(
        "`--explain-checks` is for `run` and `build` at -O2, as nothing else removes a check");
  if (options.command == Command::Run && (options.codegen.isLibrary || !options.output.empty()))
    throw Refusal("`-o` and `--lib` are for `glen build`");
}

} // namespace

std::optional<Options> parseOptions(ArrayRef<const char*> arguments) {
  Options options;
  const auto* separator = llvm::find(arguments, StringRef("--"));
  if (separator != arguments.end()) options.programArguments.assign(separator + 1, arguments.end());
  po::options_description visible = describeOptions(options);
  po::variables_map values = readArguments(Strings(arguments.begin(), separator), visible);
  Strings words = values.contains("word") ? values["word"].as<Strings>() : Strings();
  if (values.contains("help") || words == Strings{"help"}) {
    std::cout << Usage << visible << std::flush;
    return std::nullopt;
  }
  if (values.contains("version")) {
    llvm::outs() << "glen " GLEN_VERSION "\n";
    return std::nullopt;
  }
  takeWords(words, options);
  takeValues(values, options);
  return options;
}

} // namespace glen::driver
