#include "tests/interpreter/options.h"

#include <boost/program_options.hpp>
#include <iostream>

namespace glen::interpreter {

namespace po = boost::program_options;

std::optional<Options> parseOptions(ArrayRef<const char*> words) {
  constexpr uint64_t DefaultSteps = 50'000'000;
  Options options;
  std::vector<std::string> modules;
  po::options_description shown("usage: glen-interpret PATH [OPTIONS] [-- ARGUMENTS]");
  auto add = shown.add_options();
  add("help", "print this");
  add("steps", po::value(&options.steps)->default_value(DefaultSteps)->value_name("N"),
      "give up after this many instructions");
  add("test", po::bool_switch(&options.runsTests), "run each `test` block in place of `main`");
  add("module", po::value(&modules)->value_name("NAME=FOLDER"), "add a root for imports");
  add("unchecked", po::bool_switch(&options.ignoresSafetyErrors),
      "run in spite of move, escape and region errors");
  po::options_description all;
  all.add(shown).add_options()("path", po::value(&options.program.path));

  const auto* separator = llvm::find(words, StringRef("--"));
  if (separator != words.end()) options.arguments.assign(separator + 1, words.end());
  po::variables_map given;
  po::store(po::command_line_parser(std::vector<std::string>(words.begin(), separator))
                .options(all)
                .positional(po::positional_options_description().add("path", 1))
                .run(),
            given);
  po::notify(given);
  if (given.contains("help")) {
    std::cout << shown << std::flush;
    return std::nullopt;
  }
  if (!given.contains("path")) throw Refusal("name a Glen file or folder; see `--help`");
  for (StringRef module : modules) options.program.modules.emplace_back(module.split('='));
  return options;
}

} // namespace glen::interpreter
