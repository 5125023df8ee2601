// From instances to x86-64 machine code. No header that others include shows LLVM's IR.
#pragma once

#include "codegen/check_report.h"

#include "llvm/ADT/SmallString.h"

#include <chrono>

namespace glen::codegen {

struct Options {
  bool optimizes = true;
  /// `native`, or an LLVM name.
  std::string cpu;
  /// A library has no `main`, and its code is position-independent.
  bool isLibrary = false;
  bool hasDebugInfo = false;
  bool countsChecks = false;
  bool checksLeaks = false;
  bool poisons = false;
  bool verifies = false;
  /// Values keep their names, for a reader of the IR.
  bool keepsNames = false;
};

bool isKnownCpu(StringRef name);

using ObjectFile = llvm::SmallString<0>;

struct MachineCode {
  std::vector<ObjectFile> objects;
  // Each of these is a sum over all threads.
  std::chrono::nanoseconds irTime{};
  std::chrono::nanoseconds passesTime{};
  std::chrono::nanoseconds machineCodeTime{};
};

struct Plan;
struct Part;
class WarmUp;

/// Takes the whole program through LLVM, a large one in parts and on all cores.
MachineCode compile(mono::Module& module, const Sources& sources, const Options& options,
                    WarmUp& warmUp);

/// The whole program as one LLVM module, to be looked at on its way. The steps are called in order,
/// and each may be the last.
class Backend {
public:
  Backend(mono::Module& module, const Sources& sources, Options options);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend();

  void emitIr();
  void optimize();
  /// Prints the functions whose names `isWanted` accepts, or the whole module if it is null.
  void printIr(llvm::function_ref<bool(StringRef)> isWanted, llvm::raw_ostream& out);
  void addSurvivingChecks(CheckReport& report);
  std::string emitAssembly(llvm::function_ref<bool(StringRef)> isWanted);
  ObjectFile emitObject();

private:
  std::unique_ptr<Plan> plan_;
  std::unique_ptr<Part> part_;
};

/// A C header for the module's exported functions.
std::string writeHeader(mono::Module& module);

} // namespace glen::codegen
