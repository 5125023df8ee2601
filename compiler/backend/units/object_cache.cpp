#include "backend/units/object_cache.h"

#include "support/digest.h"
#include "support/limits.h"
#include "support/refusal.h"

#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Caching.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace glen::backend {
namespace {

namespace fs = llvm::sys::fs;

/// LLVM starts the name of each entry with this.
constexpr StringRef EntryPrefix = "llvmcache-";
/// It would prune these too, taking them for its own temporary files.
constexpr StringRef ForeignPrefix = "Thin-";
/// When the folder was last pruned.
constexpr StringRef TimestampName = "llvmcache.timestamp";

/// An entry starts with this, so that one which is cut short, altered or misnamed is never used.
std::string sealOf(StringRef key, StringRef object) { return key.str() + digestOf(object); }

std::optional<StringRef> unseal(StringRef key, StringRef entry) {
  StringRef object = entry.substr(sealOf(key, "").size());
  return entry.starts_with(sealOf(key, object)) ? std::optional(object) : std::nullopt;
}

void store(const llvm::AddStreamFn& addStream, StringRef key, StringRef object) {
  auto stream = llvm::expectedToOptional(addStream(/*Task=*/0, key));
  if (!stream) return;
  // `localCache` writes to a file, whose stream ends the process if an error is left in it.
  auto& file = static_cast<llvm::raw_fd_ostream&>(*(*stream)->OS);
  (file << sealOf(key, object) << object).flush();
  file.clear_error();
  llvm::consumeError((*stream)->commit());
}

bool hasForeignFileToLose(const std::string& folder) {
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error))
    if (llvm::sys::path::filename(file->path()).starts_with(ForeignPrefix)) return true;
  return false;
}

/// To open a pipe would wait for ever, and to write through a link would damage its target.
void removeUnlessRegular(const std::string& path) {
  fs::file_status status;
  if (!fs::status(path, status, /*follow=*/false) && !fs::is_regular_file(status))
    std::ignore = std::remove(path.c_str());
}

std::string findOwnBuildId() {
  auto file =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile("/proc/self/exe"));
  return file ? llvm::toHex(llvm::object::getBuildID(file->getBinary())) : "";
}

} // namespace

std::optional<std::string> ObjectCache::findFolder() {
  std::string named = llvm::sys::Process::GetEnv("GLEN_CACHE").value_or("");
  if (named == "off") return std::nullopt;
  if (!named.empty()) return named;
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder) || !llvm::sys::path::is_absolute(folder))
    return std::nullopt;
  return format("{0}/glen", folder);
}

void ObjectCache::empty(const std::string& folder) {
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end;) {
    StringRef name = llvm::sys::path::filename(file->path());
    if (name.starts_with(EntryPrefix) || name == TimestampName) error = fs::remove(file->path());
    if (!error) file.increment(error);
  }
  if (error && error != std::errc::no_such_file_or_directory)
    throw Refusal(format("cannot empty the cache in `{0}`: {1}", folder, error.message()));
}

ObjectCache::ObjectCache(std::string folder)
    : folder_(std::move(folder)), compiler_(findOwnBuildId()) {}

ObjectCache::Object ObjectCache::findOrMake(StringRef inputs, llvm::function_ref<Object()> make) {
  if (compiler_.empty()) return make();
  std::string key = digestOf(compiler_ + digestOf(inputs));
  std::unique_ptr<llvm::MemoryBuffer> entry;
  auto take = [&](size_t /*task*/, const llvm::Twine& /*name*/,
                  std::unique_ptr<llvm::MemoryBuffer> contents) { entry = std::move(contents); };
  // What a killed build leaves half written has the prefix too, so that it is pruned.
  llvm::FileCache files =
      llvm::cantFail(llvm::localCache("glen", EntryPrefix + "partial", folder_, take));
  auto lookUp = [&] { return llvm::expectedToOptional(files(/*Task=*/0, key, key)); };

  std::string path = format("{0}/{1}{2}", folder_, EntryPrefix, key);
  removeUnlessRegular(path);
  std::optional<llvm::AddStreamFn> addStream = lookUp();
  if (entry) {
    if (std::optional<StringRef> object = unseal(key, entry->getBuffer())) {
      ++foundCount_;
      return Object(*object);
    }
    std::ignore = fs::remove(path);
    addStream = lookUp();
  }
  Object object = make();
  if (addStream && *addStream) {
    store(*addStream, key, object);
    hasGrown_ = true;
  }
  return object;
}

void ObjectCache::prune() const {
  if (!hasGrown_ || hasForeignFileToLose(folder_)) return;
  removeUnlessRegular(format("{0}/{1}", folder_, TimestampName));
  llvm::pruneCache(folder_, {.Interval = std::chrono::minutes(1),
                             .Expiration = std::chrono::days(limits::CacheDays),
                             .MaxSizeBytes = limits::CacheBytes,
                             .MaxSizeFiles = limits::CacheEntries});
}

} // namespace glen::backend
