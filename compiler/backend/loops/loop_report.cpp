#include "backend/loops/loop_report.h"

#include "backend/loops/loop_tools.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace glen::backend {
namespace {

/// Puts a remark of LLVM's loop vectorizer, by its name, into the user's terms. Empty if the loop
/// was never meant to be vectorized.
StringRef obstacleFor(StringRef remark) {
  return llvm::StringSwitch<StringRef>(remark)
      .Cases({"AllDisabled", "InterleavingNotBeneficial", "InterleavingNotBeneficialAndDisabled",
              "InterleavingAvoided", "InterleavingBeneficialButDisabled"},
             "")
      .Cases({"CantVectorizeLibcall", "CantVectorizeCall", "CantVectorizeIntrinsic",
              "CantVectorizeInstruction"},
             "it makes a call")
      .Cases({"NonReductionValueUsedOutsideLoop", "UnidentifiedPHI", "NoInductionVariable"},
             "each iteration needs a value from the one before")
      .Cases({"CantReorderFPOps", "CantReorderFP"}, "floats must be added in their order")
      .Cases({"UnsafeDep", "UnsafeMemDep", "CantIdentifyArrayBounds", "CantCheckMemDepsAtRunTime",
              "CantReorderMemOps", "CantVectorizeStoreToLoopInvariantAddress"},
             "one iteration may write what another uses")
      .Cases({"VectorizationNotBeneficial", "InvalidCost"}, "vectors would be no faster")
      .Cases({"CantComputeNumberOfIterations", "UnsupportedUncountableLoop",
              "TooManyUncountableEarlyExits", "EarlyExitNotLatchPredecessor",
              "WritesInEarlyExitLoop", "PotentiallyFaultingLoadsNotSupported",
              "PotentiallyFaultingEarlyExitLoop", "RecurrencesInEarlyExitLoop",
              "UnknownLatchExitCountEarlyExitLoop"},
             "it can leave early, or a check is left in it")
      .Case("CantVersionLoopWithOptForSize", "it is too short")
      .Default("its branches or its operations have no vector form");
}

} // namespace

class LoopReport::Listener : public llvm::DiagnosticHandler {
public:
  explicit Listener(LoopReport& report) : report_(report) {}

  bool isAnalysisRemarkEnabled(StringRef pass) const override { return pass == Vectorizer; }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return isPassedOptRemarkEnabled(pass);
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return pass == Vectorizer || pass == OurPasses;
  }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    const auto* remark = llvm::dyn_cast<llvm::DiagnosticInfoIROptimization>(&info);
    if (!remark) return false;
    StringRef name = remark->getRemarkName();
    if (remark->getPassName() == OurPasses) {
      record(*remark, remark->getMsg(), /*isVectorized=*/name == Vectorizes);
    } else if (remark->getPassName() != Vectorizer) {
      return true;
    } else if (name == "Vectorized") {
      record(*remark, "is vectorized", /*isVectorized=*/true);
    } else if (name == "MissedDetails" || name == "VectorizationNotBeneficial") {
      // The reasons come first, and each is at the instruction that it is about.
      record(*remark, (firstObstacle_ ? *firstObstacle_ : obstacleFor(name)).str(), false);
    } else if (!remark->isPassed() && !remark->isMissed() && !firstObstacle_ &&
               !obstacleFor(name).empty()) {
      firstObstacle_ = obstacleFor(name);
    }
    return true;
  }

private:
  static constexpr StringRef Vectorizer = "loop-vectorize";

  void record(const llvm::DiagnosticInfoIROptimization& remark, const std::string& text,
              bool isVectorized) {
    firstObstacle_.reset();
    std::optional<Place> place = placeOf(remark);
    if (!place || text.empty()) return;
    std::scoped_lock lock(report_.mutex_);
    Entry& entry = report_.entries_[*place];
    (remark.isPassed() ? entry.changes : entry.obstacles).insert(text);
    entry.isVectorized |= isVectorized;
  }

  /// That of the test which closes the loop.
  std::optional<Place> placeOf(const llvm::DiagnosticInfoIROptimization& remark) const {
    const llvm::BasicBlock* block = remark.getCodeRegion();
    auto& function = const_cast<llvm::Function&>(*block->getParent());
    llvm::LoopInfo loops((llvm::DominatorTree(function)));
    const llvm::Loop* loop = loops.getLoopFor(block);
    if (!loop || !loop->getLoopLatch()) return std::nullopt;
    return placeOf(*loop->getLoopLatch()->getTerminator());
  }

  /// In the user's own code.
  std::optional<Place> placeOf(const llvm::Instruction& instruction) const {
    const llvm::DILocation* location = instruction.getDebugLoc().get();
    while (location && !report_.userFiles_.contains(location->getFilename()))
      location = location->getInlinedAt();
    if (!location || location->getLine() == 0) return std::nullopt;
    return Place(location->getFilename(), location->getLine(), location->getColumn());
  }

  LoopReport& report_;
  std::optional<StringRef> firstObstacle_;
};

LoopReport::LoopReport(const mono::Module& module, const Sources& sources) {
  for (const mono::Instance& function : module.functions)
    if (function.location && !module.program.isLibrary(function))
      userFiles_.insert(sources[sources.fileOf(function.location)].path);
}

void LoopReport::listenTo(llvm::LLVMContext& context) {
  context.setDiagnosticHandler(std::make_unique<Listener>(*this));
}

void LoopReport::print(llvm::raw_ostream& out) const {
  for (const auto& [place, entry] : entries_) {
    auto [file, line, column] = place;
    SmallVector<std::string> phrases(entry.changes.begin(), entry.changes.end());
    if (!entry.isVectorized && !entry.obstacles.empty())
      phrases.push_back("is not vectorized: " + llvm::join(entry.obstacles, "; "));
    for (const std::string& phrase : phrases)
      out << format("{0}:{1}:{2}: the loop {3}\n", file, line, column, phrase);
  }
}

} // namespace glen::backend
