#include "lower/entries.h"

#include "llvm/ADT/SetVector.h"

namespace glen::lower {
namespace {

bool usesComputedConstant(const Context& context, const Function& function) {
  return llvm::any_of(function.body.instructions, [&](const Instruction& instruction) {
    const auto* address = std::get_if<DataAddress>(&instruction.operation);
    return address && address->data != context.noElements &&
           context.module.data[address->data].kind == Data::Kind::Variable;
  });
}

bool usesRuntimeState(const Function& function) {
  // The standard library declares its part of the runtime as `extern`. A trap needs no state.
  if (!function.hasBody()) return function.symbol.starts_with("glen_") && !function.neverReturns;
  return llvm::any_of(function.body.instructions, [](const Instruction& instruction) {
    const auto* intrinsic = std::get_if<Intrinsic>(&instruction.operation);
    return intrinsic && intrinsic->kind == IntrinsicKind::ThreadState;
  });
}

} // namespace

DenseSet<FunctionId> findFunctionsNeedingEntry(const Context& context) {
  const Module& module = context.module;
  const Options& options = context.options;
  llvm::SetVector<FunctionId> found;
  for (FunctionId id : module.functions.ids()) {
    const Function& function = module.functions[id];
    // The backend counts checks in the thread's state.
    if (usesComputedConstant(context, function) ||
        (options.isLibrary && (options.countsChecks || usesRuntimeState(function))))
      found.insert(id);
  }
  for (size_t next = 0; next < found.size(); ++next)
    found.insert_range(module.calls.predecessorsOf(found[next]));
  return {found.begin(), found.end()};
}

} // namespace glen::lower
