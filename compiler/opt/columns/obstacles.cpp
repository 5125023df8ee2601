// What keeps an array's elements whole. A view of elements in columns carries the distance between
// those where its guard would be, so nothing may ever look at the guard of one.
#include "opt/columns/columns.h"

namespace glen::opt {
namespace {

using ir::Builtin;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

class ObstacleSearch {
public:
  ObstacleSearch(mono::Module& module, const TypeReach& reach, TypeId object)
      : module_(module), types_(module.types), reach_(reach), object_(object),
        array_(types_.make(TypeKind::Array, object)) {}

  bool hasSuitableFields() {
    return types_.nominalOf(object_)->leastAlignment == 1 &&
           llvm::all_of(types_.fields(object_), [&](TypeId field) {
             return types_.isCopyable(field) ? hasFixedOffsets(field) : isOneAddress(field);
           });
  }

  bool findsOne(const mono::Instance& function) {
    if (looksAtGuards(function)) return true;
    if (!function.body) return false;
    const ir::Body& body = *function.body;
    for (const ir::Local& local : body.locals)
      if (seen_.insert(local.type).second && isObstacle(local.type)) return true;
    return llvm::any_of(body.blocks, [&](const ir::Block& block) {
      return llvm::any_of(block.instructions,
                          [&](const ir::Instruction& each) { return isObstacle(each, body); });
    });
  }

private:
  /// Whether each scalar in the type is aligned, and is reached by an offset that is a constant.
  bool hasFixedOffsets(TypeId type) {
    if (types_.isHandle(type)) return true;
    const ir::Nominal* nominal = types_.nominalOf(type);
    if (types_.is(type, TypeKind::FixedArray) || types_.is(type, TypeKind::Simd) ||
        (nominal && (nominal->isUnion || nominal->isPacked || nominal->leastAlignment > 1)))
      return false;
    return llvm::all_of(types_.parts(type), [&](TypeId part) { return hasFixedOffsets(part); });
  }

  /// Such an owner lies in one column, so an ordinary reference can point to it.
  bool isOneAddress(TypeId owner) {
    if (!module_.placements.isValue(owner)) return types_.isObject(owner);
    auto fields = types_.fields(owner);
    return fields.size() == 1 && isOneAddress(fields.front());
  }

  /// Whether the type is the object or a reference to it, or has one of those in place.
  bool holdsObject(TypeId type) {
    if (types_.unborrowed(type) == object_) return true;
    return !types_.isHandle(type) &&
           llvm::any_of(types_.parts(type), [&](TypeId part) { return holdsObject(part); });
  }

  /// An object elsewhere on the heap has a guard, and stored references are used in any order.
  bool isObstacle(TypeId type) {
    if (types_.is(type, TypeKind::Pointer)) return holdsObject(types_[type].element());
    return types_.isObject(type) && type != array_ &&
           llvm::any_of(types_.parts(type), [&](TypeId part) { return holdsObject(part); });
  }

  bool isObstacle(const ir::Instruction& instruction, const ir::Body& body) {
    if (instruction.op == Op::CheckLive) {
      const ir::Type& checked = types_[body.locals[instruction.operand()].type];
      return checked.element() == object_;
    }
    if (instruction.op != Op::RefOf) return false;
    // A `ref` to a part has no way to skip from one column to the next.
    TypeId type = body.locals[instruction.place.base].type;
    bool isInObject = false;
    for (const ir::Projection& projection : instruction.place.projections) {
      isInObject |= type == object_ && projection.kind == ir::Projection::Kind::Field;
      type = types_.project(type, projection);
    }
    return isInObject && !types_[type].isNumberOrBool() && !types_.isObject(type);
  }

  bool looksAtGuards(const mono::Instance& function) {
    if (!llvm::is_contained({Builtin::Sever, Builtin::CheckViews, Builtin::HoldShown},
                            function.builtin))
      return false;
    const Reach& walked = reach_.of(function.typeArguments.front());
    return walked.owned.test(array_.index) || walked.pointees.test(array_.index) ||
           walked.storedPointees.test(array_.index);
  }

  mono::Module& module_;
  ir::Types& types_;
  const TypeReach& reach_;
  TypeId object_;
  TypeId array_;
  DenseSet<TypeId> seen_;
};

} // namespace

bool canLieInColumns(mono::Module& module, const TypeReach& reach, const ReachedFunctions& reached,
                     TypeId object) {
  ObstacleSearch search(module, reach, object);
  return search.hasSuitableFields() && llvm::none_of(reached.keys(), [&](ir::FunctionId id) {
           return search.findsOne(module.functions[id]);
         });
}

} // namespace glen::opt
