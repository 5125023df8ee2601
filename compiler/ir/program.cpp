#include "ir/program.h"

namespace glen::ir {

SmallVector<Program::ImplMatch, 1> Program::implsOf(TypeId type, TypeId wanted) {
  SmallVector<ImplMatch, 1> matches;
  auto found = impls.find(types[type].nominal());
  if (found == impls.end()) return matches;
  for (const Impl& impl : found->second) {
    ArrayRef<TypeId> parameters = impl.generics->parameters;
    SmallVector<TypeId, 2> arguments(parameters.size());
    types.deduce(impl.type, type, parameters, arguments);
    if (wanted) types.deduce(impl.interface, wanted, parameters, arguments);
    Substitution substitution{parameters, arguments};
    if (types.substitute(impl.type, substitution) != type) continue;
    matches.push_back({&impl, arguments, types.substitute(impl.interface, substitution)});
  }
  return matches;
}

std::optional<Program::ImplMatch> Program::findImpl(TypeId type, TypeId interface) {
  for (ImplMatch& match : implsOf(type, interface))
    if (match.interface == interface) return std::move(match);
  return std::nullopt;
}

TypeId Program::instanceFor(const Impl& impl, TypeId interface) {
  ArrayRef<TypeId> parameters = impl.generics->parameters;
  SmallVector<TypeId> arguments(parameters.size());
  types.deduce(impl.interface, interface, parameters, arguments);
  bool isDecided = !llvm::is_contained(arguments, TypeId()) &&
                   types.substitute(impl.interface, {parameters, arguments}) == interface;
  return isDecided ? types.substitute(impl.type, {parameters, arguments}) : TypeId();
}

} // namespace glen::ir
