// Looking at and changing directories.
#include "runtime/io/descriptors.h"
#include "runtime/io/library.h"
#include "runtime/library.h"
#include "runtime/text/c_string.h"

#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <sys/stat.h>

namespace glen::runtime {
namespace {

/// The process's umask narrows these.
constexpr mode_t NewDirectoryPermissions = 0777;

int32_t appendEntries(DIR* directory, GrowingString& names) {
  while (true) {
    errno = 0;
    const dirent* entry = readdir(directory);
    if (!entry) return -errno;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.append({name.data(), name.size() + 1});
  }
}

int32_t listDirectory(const CString& path, GrowingString& names) {
  if (path.failure()) return path.failure();
  DIR* directory = opendir(path.get());
  if (!directory) return -errno;
  const int32_t status = appendEntries(directory, names);
  closedir(directory);
  return status;
}

int32_t makeDirectory(abi::Str path, mode_t permissions) {
  const CString name(path);
  if (name.failure()) return name.failure();
  return resultOrFailure(mkdir(name.get(), permissions));
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

PathKind glen_path_kind(abi::Str path) {
  const CString name(path);
  struct stat status = {};
  if (name.failure() || stat(name.get(), &status) != 0) return PathKind::Missing;
  return S_ISDIR(status.st_mode) ? PathKind::Directory : PathKind::Other;
}

abi::Str glen_list_directory(abi::Str path, int32_t* status) {
  GrowingString names;
  *status = listDirectory(CString(path), names);
  return names.finish();
}

int32_t glen_make_directory(abi::Str path) { return makeDirectory(path, NewDirectoryPermissions); }

int32_t glen_make_private_directory(abi::Str path) { return makeDirectory(path, S_IRWXU); }

abi::Str glen_real_path(abi::Str path, int32_t* status) {
  const CString name(path);
  std::array<char, PATH_MAX> resolved;
  *status = name.failure();
  if (*status == 0 && !realpath(name.get(), resolved.data())) *status = -errno;
  return *status == 0 ? copyString(resolved.data()) : emptyString();
}

int32_t glen_remove_path(abi::Str path) {
  const CString name(path);
  if (name.failure()) return name.failure();
  return resultOrFailure(std::remove(name.get()));
}

int32_t glen_rename_path(abi::Str from, abi::Str to) {
  const CString oldName(from);
  const CString newName(to);
  if (oldName.failure()) return oldName.failure();
  if (newName.failure()) return newName.failure();
  return resultOrFailure(std::rename(oldName.get(), newName.get()));
}
