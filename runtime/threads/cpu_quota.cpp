#include "runtime/threads/cpu_quota.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace glen::runtime {
namespace {

constexpr long Unlimited = LONG_MAX;

/// Version 1 of cgroups has a hierarchy for each set of controllers, and version 2 has one for all.
enum class Version { One, Two };

/// A file that cannot be read has no lines.
class LineReader {
public:
  explicit LineReader(const char* path) : file_(std::fopen(path, "re")) {}
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader() {
    std::free(line_);
    if (file_) std::fclose(file_);
  }

  /// Without its newline, and good until the next call. Null at the end.
  char* next() {
    if (!file_ || getdelim(&line_, &capacity_, '\n', file_) < 0) return nullptr;
    line_[std::strcspn(line_, "\n")] = '\0';
    return line_;
  }

private:
  std::FILE* file_;
  char* line_ = nullptr;
  size_t capacity_ = 0;
};

/// Removes the first field from `rest`, which is null after the last one.
char* takeField(char*& rest, const char* separator) { return strsep(&rest, separator); }

void skipFields(char*& rest, const char* separator, int count) {
  while (count-- > 0) takeField(rest, separator);
}

bool listsCpu(char* names) {
  while (names)
    if (std::string_view(takeField(names, ",")) == "cpu") return true;
  return false;
}

/// The kernel writes a space in a mount's path as `\040`, and a few other bytes likewise.
std::string_view unescape(char* path) {
  char* end = path;
  for (const char* next = path; *next != '\0'; ++next) {
    const bool isEscape = *next == '\\' && std::strspn(next + 1, "01234567") >= 3;
    *end++ = isEscape ? ((next[1] - '0') * 64) + ((next[2] - '0') * 8) + (next[3] - '0') : *next;
    if (isEscape) next += 3;
  }
  return {path, end};
}

/// A hierarchy that may hold the processor's controller.
struct Mount {
  Version version;
  /// The group that is mounted. In a container, that is often not the top one.
  std::string_view root;
  std::string_view folder;
};

/// Reads `ID PARENT DEVICE ROOT FOLDER OPTIONS [TAGS] - TYPE SOURCE CONTROLLERS`.
std::optional<Mount> parseMount(char* line) {
  skipFields(line, " ", 3);
  char* root = takeField(line, " ");
  char* folder = takeField(line, " ");
  line = line ? std::strstr(line, " - ") : nullptr;
  if (!line) return std::nullopt;
  line += std::strlen(" - ");
  const std::string_view type = takeField(line, " ");
  skipFields(line, " ", 1);
  if (type != "cgroup2" && (type != "cgroup" || !listsCpu(line))) return std::nullopt;
  return Mount{type == "cgroup" ? Version::One : Version::Two, unescape(root), unescape(folder)};
}

/// The numbers that start a file of `group`, which is a path from the mount. Zero stands for any
/// that is missing.
std::array<long, 2> readNumbers(const Mount& mount, std::string_view group, const char* name) {
  std::array<char, PATH_MAX> path;
  std::snprintf(path.data(), path.size(), "%.*s%.*s/%s", static_cast<int>(mount.folder.size()),
                mount.folder.data(), static_cast<int>(group.size()), group.data(), name);
  LineReader file(path.data());
  char* text = file.next();
  if (!text) return {};
  const long first = std::strtol(text, &text, 10);
  return {first, std::strtol(text, nullptr, 10)};
}

/// A group with no quota has `max` for its time in version 2, and -1 in version 1.
long ownQuotaOf(const Mount& mount, std::string_view group) {
  const auto [time, period] = mount.version == Version::Two
                                  ? readNumbers(mount, group, "cpu.max")
                                  : std::array{readNumbers(mount, group, "cpu.cfs_quota_us")[0],
                                               readNumbers(mount, group, "cpu.cfs_period_us")[0]};
  return time > 0 && period > 0 ? ((time - 1) / period) + 1 : Unlimited;
}

/// Turns a group's path into one from the mount. Absent if the mount does not show the group.
std::optional<std::string_view> pathFrom(const Mount& mount, std::string_view group) {
  const std::string_view root = mount.root == "/" ? "" : mount.root;
  if (!group.starts_with(root)) return std::nullopt;
  group.remove_prefix(root.size());
  const bool isInside = group.empty() || (group.starts_with('/') && !group.starts_with("/.."));
  return isInside ? std::optional(group) : std::nullopt;
}

long inheritedQuotaOf(const Mount& mount, std::string_view group) {
  long quota = ownQuotaOf(mount, "");
  for (; group.size() > 1; group.remove_suffix(group.size() - group.rfind('/')))
    quota = std::min(quota, ownQuotaOf(mount, group));
  return quota;
}

long quotaOf(Version version, std::string_view group, const char* mountsPath) {
  LineReader mounts(mountsPath);
  while (char* line = mounts.next()) {
    const std::optional<Mount> mount = parseMount(line);
    if (!mount || mount->version != version) continue;
    if (const auto path = pathFrom(*mount, group)) return inheritedQuotaOf(*mount, *path);
  }
  return Unlimited;
}

} // namespace

std::optional<long> findCpuQuota(const char* groupsPath, const char* mountsPath) {
  long quota = Unlimited;
  LineReader groups(groupsPath);
  // Each line is `ID:CONTROLLERS:GROUP`, where version 2 names no controllers.
  while (char* line = groups.next()) {
    skipFields(line, ":", 1);
    char* controllers = takeField(line, ":");
    if (!line) continue;
    const Version version = *controllers == '\0' ? Version::Two : Version::One;
    if (version == Version::Two || listsCpu(controllers))
      quota = std::min(quota, quotaOf(version, line, mountsPath));
  }
  return quota == Unlimited ? std::nullopt : std::optional(quota);
}

} // namespace glen::runtime
