// The whole program as one part, for dumps and reports.
#include "codegen/part.h"
#include "codegen/passes/checks.h"

namespace glen::codegen {

Backend::Backend(mono::Module& module, const Sources& sources, Options options)
    : plan_(std::make_unique<Plan>(module, sources, std::move(options), /*mayDivide=*/false)),
      part_(std::make_unique<Part>(plan_->options, plan_->options.optimizes)) {}

Backend::~Backend() = default;

void Backend::emitIr() { part_->emitIr(*plan_, PartId(0)); }

void Backend::optimize() { part_->optimize(); }

void Backend::printIr(llvm::function_ref<bool(StringRef)> isWanted, llvm::raw_ostream& out) {
  if (!isWanted) return part_->module.print(out, nullptr);
  for (const llvm::Function& function : part_->module)
    if (!function.isDeclaration() && isWanted(function.getName())) function.print(out);
}

void Backend::addSurvivingChecks(CheckReport& report) {
  for (SurvivingCheck check : findSurvivingChecks(part_->module))
    report.addSurvivor(plan_->sites.begin()[check.site].first, check.kind, check.fate);
}

std::string Backend::emitAssembly(llvm::function_ref<bool(StringRef)> isWanted) {
  for (llvm::Function& function : part_->module)
    if (isWanted && !function.isDeclaration() && !isWanted(function.getName()))
      function.deleteBody();
  return part_->emitAssembly();
}

ObjectFile Backend::emitObject() { return part_->emitObject(); }

} // namespace glen::codegen
