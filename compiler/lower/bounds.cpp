#include "lower/bounds.h"

#include "lower/runtime_calls.h"

namespace glen::lower {

/// One unsigned comparison catches both ends. A wide index is compared at its full width.
void checkIndex(Emitter& emitter, ValueId index, ir::TypeId type, ValueId length, ValueId site) {
  bool isSigned = emitter.types[type].isSigned();
  Scalar compared = emitter.typeOf(index) == I64 ? I64 : I32;
  ValueId position = emitter.resize(index, compared, isSigned);
  ValueId limit = emitter.resize(length, compared, /*isSigned=*/false);
  trapUnless(emitter, emitter.compare(Comparison::LessUnsigned, position, limit),
             type == ir::U64Type ? Runtime::TrapBoundsUnsigned : Runtime::TrapBounds, site,
             [&] { return Value{emitter.resize(index, I64, isSigned), length}; });
}

/// Neither comparison can wrap: a negative start or count is a huge unsigned one.
void checkSlice(Emitter& emitter, ValueId start, ValueId count, ValueId length, ValueId site) {
  auto checkAtMost = [&](ValueId value, ValueId limit) {
    trapUnless(emitter, emitter.compare(Comparison::LessOrEqualUnsigned, value, limit),
               Runtime::TrapSlice, site, [&] {
                 return Value{emitter.resize(start, I64, /*isSigned=*/true),
                              emitter.resize(count, I64, /*isSigned=*/true), length};
               });
  };
  checkAtMost(start, length);
  checkAtMost(count, emitter.binary(BinaryOp::Subtract, length, start, NeverWraps));
}

void checkSize(Emitter& emitter, ValueId size, ValueId site) {
  trapUnless(emitter, emitter.compareToZero(Comparison::GreaterOrEqualSigned, size),
             Runtime::TrapNegativeSize, site, [&] { return Value{size}; });
}

} // namespace glen::lower
