// The processor time that control groups allow a process, as a container's limit does.
#pragma once

#include <optional>

namespace glen::runtime {

/// The tightest quota of the process's cgroups and their ancestors, in cores and rounded up.
/// Absent if none has one. The arguments are the paths of the process's `cgroup` and `mountinfo`
/// files, which proc(5) describes.
std::optional<long> findCpuQuota(const char* groupsPath, const char* mountsPath);

} // namespace glen::runtime
