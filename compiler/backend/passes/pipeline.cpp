// The order of LLVM's passes and ours.
//
// LLVM's own O3 simplifies a function in full, inlines it, and does the same again for the caller,
// so code at the end of a chain of calls is worked on once for each link. Glen programs are made of
// such chains. Here a function is simplified before inlining only if that may decide whether it is
// inlined, and what is left afterwards is simplified once.
#include "backend/loops/passes.h"
#include "backend/passes/passes.h"
#include "backend/passes/stack_cells.h"
#include "backend/passes/write_sets.h"
#include "backend/profile/passes.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace glen::backend {
namespace {

using llvm::FunctionPassManager;

constexpr StringRef CleanUp =
    "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

constexpr StringRef RotateLoops =
    "loop-mssa(licm<no-allowspeculation>,loop-rotate),simplifycfg,loop-simplify,lcssa";

const llvm::OptimizationLevel& level() { return llvm::OptimizationLevel::O3; }

bool hasLoop(const llvm::Function& function) {
  SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

bool givesBool(const llvm::Function& function) { return function.getReturnType()->isIntegerTy(1); }

/// Runs `passes` on the functions that `isWanted` accepts.
struct Only : llvm::PassInfoMixin<Only> {
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    return isWanted(function) ? passes.run(function, analyses) : llvm::PreservedAnalyses::all();
  }

  bool (*isWanted)(const llvm::Function&);
  FunctionPassManager passes;
};

/// Runs `after` on the functions that `Pass` has changed.
template <typename Pass>
struct IfChanged : llvm::PassInfoMixin<IfChanged<Pass>> {
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    llvm::PreservedAnalyses preserved = Pass::run(function, analyses);
    if (preserved.areAllPreserved()) return preserved;
    analyses.invalidate(function, preserved);
    after.run(function, analyses);
    return preserved;
  }

  FunctionPassManager after;
};

/// Lets go of the functions that have callers in other parts, now that nothing more is inlined.
struct Unpin : llvm::PassInfoMixin<Unpin> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*analyses*/) {
    llvm::removeFromUsedLists(module, [](llvm::Constant* /*pinned*/) { return true; });
    return llvm::PreservedAnalyses::none();
  }
};

/// LLVM inlines a function with one caller whatever it costs, and judges others by their size.
bool isInliningOpen(const llvm::Function& function) {
  constexpr size_t LargestCandidate = 400;
  bool hasOneCaller = function.hasOneUse() && function.hasLocalLinkage();
  return !function.use_empty() && !hasOneCaller &&
         !function.hasFnAttribute(llvm::Attribute::NoInline) &&
         function.getInstructionCount() <= LargestCandidate;
}

class PassManagers {
public:
  PassManagers(llvm::TargetMachine& machine, const Options& options, PartCounts& counters)
      : options_(options), counters_(counters),
        builder_(&machine, tuning(), std::nullopt, &callbacks_) {
    optNone_.registerCallbacks(callbacks_);
    registerAliasAnalyses();
    builder_.registerModuleAnalyses(modules_);
    builder_.registerCGSCCAnalyses(callGraph_);
    builder_.registerFunctionAnalyses(functions_);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions_, callGraph_, modules_);
    passes_ = allPasses();
  }

  void run(llvm::Module& module) {
    passes_.run(module, modules_);
    // What is known of the module must not outlive it.
    modules_.clear();
  }

private:
  llvm::ModulePassManager allPasses() {
    llvm::ModulePassManager passes;
    add(passes, "inferattrs,function<eager-inv>(sroa<modify-cfg>,simplifycfg)");
    if (options_.counting) passes.addPass(CountEdges{{}, &*options_.counting, &counters_});
    if (!options_.indexedProfile.empty()) {
      passes.addPass(ApplyProfile{{}, options_.indexedProfile});
      add(passes, "require<profile-summary>");
    }
    add(passes, "ipsccp,globalopt");
    FunctionPassManager comparators = parsed("early-cse,simplifycfg");
    comparators.addPass(TestEqualityFirst());
    passes.addPass(
        llvm::createModuleToFunctionPassAdaptor(Only{{}, givesBool, std::move(comparators)}));
    passes.addPass(InlineSoleCalls());
    passes.addPass(inliner());
    passes.addPass(Unpin());
    add(passes, "elim-avail-extern,globaldce");
    passes.addPass(llvm::createModuleToFunctionPassAdaptor(SplitResults()));
    passes.addPass(StackCells{{}, parsed("sroa<modify-cfg>,instsimplify,simplifycfg")});
    add(passes, "globaldce");
    passes.addPass(llvm::createModuleToFunctionPassAdaptor(DropScopesInCycles()));
    passes.addPass(OutlineLoops());
    passes.addPass(llvm::createModuleToPostOrderCGSCCPassAdaptor(simplifySurvivors()));
    add(passes, "deadargelim,globalopt");
    passes.addPass(onLoops(cloneLoops()));
    if (options_.hasAvx2Copies) passes.addPass(CopyLoopsForAvx2());
    passes.addPass(onLoops(vectorizeLoops()));
    passes.addPass(
        builder_.buildModuleOptimizationPipeline(level(), llvm::ThinOrFullLTOPhase::None));
    passes.addPass(llvm::createModuleToFunctionPassAdaptor(CountLanes()));
    passes.addPass(
        llvm::createModuleToFunctionPassAdaptor(IfChanged<WidenMasks>{{}, parsed("adce")}));
    return passes;
  }

  static llvm::PipelineTuningOptions tuning() {
    llvm::PipelineTuningOptions options;
    options.SLPVectorization = true;
    return options;
  }

  /// This must come before LLVM's own analyses, as the first to be registered counts.
  void registerAliasAnalyses() {
    functions_.registerPass([] { return WriteSetAliases(); });
    functions_.registerPass([this] {
      llvm::AAManager aliases = builder_.buildDefaultAAPipeline();
      aliases.registerFunctionAnalysis<WriteSetAliases>();
      return aliases;
    });
  }

  template <typename Manager>
  void add(Manager& passes, StringRef names) {
    llvm::cantFail(builder_.parsePassPipeline(passes, names));
  }

  FunctionPassManager parsed(StringRef names) {
    FunctionPassManager passes;
    add(passes, names);
    return passes;
  }

  llvm::ModuleInlinerWrapperPass inliner() {
    llvm::ModuleInlinerWrapperPass wrapper(llvm::getInlineParams(level().getSpeedupLevel(), 0));
    FunctionPassManager simplify;
    simplify.addPass(DropScopesInCycles());
    simplify.addPass(SplitResults());
    add(simplify, CleanUp);
    wrapper.getPM().addPass(llvm::createCGSCCToFunctionPassAdaptor(
        Only{{}, isInliningOpen, std::move(simplify)}, /*EagerlyInvalidate=*/true));
    return wrapper;
  }

  /// Callees come first, so that what is learned of their effects serves their callers.
  llvm::CGSCCPassManager simplifySurvivors() {
    // Loop passes need to see past the checks that inlining has made redundant.
    FunctionPassManager split = parsed(format("{0},jump-threading,gvn,loop-simplify", CleanUp));
    split.addPass(HoistLoads());
    add(split, format("simplifycfg,instcombine<no-verify-fixpoint>,{0}", RotateLoops));
    split.addPass(SplitIndexSets());
    FunctionPassManager each;
    each.addPass(Only{{}, hasLoop, std::move(split)});
    each.addPass(
        builder_.buildFunctionSimplificationPipeline(level(), llvm::ThinOrFullLTOPhase::None));
    llvm::CGSCCPassManager passes;
    add(passes, "function-attrs<skip-non-recursive-function-attrs>,argpromotion");
    passes.addPass(llvm::createCGSCCToFunctionPassAdaptor(ForgetReturnedArguments()));
    passes.addPass(
        llvm::createCGSCCToFunctionPassAdaptor(std::move(each), /*EagerlyInvalidate=*/true));
    add(passes, "function-attrs");
    passes.addPass(llvm::createCGSCCToFunctionPassAdaptor(ForgetReturnedArguments()));
    return passes;
  }

  static llvm::ModuleToFunctionPassAdaptor onLoops(FunctionPassManager passes) {
    return llvm::createModuleToFunctionPassAdaptor(Only{{}, hasLoop, std::move(passes)});
  }

  FunctionPassManager cloneLoops() {
    FunctionPassManager passes = parsed("loop-simplify,lcssa");
    passes.addPass(CloneLoops());
    add(passes, "loop-simplify,lcssa");
    passes.addPass(MergeCountedExits());
    add(passes, "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),loop("
                "indvars,loop-idiom)");
    return passes;
  }

  FunctionPassManager vectorizeLoops() {
    FunctionPassManager passes = parsed("loop-simplify,lcssa");
    passes.addPass(
        IfChanged<VectorizeOuter>{{}, parsed(format("{0},adce,loop-mssa(licm)", CleanUp))});
    passes.addPass(IfChanged<PeelSearches>{{}, parsed("loop-simplify,lcssa")});
    passes.addPass(VectorizeSearches());
    add(passes, "loop-simplify");
    passes.addPass(IfChanged<FlattenBranches>{
        {}, parsed("simplifycfg,instcombine<no-verify-fixpoint>,loop-simplify")});
    passes.addPass(ShortenRecurrences());
    passes.addPass(NarrowArithmetic());
    passes.addPass(KeepLoopsRolled());
    return passes;
  }

  const Options& options_;
  PartCounts& counters_;
  llvm::PassInstrumentationCallbacks callbacks_;
  llvm::OptNoneInstrumentation optNone_{/*DebugLogging=*/false};
  llvm::LoopAnalysisManager loops_;
  llvm::FunctionAnalysisManager functions_;
  llvm::CGSCCAnalysisManager callGraph_;
  llvm::ModuleAnalysisManager modules_;
  llvm::PassBuilder builder_;
  llvm::ModulePassManager passes_;
};

} // namespace

void tuneLlvm() {
  auto set = [](StringRef option, StringRef value) {
    llvm::cl::getRegisteredOptions()[option]->addOccurrence(0, "", value);
  };
  // Every check is an exit, and LLVM would unroll no loop that has one left.
  set("unroll-runtime-multi-exit", "true");
  // It would turn a select that picks the next node or index back into an unpredictable branch.
  set("x86-cmov-converter", "false");
  // Strength reduction gives each index of an unrolled body a counter, even where they then spill.
  set("lsr-drop-solution", "true");
  // A test for overlap that covers a whole nest always fails for two rows of one matrix.
  set("hoist-runtime-checks", "false");
  // A profile has edges alone, and a function that has changed since simply goes without.
  set("disable-vp", "true");
  set("no-pgo-warn-mismatch", "true");
}

Pipeline makePipeline(llvm::TargetMachine& machine, const Options& options, PartCounts& counters) {
  return [managers = std::make_unique<PassManagers>(machine, options, counters)](
             llvm::Module& module) { managers->run(module); };
}

} // namespace glen::backend
