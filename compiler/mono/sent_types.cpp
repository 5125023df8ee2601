#include "mono/module.h"

namespace glen::mono {

using ir::TypeId;

llvm::SmallSetVector<TypeId, 16> ownedTypes(const Module& module, TypeId whole) {
  ir::Types& types = module.types;
  llvm::SmallSetVector<TypeId, 16> owned;
  owned.insert(whole);
  for (size_t next = 0; next < owned.size(); ++next) {
    TypeId type = owned[next];
    if (types.isReference(type) || types.is(type, ir::TypeKind::Weak) ||
        types.is(type, ir::TypeKind::Pointer) || types.traits(type).isImmutable)
      continue;
    if (types.is(type, ir::TypeKind::Array))
      owned.insert(types[type].element());
    else if (types.is(type, ir::NominalKind::Interface))
      owned.insert_range(module.implementers.lookup(type));
    else if (!types.is(type, ir::NominalKind::Object))
      owned.insert_range(types.parts(type));
    else if (module.constructed.contains(type))
      owned.insert_range(types.fields(type));
  }
  return owned;
}

void checkSentTypes(const Module& module, Diagnostics& diagnostics) {
  auto isNoSend = [&](TypeId type) {
    const ir::Nominal* nominal = module.types.nominalOf(type);
    return nominal && nominal->isNoSend;
  };
  if (llvm::none_of(llvm::make_first_range(module.constructed), isNoSend)) return;
  for (const Instance& function : module.functions) {
    if (function.builtin != ir::Builtin::Sever) continue;
    auto sent = ownedTypes(module, function.typeArguments.front());
    // The parts of an immutable value are not owned, but copies of them are sent.
    for (size_t next = 0; next < sent.size(); ++next) {
      TypeId type = sent[next];
      if (module.types.traits(type).isImmutable) {
        sent.insert_range(module.types.parts(type));
        sent.insert_range(module.implementers.lookup(type));
      }
      if (!isNoSend(type)) continue;
      diagnostics
          .error(ErrorKind::RegionSend, function.usersCall,
                 format("this cannot be sent: it may hold a `{0}`, which is marked `#!NoSend`",
                        module.types.name(type)))
          .help("make it in the task that uses it");
      return;
    }
  }
}

} // namespace glen::mono
