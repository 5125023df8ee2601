#include "driver/product.h"

#include "codegen/link.h"
#include "tools/test/runner.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace glen::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

[[noreturn]] void refuseWriting(StringRef file, std::error_code error) {
  throw Refusal(format("cannot write `{0}`: {1}", file, error.message()));
}

/// A file that is removed when it goes out of scope, or when a signal ends the process.
class ScratchFile {
public:
  /// It is made in the folder of `destination`, or in the system's if that is empty.
  explicit ScratchFile(std::string destination = "") : destination_(std::move(destination)) {
    llvm::SmallString<128> model(path::parent_path(destination_));
    if (destination_.empty()) path::system_temp_directory(/*ErasedOnReboot=*/true, model);
    path::append(model, ".glen-%%%%%%%%");
    if (std::error_code error = fs::createUniqueFile(model, name_))
      refuseWriting(destination_.empty() ? StringRef(model) : destination_, error);
    llvm::sys::RemoveFileOnSignal(name_);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(name_.c_str()); }

  std::string name() const { return name_.str().str(); }

  void moveToDestination() {
    if (std::error_code error = fs::rename(name_, destination_)) refuseWriting(destination_, error);
  }

private:
  std::string destination_;
  llvm::SmallString<128> name_;
};

void writeFile(const std::string& file, StringRef contents, StringRef shownAs) {
  std::error_code error;
  llvm::raw_fd_ostream out(file, error);
  if (!error) {
    out << contents;
    out.close();
    error = out.error();
    out.clear_error();
  }
  if (error) refuseWriting(shownAs, error);
}

/// The C compiler gets a list of arguments, so no shell ever reads a user's path.
void compileC(const std::string& source, const std::string& object, bool optimizes) {
  llvm::ErrorOr<std::string> compiler = llvm::sys::findProgramByName("cc");
  if (!compiler) throw Refusal(format("`{0}` needs a C compiler, and there is no `cc`", source));
  std::string input = StringRef(source).starts_with("/") ? source : "./" + source;
  if (llvm::sys::ExecuteAndWait(*compiler, {*compiler, "-c", "-fPIC", optimizes ? "-O2" : "-O0",
                                            input, "-o", object}) != 0)
    throw Refusal(format("the C compiler failed on `{0}`", source));
}

std::string defaultOutput(const Options& options) {
  std::filesystem::path source =
      std::filesystem::weakly_canonical(std::filesystem::absolute(options.program.path));
  std::string name = fs::is_directory(options.program.path)
                         ? source.filename().string()
                         : path::stem(options.program.path).str();
  if (options.codegen.isLibrary) return "lib" + name + ".a";
  return fs::is_directory(name) ? name + ".out" : name;
}

std::string headerOf(const std::string& library) {
  return std::filesystem::path(library).replace_extension(".h").string();
}

} // namespace

Product::Product(const Options& options)
    : options_(options), runtimeArchive_(options.program.libraryFolder + "/libglenrt.a") {
  for (const std::string& input : options.linkInputs)
    if (std::error_code error = fs::access(input, fs::AccessMode::Exist))
      throw Refusal(format("cannot read `{0}`: {1}", input, error.message()));
  if (options.goal != Goal::Build || options.emit || !fs::exists(options.program.path)) return;
  output_ = options.output.empty() ? defaultOutput(options) : options.output;
  checkOutput(output_);
  if (options.codegen.isLibrary && !llvm::is_contained({".a", ".so"}, path::extension(output_)))
    throw Refusal(format("a library's name ends in .a or .so, and `{0}` does not", output_));
}

void Product::checkOutput(const std::string& file) const {
  llvm::SmallString<128> real;
  bool linksToSource = !fs::real_path(file, real) && sema::isSourceName(real);
  auto isSame = [&](const std::string& input) { return fs::equivalent(input, file); };
  if (sema::isSourceName(file) || linksToSource || path::extension(file) == ".c" ||
      isSame(options_.program.path) || llvm::any_of(options_.linkInputs, isSame)) {
    if (!fs::is_directory(file))
      throw Refusal(
          format("`{0}` is a source file or an input, and will not be overwritten", file));
  }
  if (fs::is_directory(file)) refuseWriting(file, std::make_error_code(std::errc::is_a_directory));
}

/// An exported function would take the place of a C function with its name, for Glen's own code
/// too.
void Product::checkExports(const mono::Module& module, Diagnostics& diagnostics) const {
  if (llvm::none_of(module.functions, std::mem_fn(&mono::Instance::isExported))) return;
  llvm::StringSet<> needed = codegen::findNeededCNames(runtimeArchive_);
  for (const mono::Instance& function : module.functions)
    if (function.kind == ir::FunctionKind::Extern && module.program.isLibrary(function))
      needed.insert(spelling(function.linkName));
  for (const mono::Instance& function : module.functions) {
    if (!function.isExported || !needed.contains(spelling(function.name))) continue;
    diagnostics
        .error(ErrorKind::NameDuplicate, function.location,
               format("`{0}` cannot be exported: Glen needs the C library's", function.name))
        .help("give it another name, or leave out `exported`");
  }
}

bool Product::deliver(StringRef object, mono::Module& module, Diagnostics& diagnostics) {
  checkExports(module, diagnostics);
  if (!diagnostics.empty()) return false;
  if (options_.goal == Goal::Build) {
    write(object, module, diagnostics);
    return diagnostics.empty();
  }
  int program = linkUnnamed(object, module, diagnostics);
  if (!diagnostics.empty()) return false;
  if (options_.goal == Goal::Run) become(program);
  return tools::runTests(module.program, format("/proc/self/fd/{0}", program),
                         options_.testFilter.value_or(""), llvm::outs());
}

bool Product::link(StringRef object, const std::string& output, mono::Module& module,
                   Diagnostics& diagnostics) {
  codegen::LinkJob job{.object = object,
                       .runtimeArchive = runtimeArchive_,
                       .libraries = options_.libraries,
                       .output = output};
  if (options_.codegen.isLibrary)
    job.product = path::extension(output_) == ".a" ? codegen::Product::StaticLibrary
                                                   : codegen::Product::SharedLibrary;
  for (const std::string& folder : options_.libraryFolders)
    job.libraryFolders.push_back(std::filesystem::absolute(folder).string());
  std::deque<ScratchFile> compiled;
  for (const std::string& input : options_.linkInputs) {
    bool isC = path::extension(input) == ".c";
    job.inputs.push_back(isC ? compiled.emplace_back().name()
                             : std::filesystem::absolute(input).string());
    if (isC) compileC(input, job.inputs.back(), options_.codegen.optimizes);
  }
  std::optional<codegen::LinkFailure> failure = codegen::link(job);
  if (!failure) return true;
  for (const mono::Instance& function : module.functions) {
    if (function.kind != ir::FunctionKind::Extern ||
        !llvm::is_contained(failure->undefinedSymbols, spelling(function.linkName)))
      continue;
    diagnostics
        .error(ErrorKind::NameUndefinedSymbol, function.location,
               format("nothing that is linked defines `{0}`", function.linkName))
        .help("name its .c, .o or .a file after the program, or its library with `-l`");
  }
  if (diagnostics.empty())
    throw Refusal(format("cannot link `{0}`: {1}",
                         output_.empty() ? options_.program.path : output_, failure->message));
  return false;
}

void Product::write(StringRef object, mono::Module& module, Diagnostics& diagnostics) {
  // A device such as /dev/null is written to, and never replaced.
  bool isDevice = fs::exists(output_) && !fs::is_regular_file(output_);
  ScratchFile linked(isDevice ? "" : output_);
  if (!link(object, linked.name(), module, diagnostics)) return;
  if (isDevice) {
    auto contents = llvm::MemoryBuffer::getFile(linked.name());
    if (!contents) refuseWriting(output_, contents.getError());
    return writeFile(output_, (*contents)->getBuffer(), output_);
  }
  if (options_.codegen.isLibrary) writeHeader(module);
  linked.moveToDestination();
}

void Product::writeHeader(mono::Module& module) {
  std::string file = headerOf(output_);
  std::string text = codegen::writeHeader(module);
  auto old = llvm::MemoryBuffer::getFile(file);
  if (old && !(*old)->getBuffer().starts_with(StringRef(text).split('\n').first))
    throw Refusal(format("`{0}` was not written by glen, and will not be overwritten", file));
  ScratchFile header(file);
  writeFile(header.name(), text, file);
  header.moveToDestination();
}

/// Gives the descriptor of an executable that is already unlinked.
int Product::linkUnnamed(StringRef object, mono::Module& module, Diagnostics& diagnostics) {
  ScratchFile linked;
  if (!link(object, linked.name(), module, diagnostics)) return -1;
  return open(linked.name().c_str(), O_RDONLY | O_CLOEXEC);
}

/// The program gets this process's input and signals.
void Product::become(int program) const {
  std::vector<std::string> arguments{options_.program.path};
  llvm::append_range(arguments, options_.programArguments);
  auto pointers =
      llvm::map_to_vector(arguments, [](std::string& argument) { return argument.data(); });
  pointers.push_back(nullptr);
  fexecve(program, pointers.data(), environ);
  throw Refusal(format("cannot run the program: {0}", llvm::sys::StrError()));
}

} // namespace glen::driver
