#include "regions/reach.h"

#include "llvm/ADT/SetVector.h"

namespace glen::regions {

using ir::TypeId;

namespace {

bool hasField(const ir::Nominal& nominal, llvm::function_ref<bool(const ir::Field&)> isWanted) {
  return llvm::any_of(nominal.variants, [&](const ir::Variant& variant) {
    return llvm::any_of(variant.fields, isWanted);
  });
}

} // namespace

bool namesAny(const ir::RegionAnnotation& regions) {
  return regions.region == word::Any || llvm::is_contained(regions.regionArguments, word::Any) ||
         llvm::any_of(regions.arguments, namesAny);
}

bool hasImpureBound(const ir::Generics& generics) {
  return llvm::any_of(generics.bounds,
                      [](const ir::Bound& bound) { return !bound.signature.isPure; });
}

bool holdsInTheOpen(const ir::Types& types, TypeId type, TypeId parameter,
                    ArrayRef<ir::TypeKind> screens) {
  auto holdsIt = [&](TypeId part) { return holdsInTheOpen(types, part, parameter, screens); };
  return type == parameter || (!llvm::is_contained(screens, types[type].kind) &&
                               llvm::any_of(types[type].arguments, holdsIt));
}

bool Reach::hasFieldInAny(TypeId type) {
  auto isInAny = [](const ir::Field& field) { return namesAny(field.type.regions); };
  if (!withFieldInAny_)
    withFieldInAny_ =
        findReaching([&](const ir::Nominal& nominal) { return hasField(nominal, isInAny); });
  return mentionsOneOf(type, *withFieldInAny_);
}

bool Reach::mentionsAny(const ir::AnnotatedType& type) {
  return namesAny(type.regions) || hasFieldInAny(type.id);
}

bool Reach::mentionsAny(const ir::Signature& signature) {
  return llvm::any_of(signature.parameters,
                      [&](const ir::Parameter& parameter) { return mentionsAny(parameter.type); });
}

bool Reach::hasPointerField(TypeId type) {
  auto isPointer = [&](TypeId inner) {
    return llvm::is_contained(
        {ir::TypeKind::Borrow, ir::TypeKind::Weak, ir::TypeKind::Ref, ir::TypeKind::Span},
        types_[inner].kind);
  };
  auto points = [&](const ir::Field& field) { return types_.mentions(field.type.id, isPointer); };
  if (!withPointerField_) {
    // The field of a generic struct may be a reference, which an interface then hides.
    DenseSet<const ir::Nominal*> hiding;
    for (const auto& [id, impls] : program_.impls)
      for (const ir::Impl& impl : impls)
        if (!types_[impl.type].arguments.empty()) hiding.insert(types_.nominalOf(impl.interface));
    withPointerField_ = findReaching([&](const ir::Nominal& nominal) {
      return hiding.contains(&nominal) || hasField(nominal, points);
    });
  }
  return mentionsOneOf(type, *withPointerField_);
}

bool Reach::hasInterface(TypeId type) {
  if (!withInterface_) withInterface_ = findReaching(std::mem_fn(&ir::Nominal::isInterface));
  return mentionsOneOf(type, *withInterface_);
}

bool Reach::hasStoredBound(TypeId type) {
  if (!withStoredBound_)
    withStoredBound_ = findReaching([&](const ir::Nominal& nominal) {
      return nominal.generics && hasImpureBound(*nominal.generics) &&
             (nominal.declaredDrop || program_.impls.contains(types_[nominal.self].nominal()));
    });
  return mentionsOneOf(type, *withStoredBound_);
}

bool Reach::hasMethodWith(const ir::Nominal& nominal,
                          llvm::function_ref<bool(const ir::AnnotatedType&)> isWanted) const {
  return llvm::any_of(nominal.methods, [&](ir::FunctionId id) {
    return llvm::any_of(program_.functions[id].signature.parameters,
                        [&](const ir::Parameter& parameter) { return isWanted(parameter.type); });
  });
}

bool Reach::hasCallableWithRefStruct(TypeId type) {
  auto isRefStruct = [&](TypeId part) {
    return types_.nominalOf(part) && types_[part].hasParameter && types_.isView(part);
  };
  auto isCallable = [&](TypeId part) {
    return types_.is(part, ir::NominalKind::Interface) && types_.mentions(part, isRefStruct);
  };
  auto holdsCallable = [&](const ir::Field& field) {
    return types_.mentions(field.type.id, isCallable);
  };
  auto hasRefStruct = [&](const ir::AnnotatedType& parameter) {
    return types_.mentions(parameter.id, isRefStruct);
  };
  if (!withRefStructInCallable_)
    withRefStructInCallable_ = findReaching([&](const ir::Nominal& nominal) {
      return hasField(nominal, holdsCallable) || hasMethodWith(nominal, hasRefStruct);
    });
  return types_.mentions(type, isCallable) || mentionsOneOf(type, *withRefStructInCallable_);
}

bool Reach::hasCallableTakingAny(TypeId type) {
  auto isView = [&](TypeId part) {
    return types_.is(part, ir::TypeKind::ReadOnlySpan) ||
           types_.is(part, ir::TypeKind::ReadOnlyRef);
  };
  auto isInAny = [&](const ir::AnnotatedType& annotated) {
    return namesAny(annotated.regions) || types_.mentions(annotated.id, isView);
  };
  auto holdsCallable = [&](const ir::Field& field) {
    return isInAny(field.type) && hasInterface(field.type.id);
  };
  if (!withAnyInCallable_)
    withAnyInCallable_ = findReaching([&](const ir::Nominal& nominal) {
      return hasField(nominal, holdsCallable) || hasMethodWith(nominal, isInAny);
    });
  return mentionsOneOf(type, *withAnyInCallable_);
}

/// An interface or a type parameter may hide one.
bool Reach::mayHoldShared(TypeId type) {
  auto isShared = [&](TypeId part) { return types_.isShared(part); };
  auto isSharedOrUnknown = [&](TypeId part) {
    return isShared(part) || (types_.is(part, ir::TypeKind::Parameter) &&
                              !types_.parameter(part).isSize && !types_.promises(part).isPlain);
  };
  auto holdsShared = [&](const ir::Field& field) {
    return types_.mentions(field.type.id, isShared);
  };
  if (!withSharedField_)
    withSharedField_ = findReaching([&](const ir::Nominal& nominal) {
      return nominal.isInterface() || hasField(nominal, holdsShared);
    });
  return types_.mentions(type, isSharedOrUnknown) || mentionsOneOf(type, *withSharedField_);
}

bool Reach::hasDeclaredDrop(TypeId type) {
  if (!withDeclaredDrop_)
    withDeclaredDrop_ = findReaching(
        [](const ir::Nominal& nominal) { return static_cast<bool>(nominal.declaredDrop); });
  return mentionsOneOf(type, *withDeclaredDrop_);
}

bool Reach::mentionsOneOf(TypeId type, const Nominals& nominals) {
  return llvm::any_of(nominalsIn(type), [&](ir::NominalId id) { return nominals.contains(id); });
}

/// A type parameter stands for the interfaces that it is declared to implement.
SmallVector<ir::NominalId> Reach::nominalsIn(TypeId type) {
  if (!interfacesOfParameters_) {
    interfacesOfParameters_.emplace();
    for (const ir::Generics& generics : program_.generics)
      for (const ir::InterfaceBound& bound : generics.interfaces)
        (*interfacesOfParameters_)[bound.type].push_back(types_[bound.interface].nominal());
  }
  SmallVector<ir::NominalId> nominals;
  types_.mentions(type, [&](TypeId inner) {
    if (types_[inner].nominal()) nominals.push_back(types_[inner].nominal());
    nominals.append(interfacesOfParameters_->lookup(inner));
    return false;
  });
  return nominals;
}

/// An impl says nothing of the type arguments that its interface hides. Those are in the types that
/// are upcast, or else are given to generic code as a `T local`, which may upcast them to anything.
void Reach::addHiddenArguments(llvm::function_ref<void(TypeId, ir::NominalId)> addUse) {
  DenseSet<TypeId> localArguments;
  DenseSet<ir::NominalId> hidingParameters;
  auto hasImplWithLocal = [&](TypeId type) {
    auto isLocal = [&](TypeId parameter) { return types_.promises(parameter).isLocal; };
    SmallVector<ir::NominalId> nominals = nominalsIn(type);
    auto impls = nominals.empty() ? program_.impls.end() : program_.impls.find(nominals.front());
    return impls != program_.impls.end() && llvm::any_of(impls->second, [&](const ir::Impl& impl) {
             return llvm::any_of(impl.generics->parameters, isLocal);
           });
  };
  auto visit = [&](const ir::Instruction& instruction, const ir::Body& body) {
    if (instruction.op == ir::Op::Upcast) {
      TypeId from = body.locals[instruction.operand()].type;
      ir::NominalId interface = nominalsIn(body.locals[instruction.result].type).front();
      addUse(from, interface);
      if (types_[from].hasParameter) hidingParameters.insert(interface);
      if (hasImplWithLocal(from)) {
        localArguments.insert(from);
        localArguments.insert(body.locals[instruction.result].type);
      }
    }
    const ir::Callee* callee = instruction.detail.calleeOrNull();
    if (!callee || !callee->function) return;
    for (auto [parameter, argument] : llvm::zip(
             program_.functions[callee->function].generics->parameters, callee->typeArguments))
      if (types_.promises(parameter).isLocal) localArguments.insert(argument);
  };
  for (const ir::Function& function : program_.functions) {
    if (!function.body) continue;
    for (const ir::Block& block : function.body->blocks)
      for (const ir::Instruction& instruction : block.instructions)
        visit(instruction, *function.body);
  }
  for (ir::NominalId interface : hidingParameters)
    for (TypeId argument : localArguments) addUse(argument, interface);
}

const Reach::Users& Reach::users() {
  if (users_) return *users_;
  Users& users = users_.emplace();
  auto addUse = [&](TypeId used, ir::NominalId user) {
    for (ir::NominalId id : nominalsIn(used)) users[id].push_back(user);
  };
  for (ir::NominalId id : types_.nominals.ids())
    for (const ir::Variant& variant : types_.nominals[id].variants)
      for (const ir::Field& field : variant.fields) addUse(field.type.id, id);
  for (const auto& [type, impls] : program_.impls)
    for (const ir::Impl& impl : impls) addUse(impl.type, types_[impl.interface].nominal());
  addHiddenArguments(addUse);
  return users;
}

Reach::Nominals Reach::findReaching(llvm::function_ref<bool(const ir::Nominal&)> isWanted) {
  llvm::SetVector<ir::NominalId> found;
  for (ir::NominalId id : types_.nominals.ids())
    if (isWanted(types_.nominals[id])) found.insert(id);
  for (size_t next = 0; next < found.size(); ++next)
    found.insert_range(users().lookup(found[next]));
  return {found.begin(), found.end()};
}

} // namespace glen::regions
