// Takes the parts of a program through LLVM on all cores.
#include "backend/passes/checks.h"
#include "backend/units/part.h"
#include "support/limits.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <atomic>
#include <mutex>

namespace glen::backend {
namespace {

using Clock = std::chrono::steady_clock;

class PartCompiler {
public:
  PartCompiler(const Plan& plan, const Request& request)
      : plan_(plan), request_(request), partCount_(plan.partition.partCount()),
        threadCount_(std::min<size_t>({partCount_, limits::CompilerThreads,
                                       llvm::hardware_concurrency().compute_thread_count()})) {
    result_.parts.resize(partCount_);
    result_.counters.resize(partCount_);
  }

  Result run() {
    auto work = [this] {
      for (size_t index = nextPart_++; index < partCount_; index = nextPart_++)
        compile(PartId(index));
    };
    std::vector<llvm::thread> helpers;
    while (helpers.size() + 1 < threadCount_)
      helpers.emplace_back(std::optional(limits::HelperStackBytes), work);
    work();
    for (llvm::thread& helper : helpers) helper.join();
    return std::move(result_);
  }

private:
  void compile(PartId id) {
    Clock::time_point start = Clock::now();
    auto part = std::make_unique<Part>(plan_.options,
                                       plan_.options.optimizes && !plan_.partition.isOversized(id));
    if (request_.loops) request_.loops->listenTo(part->context);
    part->translate(plan_, id);
    Clock::time_point translated = Clock::now();
    if (request_.output != Output::Ir) part->optimize();
    std::vector<SurvivingCheck> checks;
    if (request_.checks) checks = findSurvivingChecks(part->module);
    Clock::time_point optimized = Clock::now();
    result_.parts[id.index] = part->write(request_);
    result_.counters[id.index] = std::move(part->counters);
    // To free a module takes time, which is worth it only if another will use the memory.
    if (id.index + threadCount_ >= partCount_) llvm::BuryPointer(std::move(part));
    part.reset();
    Clock::time_point finished = Clock::now();

    std::scoped_lock lock(mutex_);
    for (SurvivingCheck check : checks)
      request_.checks->addSurvivor(plan_.program.sites[check.site], check.kind, check.fate);
    result_.irTime += translated - start;
    result_.passesTime += optimized - translated;
    result_.machineCodeTime += finished - optimized;
  }

  const Plan& plan_;
  const Request& request_;
  size_t partCount_;
  size_t threadCount_;
  std::atomic<size_t> nextPart_ = 0;
  /// Guards the report of checks and the times.
  std::mutex mutex_;
  Result result_;
};

} // namespace

Result compile(const lower::Module& program, const Sources& sources, const Options& options,
               const Request& request) {
  Plan plan{program, sources, options, Partition(program, options.optimizes)};
  return PartCompiler(plan, request).run();
}

} // namespace glen::backend
