#include "pipeline.h"

#include "ownership/ownership.h"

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

void Pipeline::checkTypes(StringRef source) {
  paths_.unsaved[paths_.path] = source;
  program_ = sema::check(loader_.load(), diagnostics_, &index_);
}

void Pipeline::checkOwnership(StringRef source) {
  checkTypes(source);
  ownership::check(*program_, diagnostics_);
}

void Pipeline::checkRegions(StringRef source) {
  checkOwnership(source);
  regions_ = regions::check(*program_, diagnostics_, /*spellsOut=*/true);
}

void Pipeline::instantiate(StringRef source) {
  checkRegions(source);
  if (!diagnostics_.empty()) throw std::runtime_error(llvm::join(errors(), ", "));
  regions::erase(*program_, regions_);
  module_ = mono::instantiate(*program_, diagnostics_);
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
