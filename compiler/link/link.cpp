#include "link/link.h"

#include "link/lld.h"
#include "link/static_library.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

namespace glen::link {
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* DynamicLinker = "/lib64/ld-linux-x86-64.so.2";

void add(Arguments& arguments, std::initializer_list<std::string> more) {
  arguments.insert(arguments.end(), more);
}

/// The folder of the C library that this process runs on, which programs will run on too.
std::string systemLibraryFolder() {
  Dl_info library{};
  dladdr(gnu_get_libc_version(), &library);
  return llvm::sys::path::parent_path(library.dli_fname).str();
}

/// Whether anything but the runtime may need a function of C's.
bool mayCallC(const LinkJob& job) {
  auto needsC = [](const ObjectFile& code) {
    auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({code, ""}));
    return llvm::any_of(object->symbols(), [](const llvm::object::SymbolRef& symbol) {
      return (llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) &&
             !llvm::cantFail(symbol.getName()).starts_with("glen_");
    });
  };
  return job.hasForeignCode() || llvm::any_of(job.objects, needsC);
}

/// Names the optional parts of the runtime that the product needs, though nothing calls them.
void addRuntime(const LinkJob& job, Arguments& arguments) {
  bool isProgram = job.product == Product::Executable;
  add(arguments, {isProgram ? "--undefined=_start" : "--undefined=glen_load_library"});
  if (job.sharesProcessWithC && isProgram) add(arguments, {"--undefined=glen_buffer_c_output"});
  if (job.sharesProcessWithC)
    add(arguments, {"--undefined=glen_c_output_support", "--undefined=glen_fork_support"});
  if (!job.debugArchives.empty()) add(arguments, {"--undefined=glen_debug_support"});
  llvm::append_range(arguments, job.debugArchives);
  add(arguments, {job.runtimeArchive});
}

/// The dynamic linker would split a folder's name at a colon, and expand what follows a dollar.
void addRunPath(StringRef folder, Arguments& arguments) {
  if (folder.find_first_of(":$") == StringRef::npos) add(arguments, {"-rpath", folder.str()});
}

/// The product loads every shared library that the user names, as one may need another.
void addUsersInputs(const LinkJob& job, Arguments& arguments) {
  for (const std::string& input : job.inputs) {
    add(arguments, {input});
    if (isSharedLibraryName(input)) addRunPath(llvm::sys::path::parent_path(input), arguments);
  }
  for (const std::string& folder : job.libraryFolders) {
    add(arguments, {"-L", folder});
    addRunPath(folder, arguments);
  }
  for (const std::string& library : job.libraries)
    if (library != "m" && library != "c") add(arguments, {"-l", library});
}

/// What a C compiler links without being asked. A machine with no C toolchain lacks most of it.
void addSupportForC(const LinkJob& job, const std::string& system, Arguments& arguments) {
  auto addIfPresent = [&](const std::string& path) {
    if (llvm::sys::fs::exists(path)) add(arguments, {path});
  };
  if (job.sharesProcessWithC) addIfPresent(system + "/libc_nonshared.a");
  if (job.hasForeignCode()) addIfPresent(system + "/libmvec.so.1");
  if (job.gccFolder.empty()) return;
  add(arguments, {"-L", job.gccFolder});
  addIfPresent(job.gccFolder + "/libgcc.a");
  addIfPresent(job.gccFolder + "/libgcc_s.so");
}

Arguments argumentsFor(const LinkJob& job) {
  std::string system = systemLibraryFolder();
  Arguments arguments{"--gc-sections", "--eh-frame-hdr", "--hash-style=gnu", "-z", "now"};
  // C may find a section by its `__start_` symbol alone.
  add(arguments, {"-z", "nostart-stop-gc"});
  if (job.product == Product::SharedLibrary)
    add(arguments, {"-shared", "--no-undefined", "-Bsymbolic", "--entry=0"});
  else
    add(arguments, {"--dynamic-linker", DynamicLinker});
  addUsersInputs(job, arguments);
  // A shared library may count on the maths library without saying so.
  if (llvm::any_of(job.inputs, isSharedLibraryName)) add(arguments, {system + "/libm.so.6"});
  add(arguments, {"--as-needed"});
  // This comes before the runtime, so that C++ and a trap's call stack share one unwinder.
  addSupportForC(job, system, arguments);
  addRuntime(job, arguments);
  add(arguments, {"-L/usr/local/lib", "-L" + system, "-L/usr/lib"});
  // To read its symbols takes a good part of a small program's link.
  if (mayCallC(job)) add(arguments, {system + "/libm.so.6"});
  add(arguments, {system + "/libc.so.6", DynamicLinker});
  return arguments;
}

/// Joins the program and the runtime in one object, so that they can have their symbols in private.
Outcome linkStaticLibrary(const LinkJob& job) {
  // The host's linker would keep only one of the section groups that two libraries name alike.
  // To collect unused sections is left to it too: here, lld would drop the unwind tables.
  Arguments arguments{"--relocatable", "--force-group-allocation"};
  addRuntime(job, arguments);
  Outcome joined = runLld(job.objects, arguments);
  if (std::holds_alternative<LinkFailure>(joined)) return joined;
  llvm::Expected<std::string> library = makeStaticLibrary(std::get<std::string>(joined), job);
  if (!library) return LinkFailure{llvm::toString(library.takeError()), {}};
  return std::move(*library);
}

} // namespace

bool isSharedLibraryName(StringRef path) {
  auto isVersion = [](StringRef part) {
    return !part.empty() && llvm::all_of(part, llvm::isDigit);
  };
  while (isVersion(path.rsplit('.').second)) path = path.rsplit('.').first;
  return path.ends_with(".so");
}

llvm::StringSet<> findNeededCNames(const std::string& runtimeArchive) {
  llvm::StringSet<> names{"bcmp",    "calloc", "ceil",   "ceilf",  "floor",  "floorf",  "fmod",
                          "fmodf",   "free",   "malloc", "memcmp", "memcpy", "memmove", "memset",
                          "realloc", "round",  "roundf", "trunc",  "truncf", "_start"};
  llvm::ExitOnError valid("glen: cannot read the runtime: ");
  auto file = valid(llvm::object::createBinary(runtimeArchive));
  llvm::Error error = llvm::Error::success();
  for (const auto& child : llvm::cast<llvm::object::Archive>(file.getBinary())->children(error)) {
    auto object =
        valid(llvm::object::ObjectFile::createObjectFile(valid(child.getMemoryBufferRef())));
    for (const llvm::object::SymbolRef& symbol : object->symbols())
      if (valid(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined)
        names.insert(valid(symbol.getName()));
  }
  valid(std::move(error));
  return names;
}

Outcome link(const LinkJob& job) {
  return job.product == Product::StaticLibrary ? linkStaticLibrary(job)
                                               : runLld(job.objects, argumentsFor(job));
}

} // namespace glen::link
