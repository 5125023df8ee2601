#include "driver/product.h"

#include "link/c_header.h"
#include "support/memory_file.h"
#include "support/write_file.h"
#include "tools/project/lock.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <filesystem>
#include <unistd.h>

namespace glen::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringRef RuntimeArchive = "libglenrt.a";
constexpr StringRef LibraryRuntimeArchive = "libglenrt_library.a";
constexpr StringRef DebugArchives[] = {"libglendebug.a", "libbacktrace.a", "libgcc_eh.a"};

/// An object file for the C compiler to write. It is removed when it goes out of scope, or when a
/// signal ends the process.
class ScratchFile {
public:
  ScratchFile() {
    if (std::error_code error = fs::createTemporaryFile("glen", "o", name_))
      refuseWriting("a temporary file", error);
    llvm::sys::RemoveFileOnSignal(name_);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(name_.c_str()); }

  std::string name() const { return name_.str().str(); }

private:
  llvm::SmallString<128> name_;
};

/// The C compiler gets a list of arguments, so no shell ever reads a user's path.
void compileC(const std::string& source, const std::string& object,
              const backend::Options& options) {
  llvm::ErrorOr<std::string> compiler = llvm::sys::findProgramByName("cc");
  if (!compiler) throw Refusal(format("`{0}` needs a C compiler, and there is no `cc`", source));
  std::string input = StringRef(source).starts_with("/") ? source : "./" + source;
  if (llvm::sys::ExecuteAndWait(*compiler,
                                {*compiler, "-c", "-fPIC", options.optimizes ? "-O2" : "-O0",
                                 options.hasDebugInfo ? "-g" : "-g0", input, "-o", object}) != 0)
    throw Refusal(format("the C compiler failed on `{0}`", source));
}

/// Where the C compiler keeps the libraries that its objects need. Empty if there is no such place.
std::string findGccFolder() {
  llvm::ErrorOr<std::string> compiler = llvm::sys::findProgramByName("cc");
  if (!compiler) return "";
  MemoryFile answer;
  std::string answerPath = answer.path();
  // An empty path is the null device.
  std::optional<StringRef> streams[] = {"", answerPath, ""};
  if (llvm::sys::ExecuteAndWait(*compiler, {*compiler, "-print-libgcc-file-name"}, std::nullopt,
                                streams) != 0)
    return "";
  return path::parent_path(answer.read()).str();
}

std::string defaultOutput(const Options& options) {
  std::filesystem::path source =
      std::filesystem::weakly_canonical(std::filesystem::absolute(options.program.path));
  std::string name = fs::is_directory(options.program.path)
                         ? source.filename().string()
                         : path::stem(options.program.path).str();
  if (options.program.isWholeProject()) name = options.program.title();
  if (options.code.isLibrary) return "lib" + name + ".a";
  return fs::is_directory(name) ? name + ".out" : name;
}

std::string headerOf(const std::string& library) {
  return std::filesystem::path(library).replace_extension(".h").string();
}

} // namespace

Product::Product(const Options& options, const Sources& sources, tools::TestRunner& tests)
    : options_(options), sources_(sources), tests_(tests) {
  for (const std::string& input : options.linkInputs)
    if (std::error_code error = fs::access(input, fs::AccessMode::Exist))
      throw Refusal(format("cannot read `{0}`: {1}", input, error.message()));
  if (options.goal == Goal::Profile) {
    if (options.output.empty())
      throw Refusal(
          "`glen profile` needs `-o FILE`, or a project whose manifest names a `profile`");
    if (!options.code.optimizes || !options.profile.empty())
      throw Refusal("`glen profile` takes neither `-O0` nor `--profile`");
    checkOutput(options.output);
    profiler_.emplace(options.output);
  }
  if (options.goal != Goal::Build || options.emit || !fs::exists(options.program.path)) return;
  output_ = options.output.empty() ? defaultOutput(options) : options.output;
  checkOutput(output_);
  if (options.code.isLibrary && !llvm::is_contained({".a", ".so"}, path::extension(output_)))
    throw Refusal(format("a library's name ends in .a or .so, and `{0}` does not", output_));
}

std::string Product::inLibraryFolder(StringRef name) const {
  return format("{0}/{1}", options_.program.libraryFolder, name);
}

std::string Product::runtimeArchive() const {
  return inLibraryFolder(options_.code.isLibrary ? LibraryRuntimeArchive : RuntimeArchive);
}

void Product::checkOutput(const std::string& file) const {
  llvm::SmallString<128> real;
  bool linksToSource = !fs::real_path(file, real) && sema::isSourceName(real);
  auto isSame = [&](const std::string& input) { return fs::equivalent(input, file); };
  bool describesProject = llvm::is_contained(
      {tools::project::ManifestName, tools::project::LockName}, path::filename(file));
  bool isSource = sema::isSourceName(file) || linksToSource ||
                  llvm::is_contained({".c", ".h"}, path::extension(file));
  bool isInput = isSame(options_.program.path) || isSame(options_.profile) ||
                 llvm::any_of(options_.linkInputs, isSame) ||
                 llvm::any_of(options_.projectFiles, isSame);
  if (fs::is_directory(file)) refuseWriting(file, std::make_error_code(std::errc::is_a_directory));
  if (isSource || isInput || describesProject)
    throw Refusal(format("`{0}` is a source file or an input, and will not be overwritten", file));
}

/// An exported function would take the place of a C function with its name, for Glen's own code
/// too.
void Product::checkExports(const mono::Module& module, Diagnostics& diagnostics) const {
  if (llvm::none_of(module.functions, std::mem_fn(&mono::Instance::isExported))) return;
  llvm::StringSet<> needed = link::findNeededCNames(runtimeArchive());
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

std::optional<backend::Counting> Product::countingFor(const mono::Module& module) const {
  return profiler_ ? std::optional(profiler_->countingFor(module)) : std::nullopt;
}

int Product::deliver(backend::Result code, mono::Module& module, Diagnostics& diagnostics) const {
  std::optional<std::string> linked = linkAll(code.parts, module, diagnostics);
  if (!linked) return 1;
  if (options_.goal == Goal::Build) {
    write(*linked, module);
    return 0;
  }
  MemoryFile program(*linked);
  if (options_.goal == Goal::Run) become(program.path());
  if (profiler_)
    return profiler_->run(program.path(), programArguments(), std::move(code.counters));
  tests_.run(module.program, sources_, program.path());
  return 0;
}

/// Has all but the objects and the inputs.
link::LinkJob Product::planLink(const mono::Module& module) const {
  link::LinkJob job{.runtimeArchive = runtimeArchive(), .libraries = options_.libraries};
  bool hasForeignCode = !options_.linkInputs.empty() || !options_.libraries.empty();
  job.sharesProcessWithC = options_.code.isLibrary || hasForeignCode;
  for (const mono::Instance& function : module.functions) {
    if (function.isExported) job.exports.emplace_back(spelling(function.name));
    if (function.kind == ir::FunctionKind::Extern && !module.program.isLibrary(function))
      job.sharesProcessWithC = true;
  }
  if (hasForeignCode) job.gccFolder = findGccFolder();
  if (options_.code.hasDebugInfo && !options_.code.isLibrary)
    for (StringRef name : DebugArchives) job.debugArchives.push_back(inLibraryFolder(name));
  if (options_.code.isLibrary)
    job.product = path::extension(output_) == ".a" ? link::Product::StaticLibrary
                                                   : link::Product::SharedLibrary;
  for (const std::string& folder : options_.libraryFolders)
    job.libraryFolders.push_back(std::filesystem::absolute(folder).string());
  return job;
}

std::optional<std::string> Product::linkAll(ArrayRef<link::ObjectFile> objects,
                                            const mono::Module& module,
                                            Diagnostics& diagnostics) const {
  link::LinkJob job = planLink(module);
  job.objects = objects;
  std::deque<ScratchFile> compiled;
  for (const std::string& input : options_.linkInputs) {
    bool isC = path::extension(input) == ".c";
    job.inputs.push_back(isC ? compiled.emplace_back().name()
                             : std::filesystem::absolute(input).string());
    if (isC) compileC(input, job.inputs.back(), options_.code);
  }
  link::Outcome outcome = link::link(job);
  const auto* failure = std::get_if<link::LinkFailure>(&outcome);
  if (!failure) return std::get<std::string>(std::move(outcome));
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
  return std::nullopt;
}

void Product::write(StringRef linked, mono::Module& module) const {
  bool isArchive = options_.code.isLibrary && path::extension(output_) == ".a";
  fs::perms data = afterUmask(fs::all_read | fs::all_write);
  std::string header;
  if (options_.code.isLibrary) {
    header = link::writeHeader(module);
    auto old = llvm::MemoryBuffer::getFile(headerOf(output_));
    if (old && !(*old)->getBuffer().starts_with(StringRef(header).split('\n').first))
      throw Refusal(
          format("`{0}` was not written by glen, and will not be overwritten", headerOf(output_)));
  }
  replaceFile(output_, linked, isArchive ? data : afterUmask(fs::all_all));
  if (options_.code.isLibrary) replaceFile(headerOf(output_), header, data);
}

std::vector<std::string> Product::programArguments() const {
  std::vector<std::string> arguments{options_.program.title()};
  llvm::append_range(arguments, options_.programArguments);
  return arguments;
}

/// The program gets this process's input and signals.
void Product::become(const std::string& program) const {
  std::vector<std::string> arguments = programArguments();
  auto pointers =
      llvm::map_to_vector(arguments, [](std::string& argument) { return argument.data(); });
  pointers.push_back(nullptr);
  execv(program.c_str(), pointers.data());
  throw Refusal(format("cannot run the program: {0}", llvm::sys::StrError()));
}

} // namespace glen::driver
