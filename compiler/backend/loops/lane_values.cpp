#include "backend/loops/lane_values.h"

#include "llvm/IR/PatternMatch.h"

namespace glen::backend {

using llvm::Value;

namespace {

llvm::Constant* offsetFor(Value* value, int64_t offset) {
  llvm::Type* type = value->getType()->isPointerTy() ? llvm::Type::getInt64Ty(value->getContext())
                                                     : value->getType();
  return llvm::ConstantInt::get(
      type, llvm::APInt(64, offset, /*isSigned=*/true).trunc(type->getIntegerBitWidth()));
}

bool isZero(Value* value) { return match(value, llvm::PatternMatch::m_Zero()); }
bool isFull(Value* mask) { return match(mask, llvm::PatternMatch::m_AllOnes()); }

} // namespace

Value* LaneValues::lane(Value* value, unsigned lane) {
  auto found = parts_.find(value);
  if (found == parts_.end()) return value;
  Value* first = found->second.front();
  switch (plan_.formOf(value)) {
    case Form::Uniform: return first;
    case Form::Strided: return advanced(first, offsetFor(value, plan_.strideOf(value) * lane));
    case Form::Vector: return builder_.CreateExtractElement(first, lane);
    case Form::Scalars: return found->second[lane];
  }
  llvm_unreachable("every form is handled");
}

Value* LaneValues::vector(Value* value) {
  switch (plan_.formOf(value)) {
    case Form::Uniform: return spread(lane(value, 0));
    case Form::Strided: {
      auto offsets = llvm::map_to_vector(llvm::seq(lanes_), [&](unsigned each) {
        return offsetFor(value, plan_.strideOf(value) * each);
      });
      return advanced(spread(lane(value, 0)), llvm::ConstantVector::get(offsets));
    }
    case Form::Vector: return parts_[value].front();
    case Form::Scalars: {
      Value* all = llvm::PoisonValue::get(llvm::FixedVectorType::get(value->getType(), lanes_));
      for (unsigned each : llvm::seq(lanes_))
        all = builder_.CreateInsertElement(all, lane(value, each), each);
      return all;
    }
  }
  llvm_unreachable("every form is handled");
}

Parts LaneValues::inForm(Value* value, Form form) {
  if (form == Form::Vector) return {vector(value)};
  return llvm::map_to_vector<1>(llvm::seq(form == Form::Scalars ? lanes_ : 1),
                                [&](unsigned each) { return lane(value, each); });
}

Value* LaneValues::advanced(Value* value, Value* amount) {
  if (isZero(amount)) return value;
  return value->getType()->isPtrOrPtrVectorTy() ? builder_.CreatePtrAdd(value, amount)
                                                : builder_.CreateAdd(value, amount);
}

Value* LaneValues::both(Value* mask, Value* condition) {
  if (isFull(mask)) return condition;
  if (isFull(condition)) return mask;
  bool isVector = mask->getType()->isVectorTy() || condition->getType()->isVectorTy();
  return isVector ? builder_.CreateLogicalAnd(spread(mask), spread(condition))
                  : builder_.CreateLogicalAnd(mask, condition);
}

Value* LaneValues::either(Value* mask, Value* other) {
  if (isZero(mask)) return other;
  if (isZero(other)) return mask;
  bool isVector = mask->getType()->isVectorTy() || other->getType()->isVectorTy();
  return isVector ? builder_.CreateLogicalOr(spread(mask), spread(other))
                  : builder_.CreateLogicalOr(mask, other);
}

Value* LaneValues::choose(Value* mask, Value* ifSet, Value* otherwise) {
  return ifSet == otherwise ? ifSet : builder_.CreateSelect(mask, ifSet, otherwise);
}

Value* LaneValues::any(Value* mask) {
  return mask->getType()->isVectorTy() ? builder_.CreateOrReduce(mask) : mask;
}

Value* LaneValues::spread(Value* scalarOrVector) {
  return scalarOrVector->getType()->isVectorTy()
             ? scalarOrVector
             : builder_.CreateVectorSplat(lanes_, scalarOrVector);
}

} // namespace glen::backend
