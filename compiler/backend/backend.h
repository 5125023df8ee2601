// From the lowered IR to x86-64 machine code. No header that other stages include shows LLVM's IR.
#pragma once

#include "backend/check_report.h"
#include "backend/loops/loop_report.h"
#include "backend/profile/profile.h"
#include "lower/lower.h"

#include "llvm/ADT/SmallString.h"

#include <chrono>

namespace glen::backend {

/// How a program counts the branches that it takes, for a profile.
struct Counting {
  /// An empty file, in which it leaves its counters.
  std::string file;
  /// It may run on several threads.
  bool isAtomic = false;
};

struct Options : lower::Options {
  /// `native`, or an LLVM name.
  std::string cpu;
  /// Loops that gain from AVX2 get a copy for it, if `cpu` lacks that.
  bool hasAvx2Copies = false;
  bool verifies = false;
  /// Values keep their names, for a reader of the IR.
  bool keepsNames = false;
  std::optional<Counting> counting;
  /// Guides the optimizer, unless it is empty. See `Profile::indexed`.
  StringRef indexedProfile;
};

bool isKnownCpu(StringRef name);

/// How far each part of the program is taken, and so what is made of it.
enum class Output : uint8_t { Ir, OptimizedIr, ChecksOnly, Assembly, Object };

struct Request {
  Output output = Output::Object;
  /// Chooses, by their symbols, the functions that a text shows. Null is for all, with their data.
  llvm::function_ref<bool(StringRef)> isShown;
  /// If it is set, it is told of each check that optimization leaves.
  CheckReport* checks = nullptr;
  /// The same for what is done to loops. It needs `Options::hasPositions`.
  LoopReport* loops = nullptr;
};

struct Result {
  /// An object file, or a text, for each part.
  std::vector<llvm::SmallString<0>> parts;
  /// With `Options::counting`, the counters of each part.
  std::vector<PartCounts> counters;
  // Each of these is a sum over all threads.
  std::chrono::nanoseconds irTime{};
  std::chrono::nanoseconds passesTime{};
  std::chrono::nanoseconds machineCodeTime{};
};

/// Takes the program through LLVM, a large one in parts and on all cores. This is the only way in,
/// so a dump or a report always shows the code that a build makes.
Result compile(const lower::Module& program, const Sources& sources, const Options& options,
               const Request& request);

} // namespace glen::backend
