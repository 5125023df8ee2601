#include "link/link.h"

#include "support/memory_file.h"
#include "support/refusal.h"

#include "lld/Common/Driver.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <thread>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace glen::link {
namespace {

/// Receives the product. lld would map a regular file, and then crash if the disk filled up.
class OutputPipe {
public:
  OutputPipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw Refusal(llvm::sys::StrError());
    reader_ = std::thread(
        [this] { llvm::cantFail(llvm::sys::fs::readNativeFileToEOF(ends_[0], contents_)); });
  }
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;
  ~OutputPipe() {
    if (reader_.joinable()) finish();
    close(ends_[0]);
  }

  std::string path() const { return format("/proc/self/fd/{0}", ends_[1]); }

  std::string finish() {
    close(ends_[1]);
    reader_.join();
    return contents_.str().str();
  }

private:
  std::array<int, 2> ends_{};
  llvm::SmallString<0> contents_;
  std::thread reader_;
};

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
  return !job.inputs.empty() || !job.libraries.empty() || llvm::any_of(job.objects, needsC);
}

std::vector<std::string> argumentsFor(const LinkJob& job, const std::deque<MemoryFile>& objects,
                                      const std::string& output) {
  std::string system = systemLibraryFolder();
  std::vector<std::string> arguments{"ld.lld",
                                     "--threads=1",
                                     "--gc-sections",
                                     "--as-needed",
                                     "-z",
                                     "now",
                                     "--eh-frame-hdr",
                                     "--no-demangle",
                                     "--color-diagnostics=never",
                                     "-o",
                                     output};
  for (const MemoryFile& object : objects) arguments.push_back(object.path());
  if (job.product == Product::SharedLibrary)
    arguments.insert(arguments.end(), {"-shared", "--no-undefined", "-Bsymbolic", "--entry=0"});
  else
    arguments.insert(arguments.end(),
                     {"--dynamic-linker=/lib64/ld-linux-x86-64.so.2", "--undefined=_start"});
  llvm::append_range(arguments, job.inputs);
  if (!job.debugArchives.empty()) arguments.emplace_back("--undefined=glen_debug_support");
  llvm::append_range(arguments, job.debugArchives);
  arguments.push_back(job.runtimeArchive);
  for (const std::string& folder : job.libraryFolders)
    arguments.insert(arguments.end(), {"-L", folder, "-rpath", folder});
  arguments.insert(arguments.end(), {"-L/usr/local/lib", "-L" + system, "-L/usr/lib"});
  for (const std::string& library : job.libraries)
    if (library != "m" && library != "c") arguments.insert(arguments.end(), {"-l", library});
  // To read its symbols takes a good part of a small program's link.
  if (mayCallC(job)) arguments.push_back(system + "/libm.so.6");
  arguments.insert(arguments.end(), {system + "/libc.so.6", "/lib64/ld-linux-x86-64.so.2"});
  return arguments;
}

LinkFailure explain(StringRef log) {
  LinkFailure failure;
  for (StringRef line : llvm::split(log, '\n')) {
    StringRef message = line.split("error: ").second;
    if (failure.message.empty()) failure.message = message;
    if (message.consume_front("undefined symbol: "))
      failure.undefinedSymbols.push_back(message.str());
  }
  return failure;
}

/// A static library holds the program's objects, the user's, and the members of every archive.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> makeStaticLibrary(const LinkJob& job) {
  std::vector<llvm::NewArchiveMember> members;
  for (const ObjectFile& object : job.objects)
    members.emplace_back(llvm::MemoryBufferRef(object, "program.o"));
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  for (const std::string& path :
       llvm::concat<const std::string>(job.inputs, ArrayRef(job.runtimeArchive))) {
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) return llvm::createFileError(path, file.getError());
    llvm::MemoryBufferRef contents = *files.emplace_back(std::move(*file));
    if (!contents.getBuffer().starts_with(llvm::object::ArchiveMagic)) {
      members.emplace_back(
          llvm::MemoryBufferRef(contents.getBuffer(), llvm::sys::path::filename(path)));
      continue;
    }
    llvm::Error error = llvm::Error::success();
    llvm::object::Archive archive(contents, error);
    if (error) return error;
    for (const llvm::object::Archive::Child& child : archive.children(error)) {
      llvm::Expected<llvm::NewArchiveMember> member =
          llvm::NewArchiveMember::getOldMember(child, /*Deterministic=*/true);
      if (!member) return llvm::joinErrors(std::move(error), member.takeError());
      members.push_back(std::move(*member));
    }
    if (error) return error;
  }
  return llvm::writeArchiveToBuffer(members, llvm::SymtabWritingMode::NormalSymtab,
                                    llvm::object::Archive::K_GNU,
                                    /*Deterministic=*/true, /*Thin=*/false);
}

} // namespace

llvm::StringSet<> findNeededCNames(const std::string& runtimeArchive) {
  llvm::StringSet<> names{"bcmp",    "calloc", "ceil",   "ceilf",  "floor",  "floorf",  "fmod",
                          "fmodf",   "free",   "malloc", "memcmp", "memcpy", "memmove", "memset",
                          "realloc", "round",  "roundf", "trunc",  "truncf"};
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

std::variant<std::string, LinkFailure> link(const LinkJob& job) {
  if (job.product == Product::StaticLibrary) {
    auto archive = makeStaticLibrary(job);
    if (!archive) return LinkFailure{llvm::toString(archive.takeError()), {}};
    return (*archive)->getBuffer().str();
  }
  OutputPipe output;
  std::deque<MemoryFile> objects(job.objects.begin(), job.objects.end());
  std::vector<std::string> arguments = argumentsFor(job, objects, output.path());
  auto pointers =
      llvm::map_to_vector(arguments, [](const std::string& argument) { return argument.c_str(); });
  std::string log;
  llvm::raw_string_ostream out(log);
  if (lld::lldMain(pointers, out, out, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    return explain(log);
  return output.finish();
}

} // namespace glen::link
