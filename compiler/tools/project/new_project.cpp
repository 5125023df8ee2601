#include "support/write_file.h"
#include "tools/project/commands.h"
#include "tools/project/manifest.h"

#include <filesystem>

namespace glen::tools::project {
namespace {

namespace fs = std::filesystem;

constexpr StringRef Greeting = R"(/// A greeting for `name`.
func greeting(name str) str { "Hello, {name}!" }
)";

constexpr StringRef Main = R"(
exported func main() {
  println(greeting("world"));
}
)";

constexpr StringRef Test = R"(
test "the greeting has the name" {
  assertEq(greeting("Glen"), "Hello, Glen!");
}
)";

} // namespace

void createProject(const std::string& folder, bool isLibrary) {
  fs::path path = StringRef(folder).rtrim('/').str();
  std::string name = path.filename();
  if (!isPlainText(name)) throw Refusal("a project's name is UTF-8, with no control characters");
  std::string manifest = newManifestText(name);
  if (std::error_code error = llvm::sys::fs::create_directory(
          path.native(), /*IgnoreExisting=*/false, llvm::sys::fs::all_all))
    throw Refusal(format("cannot make the folder `{0}`: {1}", folder, error.message()));
  try {
    createFile(path / (isLibrary ? "lib.glen" : "main.glen"),
               format("{0}{1}{2}", Greeting, isLibrary ? "" : Main, Test));
    if (!isLibrary) createFile(path / ".gitignore", format("/{0}\n!/{0}/\n", name));
    createFile(path / ManifestName, manifest);
  } catch (const Refusal&) {
    fs::remove_all(path);
    throw;
  }
  llvm::outs() << format("made the {0} `{1}`; try `glen {2}` in its folder\n",
                         isLibrary ? "library" : "program", name, isLibrary ? "test" : "run");
}

} // namespace glen::tools::project
