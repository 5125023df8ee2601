#include "regions/shapes.h"

#include "regions/reach.h"

namespace glen::regions {

using ir::TypeId;
using ir::TypeKind;

Shapes::Shapes(ir::Program& program) : program_(program), types_(program.types) {
  findLooseTypes();
  findDropWrites();
}

bool Shapes::isPointer(TypeId type) const {
  return types_[type].kind >= TypeKind::Borrow && types_[type].kind <= TypeKind::ReadOnlySpan;
}

bool Shapes::isOpaque(TypeId type) const {
  return types_.is(type, TypeKind::Parameter) && !types_.parameter(type).isSize &&
         !types_.promises(type).isImm && !types_.promises(type).isPlain;
}

bool Shapes::isWidening(TypeId id) {
  return isReadOnlyView(id) && types_.traits(types_[id].element()).isImmutable;
}

bool Shapes::hasViewWithRegion(TypeId type) {
  if (!types_.isView(type)) return false;
  if (isPointer(type)) return hasViewWithRegion(types_[type].element());
  if (types_.nominalOf(type) && ownSlotCount(type) > 0) return true;
  return llvm::any_of(types_[type].arguments, [&](TypeId part) { return hasViewWithRegion(part); });
}

SmallVector<GenericView, 1> Shapes::genericViewsIn(TypeId type) {
  SmallVector<GenericView, 1> views;
  if (!types_[type].hasParameter || !types_.isView(type)) return views;
  if (isReadOnlyView(type) && !isWidening(type) && !types_.isObject(types_[type].element()))
    views.push_back({0, types_[type].element()});
  size_t first = ownSlotCount(type);
  for (TypeId part : partsWithSlots(type)) {
    for (GenericView view : genericViewsIn(part))
      views.push_back({first + view.slot, view.element});
    first += slotsOf(part).size();
  }
  return views;
}

void Shapes::findLooseTypes() {
  for (bool isChanged = true; isChanged;) {
    isChanged = false;
    for (ir::NominalId id : types_.nominals.ids()) {
      const ir::Nominal& nominal = types_.nominals[id];
      if (!nominal.isInline() || nominal.kind == ir::NominalKind::Lambda || loose_.contains(id))
        continue;
      for (const ir::Variant& variant : nominal.variants)
        for (const ir::Field& field : variant.fields)
          if (pointsLoosely(field.type.id, field.type.regions))
            isChanged |= loose_.insert(id).second;
    }
  }
}

bool Shapes::pointsLoosely(TypeId id, const ir::RegionAnnotation& regions) {
  const ir::Type& type = types_[id];
  if (type.kind == TypeKind::Pointer || type.kind == TypeKind::Isolate) return false;
  const ir::Nominal* nominal = types_.nominalOf(id);
  bool isInline = !isPointer(id) && !types_.isObject(id);
  if (isInline && regions.region) return false;
  bool annotatesElement = type.kind == TypeKind::Borrow || type.kind == TypeKind::Weak;
  Symbol target = annotatesElement && !regions.region ? regions.argument(0).region : regions.region;
  if (isPointer(id) && !target && !isWidening(id)) return true;
  if (nominal && (loose_.contains(type.nominal()) ||
                  regions.regionArguments.size() < nominal->generics->regions.size()))
    return true;
  for (auto [index, argument] : llvm::enumerate(type.arguments))
    if (pointsLoosely(argument, regions.argument(index))) return true;
  return false;
}

/// The number of slots that come before those of the type's arguments.
size_t Shapes::ownSlotCount(TypeId type) const {
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (!nominal || nominal->kind == ir::NominalKind::Lambda) return isPointer(type) ? 1 : 0;
  return nominal->generics->regions.size() + (loose_.contains(types_[type].nominal()) ? 1 : 0);
}

SmallVector<TypeId, 8> Shapes::partsWithSlots(TypeId type) {
  if (types_.is(type, ir::NominalKind::Lambda)) return types_.fields(type);
  if (types_.is(type, TypeKind::Pointer)) return {};
  return SmallVector<TypeId, 8>(types_[type].arguments);
}

ArrayRef<SlotKind> Shapes::slotsOf(TypeId type) {
  if (std::optional<ArrayRef<SlotKind>> known = slots_.grow(type)) return *known;
  SmallVector<SlotKind> kinds(ownSlotCount(type),
                              isWidening(type) ? SlotKind::Widening : SlotKind::Invariant);
  for (TypeId part : partsWithSlots(type)) {
    if (types_.is(type, ir::NominalKind::Interface)) {
      addSlotsOfArgument(part, kinds);
      continue;
    }
    for (SlotKind kind : slotsOf(part)) {
      // What lies behind a pointer could be written through another, so it does not convert.
      if (isPointer(type) && kind == SlotKind::Widening) kind = SlotKind::Invariant;
      if (types_.is(type, TypeKind::Isolate) && kind != SlotKind::AlwaysAny)
        kind = SlotKind::Isolated;
      kinds.push_back(kind);
    }
  }
  return *(slots_.grow(type) = arena_.copy(ArrayRef(kinds)));
}

/// Adds the slots of a type argument of an interface.
void Shapes::addSlotsOfArgument(TypeId type, SmallVector<SlotKind>& kinds) {
  if (!types_.isView(type)) return llvm::append_range(kinds, slotsOf(type));
  kinds.append(ownSlotCount(type), isWidening(type) ? SlotKind::AlwaysAny : SlotKind::Invariant);
  for (TypeId part : partsWithSlots(type)) addSlotsOfArgument(part, kinds);
}

Regions Shapes::instantiate(const ir::AnnotatedType& type, const Frame& frame) {
  Regions slots;
  instantiate(type.id, type.regions, frame.ambient, frame, /*isInInterface=*/false, slots);
  return slots;
}

void Shapes::instantiate(TypeId id, const ir::RegionAnnotation& regions, Region ambient,
                         const Frame& frame, bool isInInterface, Regions& out) {
  const ir::Type& type = types_[id];
  if (!type.hasParameter && slotsOf(id).empty()) return;
  if (type.kind == TypeKind::Parameter) {
    size_t position =
        llvm::find(frame.substitution.parameters, id) - frame.substitution.parameters.begin();
    if (position < frame.arguments.size()) out.append(frame.arguments[position]);
    return;
  }
  auto regionOf = [&](Symbol name, Region otherwise) {
    return name ? frame.named(name) : otherwise;
  };
  if (isPointer(id)) {
    bool annotatesElement = type.kind == TypeKind::Borrow || type.kind == TypeKind::Weak;
    Symbol name = annotatesElement && !regions.region ? regions.argument(0).region : regions.region;
    TypeId actual = types_.substitute(id, frame.substitution);
    bool isInViews = isWidening(frame.movesGenericViews || isInInterface ? actual : id);
    if (isInInterface && isWidening(id))
      out.push_back(Solver::any());
    else if (!vanishes(id, frame))
      out.push_back(regionOf(name, isInViews && frame.views ? frame.views : ambient));
  } else if (type.kind == TypeKind::Isolate) {
    ambient = Solver::own();
  } else if (!types_.isObject(id)) {
    ambient = regionOf(regions.region, ambient);
  }
  const ir::Nominal* nominal = types_.nominalOf(id);
  if (nominal && nominal->kind != ir::NominalKind::Lambda) {
    if (loose_.contains(type.nominal())) out.push_back(ambient);
    for (size_t index : llvm::seq(nominal->generics->regions.size()))
      out.push_back(regionOf(index < regions.regionArguments.size() ? regions.regionArguments[index]
                                                                    : Symbol(),
                             ambient));
  }
  for (auto [index, part] : llvm::enumerate(partsWithSlots(id)))
    instantiate(part, regions.argument(index), ambient, frame,
                isInInterface || types_.is(id, ir::NominalKind::Interface), out);
}

/// Whether `id` is a `&T` whose `T` turns out to be one that is copied.
bool Shapes::vanishes(TypeId id, const Frame& frame) {
  return types_.is(id, TypeKind::Borrow) &&
         types_.isCopyable(types_.substitute(types_[id].element(), frame.substitution));
}

Regions Shapes::expand(TypeId type, ArrayRef<Region> slots, const Frame& frame,
                       llvm::function_ref<Region(Region)> viewOf) {
  if (!types_[type].hasParameter) return Regions(slots);
  if (types_.is(type, TypeKind::Parameter)) return instantiate({type, {}}, frame);
  Regions expanded(slots.take_front(vanishes(type, frame) ? 0 : ownSlotCount(type)));
  if (isReadOnlyView(type) && isWidening(types_.substitute(type, frame.substitution)))
    expanded.front() = viewOf(expanded.front());
  for (auto [part, inner] : llvm::zip(partsWithSlots(type), split(type, slots)))
    expanded.append(expand(part, inner, frame, viewOf));
  return expanded;
}

Symbol Shapes::homeOf(const ir::AnnotatedType& type) {
  if (types_.isObject(type.id) || types_.is(type.id, TypeKind::Parameter))
    return type.regions.region;
  if (!ownsData(type.id)) return {};
  for (auto [argument, regions] : llvm::zip(types_[type.id].arguments, type.regions.arguments))
    if (Symbol home = homeOf({argument, regions})) return home;
  return {};
}

SmallVector<Regions, 2> Shapes::split(TypeId type, ArrayRef<Region> slots) {
  SmallVector<Regions, 2> parts;
  slots = slots.drop_front(ownSlotCount(type));
  for (TypeId part : partsWithSlots(type)) {
    size_t count = slotsOf(part).size();
    parts.emplace_back(slots.take_front(count));
    slots = slots.drop_front(count);
  }
  return parts;
}

Regions Shapes::project(TypeId type, Region home, ArrayRef<Region> slots,
                        const ir::Projection& projection, Region any) {
  if (slotsOf(types_.project(type, projection)).empty()) return {};
  const ir::Nominal* nominal = types_.nominalOf(type);
  SmallVector<Regions, 2> parts = split(type, slots);
  bool isPositional = types_.is(type, TypeKind::Tuple) || types_.is(type, ir::NominalKind::Lambda);
  if (isPositional || !nominal) return parts[isPositional ? projection.index : 0];

  bool isLoose = loose_.contains(types_[type].nominal());
  auto named = [&](Symbol name) {
    for (auto [index, region] : llvm::enumerate(nominal->generics->regions))
      if (region.name == name) return slots[index + (isLoose ? 1 : 0)];
    return any;
  };
  return instantiate(nominal->variants[projection.variant].fields[projection.index].type,
                     {named, isLoose ? slots.front() : home, any, types_.substitutionOf(type),
                      parts,
                      /*movesGenericViews=*/false});
}

/// What a declared drop may write, going by its signature.
Shapes::DropWrites Shapes::writesOfDeclaredDrop(ir::NominalId id) const {
  const ir::Nominal& nominal = types_.nominals[id];
  const ir::Function& drop = program_.functions[nominal.declaredDrop];
  auto isLocal = [&](ir::TypeId parameter) { return types_.promises(parameter).isLocal; };
  if (hasImpureBound(*drop.generics) || llvm::any_of(drop.generics->parameters, isLocal))
    return DropWrites::AllSlots;
  const ir::RegionAnnotation& self = drop.signature.parameters.front().type.regions;
  auto isWritable = [](const ir::RegionParameter& region) {
    return region.permission == ir::Permission::Writable;
  };
  bool onlyReads = self.regionArguments.size() == nominal.generics->regions.size() &&
                   (self.region || !loose_.contains(id)) &&
                   llvm::none_of(drop.generics->regions, isWritable);
  return onlyReads ? DropWrites::Nothing : DropWrites::OwnSlots;
}

/// Types may own one another, so what each drop writes spreads to its owners until nothing changes.
void Shapes::findDropWrites() {
  dropWrites_ = IdVector<ir::NominalId, DropWrites>(types_.nominals.size(), DropWrites::Nothing);
  SmallVector<ir::NominalId> changed;
  DenseMap<ir::NominalId, SmallVector<ir::NominalId, 2>> owners;
  for (ir::NominalId id : types_.nominals.ids()) {
    const ir::Nominal& nominal = types_.nominals[id];
    if (nominal.declaredDrop) {
      dropWrites_[id] = writesOfDeclaredDrop(id);
      changed.push_back(id);
      continue;
    }
    for (const ir::Variant& variant : nominal.variants)
      for (const ir::Field& field : variant.fields)
        forEachOwned(field.type.id, [&](ir::NominalId owned) { owners[owned].push_back(id); });
  }
  for (const auto& [type, impls] : program_.impls)
    for (const ir::Impl& impl : impls) owners[type].push_back(types_[impl.interface].nominal());
  while (!changed.empty()) {
    ir::NominalId owned = changed.pop_back_val();
    for (ir::NominalId owner : owners.lookup(owned)) {
      if (dropWrites_[owner] >= dropWrites_[owned]) continue;
      dropWrites_[owner] = dropWrites_[owned];
      changed.push_back(owner);
    }
  }
}

/// Visits the declared types that are written in `type`, other than behind a pointer.
void Shapes::forEachOwned(TypeId type, llvm::function_ref<void(ir::NominalId)> visit) {
  // An isolate's drop can write outside it only through a slot.
  bool isClosed = types_.is(type, TypeKind::Isolate) && slotsOf(type).empty();
  if (!ownsAnything(type) || isClosed) return;
  if (ir::NominalId nominal = types_[type].nominal()) visit(nominal);
  for (TypeId argument : types_[type].arguments) forEachOwned(argument, visit);
}

void Shapes::addDropWrites(TypeId type, ArrayRef<Region> slots, Regions& written) {
  if (slots.empty() || !ownsAnything(type)) return;
  ir::NominalId nominal = types_[type].nominal();
  DropWrites writes = nominal ? dropWrites_[nominal] : DropWrites::Nothing;
  if (writes == DropWrites::AllSlots) return llvm::append_range(written, slots);
  if (writes == DropWrites::OwnSlots)
    llvm::append_range(written, slots.take_front(ownSlotCount(type)));
  for (auto [part, inner] : llvm::zip(partsWithSlots(type), split(type, slots)))
    addDropWrites(part, inner, written);
}

std::string Shapes::describe(TypeId id, const Shape& shape,
                             llvm::function_ref<std::string(Region)> nameOf) {
  const ir::Type& type = types_[id];
  std::string home = shape.home && ownsData(id) ? nameOf(shape.home) : "";
  if (shape.slots.empty()) return home + types_.name(id);

  SmallVector<std::string> own;
  for (Region slot : ArrayRef(shape.slots).take_front(ownSlotCount(id)))
    own.push_back(nameOf(slot));
  SmallVector<std::string> parts;
  for (auto [part, slots] : llvm::zip(partsWithSlots(id), split(id, shape.slots)))
    parts.push_back(describe(part, {{}, slots}, nameOf));
  switch (type.kind) {
    case TypeKind::Borrow: return "&" + own[0] + parts[0];
    case TypeKind::Weak: return "&&" + own[0] + parts[0];
    case TypeKind::Ref: return own[0] + "ref " + parts[0];
    case TypeKind::ReadOnlyRef: return own[0] + "readonly ref " + parts[0];
    case TypeKind::Span: return own[0] + "Span<" + parts[0] + ">";
    case TypeKind::ReadOnlySpan: return own[0] + "ReadOnlySpan<" + parts[0] + ">";
    case TypeKind::Isolate: return "'" + parts[0];
    case TypeKind::Array: return home + "[]" + parts[0];
    case TypeKind::FixedArray: return home + "[#" + parts[1] + "]" + parts[0];
    case TypeKind::Tuple: return home + "(" + llvm::join(parts, ", ") + ")";
    default: break;
  }
  if (types_.isFunctionType(id) && !parts.empty())
    return format("{0}{1}func({2}) {3}", home,
                  types_.nominalOf(id)->isPureFunctionType ? "pure " : "",
                  llvm::join(ArrayRef(parts).drop_back(), ", "), parts.back());
  if (loose_.contains(type.nominal())) {
    home = own.front();
    own.erase(own.begin());
  }
  own.append(parts);
  std::string name = home + spelling(types_.nominalOf(id)->name).str();
  return own.empty() ? name : name + "<" + llvm::join(own, ", ") + ">";
}

} // namespace glen::regions
