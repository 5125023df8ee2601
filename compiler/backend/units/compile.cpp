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

/// Only an object file is kept, so nothing else may be wanted of a part.
ObjectCache* usableCache(const Options& options, const Request& request) {
  bool isAllKept =
      request.output == Output::Object && !request.checks && !request.loops && !options.counting;
  return isAllKept ? request.cache : nullptr;
}

class PartCompiler {
public:
  PartCompiler(const Plan& plan, const Request& request)
      : plan_(plan), request_(request), cache_(usableCache(plan.options, request)),
        order_(plan.partition.largestFirst()),
        threadCount_(std::min<size_t>({order_.size(), limits::CompilerThreads,
                                       llvm::hardware_concurrency().compute_thread_count()})) {
    result_.parts.resize(order_.size());
    result_.counters.resize(order_.size());
  }

  Result run() {
    auto work = [this] {
      std::unique_ptr<Part> part;
      for (size_t index = next_++; index < order_.size(); index = next_++) {
        part.reset();
        part = compile(order_[index]);
      }
      // To free a module takes time, which is worth it only if another will use the memory.
      llvm::BuryPointer(std::move(part));
    };
    std::vector<llvm::thread> helpers;
    while (helpers.size() + 1 < threadCount_)
      helpers.emplace_back(std::optional(limits::HelperStackBytes), work);
    work();
    for (llvm::thread& helper : helpers) helper.join();
    if (cache_) cache_->prune();
    return std::move(result_);
  }

private:
  /// Runs `step`, and adds the time that it takes to `total`.
  void timed(std::chrono::nanoseconds& total, llvm::function_ref<void()> step) {
    Clock::time_point start = Clock::now();
    step();
    std::scoped_lock lock(mutex_);
    total += Clock::now() - start;
  }

  std::unique_ptr<Part> compile(PartId id) {
    std::unique_ptr<Part> part;
    timed(result_.irTime, [&] {
      part = std::make_unique<Part>(plan_.options, plan_.partition.isOptimized(id));
      if (request_.loops) request_.loops->listenTo(part->context);
      part->translate(plan_, id);
    });
    auto make = [&] { return finish(*part); };
    result_.parts[id.index] = cache_ ? cache_->findOrMake(part->describeInputs(), make) : make();
    result_.counters[id.index] = std::move(part->counters);
    return part;
  }

  llvm::SmallString<0> finish(Part& part) {
    if (request_.output != Output::Ir) timed(result_.passesTime, [&] { part.optimize(); });
    if (request_.checks) reportChecks(findSurvivingChecks(part.module));
    llvm::SmallString<0> output;
    timed(result_.machineCodeTime, [&] { output = part.write(request_); });
    return output;
  }

  void reportChecks(ArrayRef<SurvivingCheck> checks) {
    std::scoped_lock lock(mutex_);
    for (SurvivingCheck check : checks)
      request_.checks->addSurvivor(plan_.program.sites.lookup(check.site), check.kind, check.fate);
  }

  const Plan& plan_;
  const Request& request_;
  ObjectCache* cache_;
  std::vector<PartId> order_;
  size_t threadCount_;
  /// The first position in `order_` that no thread has taken.
  std::atomic<size_t> next_ = 0;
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
