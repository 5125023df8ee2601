#include "tests/interpreter/constants.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/numbers.h"
#include "tests/interpreter/strings.h"

namespace glen::interpreter {
namespace {

Pointer spanLiteral(Machine& machine, const ir::Constant& constant, ir::TypeId type) {
  auto known = machine.spanLiterals.find({&constant, type});
  if (known != machine.spanLiterals.end()) return known->second;
  const Shape& element = machine.shapes.elementOf(type);
  Value elements;
  for (const ir::Constant* part : constant.parts) appendConstant(machine, *part, element, elements);
  size_t count = constant.parts.size();
  Pointer start = allocateFilled(machine, Allocation::Kind::Constant, element, count, elements);
  return machine.spanLiterals[{&constant, type}] = start.withLength(count);
}

void appendAggregate(Machine& machine, const ir::Constant& constant, const Shape& shape,
                     Value& value) {
  if (shape.kind == Shape::Kind::View) {
    value.emplace_back(spanLiteral(machine, constant, shape.type));
    return;
  }
  for (auto [index, part] : llvm::enumerate(constant.parts)) {
    bool isRepeated = shape.kind == Shape::Kind::Repeated;
    appendConstant(machine, *part, isRepeated ? *shape.element : *shape.variants[0][index].shape,
                   value);
  }
}

} // namespace

void appendConstant(Machine& machine, const ir::Constant& constant, const Shape& shape,
                    Value& value) {
  const ir::Type& type = machine.types[shape.type];
  switch (constant.kind) {
    case ir::Constant::Kind::Integer:
      // In generic code, an integer literal may turn out to be a float.
      return value.push_back(type.isFloat()
                                 ? roundFloat(static_cast<double>(constant.integer), type)
                                 : wrapInteger(constant.integer, type));
    case ir::Constant::Kind::Float: return value.push_back(roundFloat(constant.real, type));
    case ir::Constant::Kind::String:
      return value.push_back(Scalar(stringLiteral(machine, constant.text)));
    case ir::Constant::Kind::Aggregate: return appendAggregate(machine, constant, shape, value);
  }
}

} // namespace glen::interpreter
