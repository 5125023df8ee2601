#include "regions/read_only_overrides.h"
#include "llvm/ADT/SetVector.h"

namespace glen::regions {
namespace {

/// Follows a bound through the nested functions that share it, and the calls that pass it on.
class BoundUses {
public:
  BoundUses(const ir::Program& program, ir::FunctionId start, ir::BoundId bound)
      : program_(program) {
    reached_.insert({start, bound});
  }

  bool includeCall() {
    size_t next = 0;
    while (next < reached_.size()) {
      auto [id, bound] = reached_[next++];
      const ir::Function& function = program_.functions[id];
      if (!function.body) return true;
      for (const ir::Block& block : function.body->blocks)
        for (const ir::Instruction& instruction : block.instructions)
          if (const ir::Callee* callee = instruction.detail.calleeOrNull();
              callee && follow(*callee, bound))
            return true;
    }
    return false;
  }

private:
  /// Says whether `callee` is the bound itself.
  bool follow(const ir::Callee& callee, ir::BoundId bound) {
    if (callee.bound) return callee.bound == bound;
    if (program_.functions[callee.function].isNested()) reached_.insert({callee.function, bound});
    for (auto [position, witness] : llvm::enumerate(callee.witnesses)) {
      const ir::Callee* forwarded = program_.functions[witness].forwardsTo;
      if (forwarded && forwarded->bound == bound)
        reached_.insert({callee.function, ir::BoundId(position)});
      else
        reached_.insert({witness, bound});
    }
    return false;
  }

  const ir::Program& program_;
  llvm::SmallSetVector<std::pair<ir::FunctionId, ir::BoundId>, 8> reached_;
};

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

/// The bounds of a bridge begin with those of its struct.
bool isCalledWhenReadOnly(const ir::Program& program, ir::NominalId type, ir::BoundId bound) {
  auto impls = program.impls.find(type);
  if (impls == program.impls.end()) return false;
  for (const ir::Impl& impl : impls->second) {
    for (auto [method, bridge] :
         llvm::zip(program.types.nominalOf(impl.interface)->methods, impl.overrides)) {
      if (bridge && takesObjectAsReadOnly(program.functions[method]) &&
          BoundUses(program, bridge, bound).includeCall())
        return true;
    }
  }
  return false;
}

} // namespace glen::regions
