// Profiles and the cache know a function by its symbol, so a symbol is made of names, and says only
// as much as it takes to be unique. A count is the last resort, since it changes when another
// instance is added.
#include "mono/module.h"

#include "llvm/ADT/StringMap.h"

namespace glen::mono {
namespace {

/// Such as `shapes.area<f64>`.
std::string shortSymbolOf(const Module& module, const Instance& instance,
                          ir::Qualifier qualifier = nullptr) {
  std::string symbol = format("{0}.{1}{2}", module.program.packages[instance.package].name,
                              instance.name, roleOf(instance.kind));
  // LLVM takes every such name for one of its intrinsics.
  if (symbol.starts_with("llvm.")) symbol.insert(0, "#");
  if (instance.typeArguments.empty()) return symbol;
  auto nameOf = [&](ir::TypeId type) {
    return module.types.name(type, ir::Spelling::Sized, qualifier);
  };
  return format("{0}<{1}>", symbol, commaList(instance.typeArguments, nameOf));
}

/// Such as `shapes.area<f64>(&plans.Room)`. Types of the function's own package, and of the
/// library, go by their plain names.
std::string fullSymbolOf(const Module& module, const Instance& instance) {
  auto qualify = [&](const ir::Nominal& type) {
    bool isPlain = type.package == instance.package || module.program.isLibrary(type);
    return isPlain ? "" : format("{0}.", module.program.packages[type.package].name);
  };
  auto typeOf = [&](const ir::Parameter& parameter) {
    return module.types.name(parameter.type.id, ir::Spelling::Sized, qualify);
  };
  return format("{0}({1})", shortSymbolOf(module, instance, qualify),
                commaList(instance.signature.parameters, typeOf));
}

bool isEmitted(const Instance& instance) {
  return instance.body || instance.kind == ir::FunctionKind::Virtual;
}

} // namespace

void nameInstances(Module& module) {
  llvm::StringMap<unsigned> shortCounts;
  for (Instance& instance : module.functions) {
    instance.symbol = shortSymbolOf(module, instance);
    if (isEmitted(instance)) ++shortCounts[instance.symbol];
  }
  llvm::StringMap<unsigned> fullCounts;
  for (Instance& instance : module.functions) {
    if (!isEmitted(instance) || shortCounts[instance.symbol] == 1) continue;
    instance.symbol = fullSymbolOf(module, instance);
    if (unsigned count = ++fullCounts[instance.symbol]; count > 1)
      instance.symbol += format("#{0}", count);
  }
}

} // namespace glen::mono
