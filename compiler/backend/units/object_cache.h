// The object files of parts that have been compiled before, in a folder that builds share.
#pragma once

#include "support/common.h"

#include "llvm/ADT/SmallString.h"

#include <atomic>

namespace glen::backend {

/// Nothing that goes wrong with the folder or an entry is an error: the object is then made again.
/// Threads and processes may use one folder at once.
class ObjectCache {
public:
  using Object = llvm::SmallString<0>;

  /// The folder that `GLEN_CACHE` names, or else the user's own. Absent if the cache is off.
  static std::optional<std::string> findFolder();
  /// Removes the entries, and nothing else that is in the folder. Throws a `Refusal` if it cannot.
  static void empty(const std::string& folder);

  explicit ObjectCache(std::string folder);

  /// Gives what `make` gave this very compiler for the same `inputs`, or else calls it.
  Object findOrMake(StringRef inputs, llvm::function_ref<Object()> make);
  /// If something was added, removes what has been unused for longest until the rest is in bounds.
  void prune() const;

  size_t foundCount() const { return foundCount_; }

private:
  std::string folder_;
  /// The build ID of the compiler.
  std::string compiler_;
  std::atomic<size_t> foundCount_ = 0;
  std::atomic<bool> hasGrown_ = false;
};

} // namespace glen::backend
