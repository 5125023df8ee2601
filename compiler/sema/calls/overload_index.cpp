#include "sema/calls/overload_index.h"

namespace glen::sema {

using ir::TypeId;
using ir::TypeKind;

/// The type without the ways of holding it, between which arguments convert.
TypeId OverloadIndex::coreOf(TypeId type) const {
  const ir::Type& outer = program_.types[type];
  bool isHeld =
      outer.isRef() ||
      llvm::is_contained({TypeKind::Borrow, TypeKind::Weak, TypeKind::Isolate}, outer.kind);
  return isHeld ? coreOf(outer.element()) : type;
}

/// The core that an argument must have, or the generic type that its core must be an instance of.
TypeId OverloadIndex::keyOf(TypeId parameter) const {
  TypeId core = coreOf(parameter);
  const ir::Type& type = program_.types[core];
  const ir::Nominal* nominal = program_.types.nominalOf(core);
  if (type.hasError || type.isSpan() || (nominal && nominal->isInterface())) return {};
  if (!type.hasParameter) return core;
  return nominal ? nominal->self : TypeId();
}

const OverloadIndex::Buckets& OverloadIndex::bucketsOf(Symbol name, size_t position) {
  auto [found, isNew] = buckets_.try_emplace({name, position});
  if (!isNew) return found->second;
  for (const Names::Entry& entry : names_.all(Namespace::Function, name)) {
    const ir::Function& function = program_.functions[ir::FunctionId(entry.index)];
    ArrayRef<ir::Parameter> parameters = function.signature.parameters;
    if (function.kind == ir::FunctionKind::Constructor)
      found->second[{}].push_back(entry);
    else if (position < parameters.size())
      found->second[keyOf(parameters[position].type.id)].push_back(entry);
  }
  return found->second;
}

ArrayRef<Names::Entry> OverloadIndex::narrow(Symbol name, ArrayRef<TypeId> arguments,
                                             SmallVector<Names::Entry>& storage) {
  constexpr size_t FewOverloads = 4;
  SmallVector<ArrayRef<Names::Entry>, 3> best{names_.all(Namespace::Function, name)};
  size_t bestCount = best.front().size();
  for (auto [position, argument] : llvm::enumerate(arguments)) {
    if (bestCount <= FewOverloads) break;
    if (!argument || argument == ir::NeverType || program_.types[argument].hasError) continue;
    SmallVector<TypeId, 3> keys{TypeId(), coreOf(argument)};
    const ir::Nominal* nominal = program_.types.nominalOf(keys.back());
    if (nominal && nominal->self != keys.back()) keys.push_back(nominal->self);
    const Buckets& buckets = bucketsOf(name, position);
    SmallVector<ArrayRef<Names::Entry>, 3> fitting;
    size_t count = 0;
    for (TypeId key : keys)
      if (auto bucket = buckets.find(key); bucket != buckets.end())
        count += fitting.emplace_back(bucket->second).size();
    if (count < bestCount) std::tie(best, bestCount) = std::pair(fitting, count);
  }
  if (best.size() == 1) return best.front();
  for (ArrayRef<Names::Entry> bucket : best) llvm::append_range(storage, bucket);
  return storage;
}

ArrayRef<Names::Entry> OverloadIndex::constructorsNamed(Symbol name) {
  auto [found, isNew] = constructors_.try_emplace(name);
  auto isConstructor = [&](const Names::Entry& entry) {
    return program_.functions[ir::FunctionId(entry.index)].kind == ir::FunctionKind::Constructor;
  };
  if (isNew)
    llvm::copy_if(names_.all(Namespace::Function, name), std::back_inserter(found->second),
                  isConstructor);
  return found->second;
}

} // namespace glen::sema
