// Constants, as operands and as read-only data.
#include "codegen/module_emitter.h"
#include "runtime/abi.h"

namespace glen::codegen {

using Kind = ir::Constant::Kind;

Value ModuleEmitter::constant(const ir::Constant& value, ir::TypeId id) {
  const ir::Type& type = types[id];
  auto int32 = [&](size_t number) {
    return llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), number);
  };
  if (value.kind == Kind::String)
    return {bufferOf(value.text), int32(0), int32(spelling(value.text).size())};
  if (value.kind != Kind::Aggregate) return {scalarConstant(value, id)};
  if (type.isSpan()) return {tableOf(value, id), eternalGuard(), int32(value.parts.size())};
  if (representations.of(id).isInMemory) return {tableOf(value, id)};
  Value leaves;
  for (auto [index, part] : llvm::enumerate(value.parts))
    leaves.append(
        constant(*part, type.kind == ir::TypeKind::Tuple ? type.arguments[index] : type.element()));
  return leaves;
}

/// The data of a span or of a large value. It is made once, however often it is named.
llvm::Constant* ModuleEmitter::tableOf(const ir::Constant& value, ir::TypeId id) {
  llvm::Constant*& table = tables_[{value.parts.data(), id}];
  if (table) return table;
  bool isSpan = types[id].isSpan();
  ir::TypeId aligned = isSpan ? types[id].element() : id;
  llvm::GlobalVariable* data =
      addData(isSpan ? storedElements(value, aligned) : storedConstant(value, id),
              layouts.of(aligned).alignment, isSpan ? "elements" : "value");
  if (plan_.isDivided() && data->hasPrivateLinkage()) {
    auto& numbers = plan_.tableNumbers;
    data->setName(format(
        "table.{0}", numbers.try_emplace({value.parts.data(), id}, numbers.size()).first->second));
    data->setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
    data->setVisibility(llvm::GlobalValue::HiddenVisibility);
    data->setComdat(module.getOrInsertComdat(data->getName()));
  }
  return table = data;
}

/// A literal in generic code may turn out to be an integer or a float.
llvm::Constant* ModuleEmitter::scalarConstant(const ir::Constant& value, ir::TypeId id) {
  llvm::Type* type = representations.scalarType(id);
  if (type->isIntegerTy())
    return llvm::ConstantInt::get(type,
                                  llvm::APInt(64, value.integer).trunc(type->getIntegerBitWidth()));
  return llvm::ConstantFP::get(
      type, value.kind == Kind::Float ? value.real : static_cast<double>(value.integer));
}

llvm::Constant* ModuleEmitter::storedConstant(const ir::Constant& value, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (id == ir::BoolType) return scalarConstant(value, ir::ByteType);
  if (value.kind == Kind::Integer || value.kind == Kind::Float) return scalarConstant(value, id);
  if (type.kind == ir::TypeKind::FixedArray) return storedElements(value, type.element());

  SmallVector<llvm::Constant*> pieces;
  if (value.kind == Kind::String) {
    for (llvm::Value* leaf : constant(value, id))
      pieces.push_back(llvm::cast<llvm::Constant>(leaf));
    return llvm::ConstantStruct::getAnon(pieces);
  }
  const mono::Layout& layout = layouts.of(id);
  uint64_t end = 0;
  for (auto [index, part] : llvm::enumerate(value.parts)) {
    pieces.push_back(llvm::Constant::getNullValue(bytes(layout.offsets.front()[index] - end)));
    pieces.push_back(storedConstant(*part, type.arguments[index]));
    end = layout.offsets.front()[index] + layouts.of(type.arguments[index]).size;
  }
  pieces.push_back(llvm::Constant::getNullValue(bytes(layout.size - end)));
  return llvm::ConstantStruct::getAnon(pieces, /*Packed=*/true);
}

llvm::Constant* ModuleEmitter::storedElements(const ir::Constant& value, ir::TypeId element) {
  auto elements = llvm::map_to_vector(
      value.parts, [&](const ir::Constant* part) { return storedConstant(*part, element); });
  if (elements.empty()) return llvm::Constant::getNullValue(bytes(0));
  return llvm::ConstantArray::get(
      llvm::ArrayType::get(elements.front()->getType(), elements.size()), elements);
}

/// A buffer that is full, so that nothing appends to it, and whose count of zero never changes.
llvm::Constant* ModuleEmitter::bufferOf(Symbol symbol) {
  llvm::Constant*& buffer = buffers_[symbol];
  if (buffer) return buffer;
  StringRef text = spelling(symbol);
  auto size = static_cast<uint32_t>(text.size());
  abi::ArrayHeader header{.header = {.generation = 1, .sizeClass = 0, .typeIdOrLength = size},
                          .capacity = size,
                          .elementSizeOrCount = 0};
  std::string contents(reinterpret_cast<const char*>(&header), sizeof(header));
  contents += text;
  return buffer = addData(llvm::ConstantDataArray::getString(context, contents, /*AddNull=*/false),
                          abi::Granule, "text");
}

} // namespace glen::codegen
