// Takes the parts of a program through LLVM on all cores.
#include "codegen/part.h"
#include "codegen/warm_up.h"
#include "support/limits.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <mutex>

namespace glen::codegen {
namespace {

using Clock = std::chrono::steady_clock;

class PartCompiler {
public:
  PartCompiler(Plan& plan, WarmUp& warmUp) : plan_(plan), warmUp_(warmUp) {
    result_.objects.resize(plan.partition.partCount());
  }

  MachineCode run() {
    threadCount_ = std::min<size_t>({result_.objects.size(), limits::CompilerThreads,
                                     llvm::hardware_concurrency().compute_thread_count()});
    std::vector<llvm::thread> helpers;
    while (helpers.size() + 1 < threadCount_)
      helpers.emplace_back(std::optional(limits::HelperStackBytes), [this] { work(); });
    work();
    for (llvm::thread& helper : helpers) helper.join();
    return std::move(result_);
  }

private:
  void work() {
    std::unique_lock lock(mutex_);
    while (nextPart_ < result_.objects.size()) {
      size_t index = nextPart_++;
      Clock::time_point start = Clock::now();
      std::unique_ptr<Part> part =
          warmUp_.takePart(plan_.options.optimizes && !plan_.partition.isOversized(PartId(index)));
      part->emitIr(plan_, PartId(index));
      lock.unlock();

      Clock::time_point emitted = Clock::now();
      part->optimize();
      Clock::time_point optimized = Clock::now();
      result_.objects[index] = part->emitObject();
      // To free a module takes time, which is worth it only if another will use the memory.
      if (index + threadCount_ >= result_.objects.size()) llvm::BuryPointer(std::move(part));
      part.reset();
      Clock::time_point finished = Clock::now();

      lock.lock();
      result_.irTime += emitted - start;
      result_.passesTime += optimized - emitted;
      result_.machineCodeTime += finished - optimized;
    }
  }

  Plan& plan_;
  WarmUp& warmUp_;
  size_t threadCount_ = 1;
  /// Guards the plan, the next part and the times.
  std::mutex mutex_;
  size_t nextPart_ = 0;
  MachineCode result_;
};

} // namespace

MachineCode compile(mono::Module& module, const Sources& sources, const Options& options,
                    WarmUp& warmUp) {
  Plan plan(module, sources, options, /*mayDivide=*/true);
  return PartCompiler(plan, warmUp).run();
}

} // namespace glen::codegen
