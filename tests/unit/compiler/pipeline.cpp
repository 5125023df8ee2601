#include "pipeline.h"

namespace glen {

Strings listErrors(const Diagnostics& diagnostics, const Sources& sources) {
  Strings errors;
  for (const Diagnostic* error : diagnostics.sorted())
    errors.push_back(
        format("{0}: {1}", sources.positionOf(error->location).line, errorName(error->kind)));
  return errors;
}

size_t countOps(const ir::Function& function, ir::Op op) {
  size_t count = 0;
  for (const ir::Block& block : function.body.value().blocks)
    count += std::ranges::count(block.instructions, op, &ir::Instruction::op);
  return count;
}

Pipeline::Pipeline()
    : paths_{.path = "unit.glen", .libraryFolder = GLEN_LIBRARY_DIR},
      loader_(paths_, sources_, diagnostics_) {}

Pipeline::~Pipeline() = default;

void Pipeline::run(StringRef source, tools::Stage last, const lower::Options& options) {
  paths_.setUnsaved(paths_.path, source);
  stages_.emplace(
      loader_.load(), sources_, diagnostics_,
      tools::Pipeline::Options{.index = &index_, .spellsOutRegions = true, .code = options});
  stages_->runThrough(last);
  program_ = stages_->program.get();
  module_ = stages_->instances.get();
  lowered_ = stages_->lowered.get();
  if (last >= tools::Stage::Instantiate && !module_)
    throw std::runtime_error(llvm::join(errors(), ", "));
}

void Pipeline::checkTypes(StringRef source) { run(source, tools::Stage::Types); }

void Pipeline::checkOwnership(StringRef source) { run(source, tools::Stage::Ownership); }

void Pipeline::checkRegions(StringRef source) { run(source, tools::Stage::Regions); }

void Pipeline::instantiate(StringRef source) { run(source, tools::Stage::Instantiate); }

void Pipeline::lowerAll(StringRef source, const lower::Options& options) {
  run(source, tools::Stage::Lower, options);
}

ir::Function& Pipeline::function(StringRef name) {
  for (ir::Function& candidate : program_->functions)
    if (spelling(candidate.name) == name && !program_->isLibrary(candidate)) return candidate;
  throw std::runtime_error(format("there is no function `{0}`", name));
}

ir::Local& Pipeline::local(StringRef functionName, StringRef name) {
  for (ir::Local& candidate : function(functionName).body.value().locals)
    if (spelling(candidate.name) == name) return candidate;
  throw std::runtime_error(format("there is no local `{0}`", name));
}

mono::Instance& Pipeline::instance(StringRef symbol) {
  for (mono::Instance& candidate : module_->functions)
    if (candidate.symbol == symbol) return candidate;
  throw std::runtime_error(format("there is no instance `{0}`", symbol));
}

} // namespace glen
