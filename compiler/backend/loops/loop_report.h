// What `--explain-loops` prints: what the optimizer did to each loop, by source position.
#pragma once

#include "mono/module.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <mutex>
#include <set>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace glen::backend {

class LoopReport {
public:
  /// A loop of the library's is put down to the user's call, if it is inlined there.
  LoopReport(const mono::Module& module, const Sources& sources);

  /// Takes the optimization remarks of a context, on any thread.
  void listenTo(llvm::LLVMContext& context);
  void print(llvm::raw_ostream& out) const;

private:
  class Listener;

  /// A file, a line and a column.
  using Place = std::tuple<std::string, unsigned, unsigned>;

  /// About all the copies of a loop.
  struct Entry {
    std::set<std::string> changes;
    std::set<std::string> obstacles;
    bool isVectorized = false;
  };

  llvm::StringSet<> userFiles_;
  std::mutex mutex_;
  std::map<Place, Entry> entries_;
};

} // namespace glen::backend
