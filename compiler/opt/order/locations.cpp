#include "opt/order/locations.h"

namespace glen::opt {
namespace {

using ir::Projection;
using ir::TypeId;

// The bits, in order: one for each basic type, then those of other viewed types, fields and
// lengths.
constexpr size_t BasicBits = ir::StrType.index + 1;
constexpr size_t ViewedBits = 160;
constexpr size_t LengthBits = 64;
constexpr size_t FieldBits = Locations().size() - BasicBits - ViewedBits - LengthBits;

/// Those of all the types that come before `str`.
constexpr Locations Numbers((uint64_t{1} << ir::StrType.index) - 1);

size_t viewedBit(TypeId type) {
  return type.index < BasicBits ? type.index : BasicBits + (type.index % ViewedBits);
}

size_t fieldBit(TypeId object, uint32_t field) {
  constexpr size_t UsualFields = 11;
  return BasicBits + ViewedBits + (((object.index * UsualFields) + field) % FieldBits);
}

} // namespace

LocationClasses::LocationClasses(mono::Module& module) : types_(module.types) {
  for (TypeId type : module.punnedTypes) punned_ |= ofViewed(type) & Numbers;
  viewed_.clear();
  for (const mono::Instance& function : module.functions) {
    if (!function.body) continue;
    for (const ir::Block& block : function.body->blocks)
      for (const ir::Instruction& instruction : block.instructions)
        if (instruction.op == ir::Op::RefOf)
          if (auto field = fieldOf(instruction.place, *function.body)) viewedFields_.insert(*field);
  }
}

auto LocationClasses::fieldOf(const ir::Place& place, const ir::Body& body) const
    -> std::optional<ObjectField> {
  TypeId object = types_.unborrowed(body.locals[place.base].type);
  if (!types_.is(object, ir::NominalKind::Object) || place.projections.size() < 2)
    return std::nullopt;
  return ObjectField(object, place.projections[1].index);
}

/// An access to a field of a union counts as one to all of it.
TypeId LocationClasses::accessedType(const ir::Place& place, const ir::Body& body) {
  TypeId type = body.locals[place.base].type;
  for (const Projection& projection : place.projections) {
    if (types_.isUnion(type)) break;
    type = types_.project(type, projection);
  }
  return type;
}

Locations LocationClasses::of(const ir::Place& place, const ir::Body& body) {
  TypeId base = body.locals[place.base].type;
  if (!types_.isIndirect(place, body) || types_.isShared(base)) return {};
  std::optional<ObjectField> field = fieldOf(place, body);
  Locations locations;
  if (field) locations.set(fieldBit(field->first, field->second));
  if (!field || viewedFields_.contains(*field)) locations |= ofViewed(accessedType(place, body));
  return locations;
}

/// Two values overlap only if one has the other in place, and then they share that type's bit.
Locations LocationClasses::ofViewed(TypeId type) {
  if (auto known = viewed_.find(type); known != viewed_.end()) return known->second;
  Locations locations;
  locations.set(viewedBit(type));
  if (!types_.isHandle(type))
    for (TypeId part : types_.parts(type)) locations |= ofViewed(part);
  if ((locations & punned_).any()) locations |= Numbers;
  return viewed_[type] = locations;
}

Locations LocationClasses::ofLength(TypeId element) {
  return Locations().set(BasicBits + ViewedBits + FieldBits + (element.index % LengthBits));
}

} // namespace glen::opt
