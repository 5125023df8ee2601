#include "regions/read_only_overrides.h"
#include "llvm/ADT/SetVector.h"

namespace glen::regions {
namespace {

/// Whether `start`, or a function that is nested in it, calls an impure bound or passes one on.
bool mayCallImpureBound(const ir::Program& program, ir::FunctionId start) {
  llvm::SmallSetVector<ir::FunctionId, 8> reached;
  reached.insert(start);
  for (size_t next = 0; next < reached.size(); ++next) {
    const ir::Function& function = program.functions[reached[next]];
    if (!function.body) continue;
    for (const ir::Block& block : function.body->blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        const ir::Callee* callee = instruction.detail.calleeOrNull();
        if (!callee) continue;
        if (callee->bound && !program.signatureOf(*callee, function).isPure) return true;
        if (callee->function && program.functions[callee->function].isNested())
          reached.insert(callee->function);
        reached.insert_range(callee->witnesses);
      }
    }
  }
  return false;
}

bool takesObjectAsReadOnly(const ir::Function& method) {
  const ir::RegionAnnotation& self =
      method.signature.parameters[method.virtualParameter].type.regions;
  Symbol name = self.region ? self.region : self.argument(0).region;
  auto isWritableSelf = [&](const ir::RegionParameter& region) {
    return region.name == name && region.permission == ir::Permission::Writable;
  };
  return name && llvm::none_of(method.generics->regions, isWritableSelf);
}

} // namespace

bool callsBoundWhenReadOnly(const ir::Program& program, ir::NominalId type) {
  auto impls = program.impls.find(type);
  if (impls == program.impls.end()) return false;
  for (const ir::Impl& impl : impls->second) {
    for (auto [method, bridge] :
         llvm::zip(program.types.nominalOf(impl.interface)->methods, impl.overrides)) {
      const ir::Callee* override = bridge ? program.functions[bridge].forwardsTo : nullptr;
      if (override && override->function && takesObjectAsReadOnly(program.functions[method]) &&
          mayCallImpureBound(program, override->function))
        return true;
    }
  }
  return false;
}

} // namespace glen::regions
