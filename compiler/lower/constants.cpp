#include "lower/constants.h"

#include "lower/heap.h"
#include "runtime/abi.h"
#include "support/digest.h"

#include <bit>
#include <cstring>

namespace glen::lower {
namespace {

using ir::TypeId;
using Kind = ir::Constant::Kind;

/// A buffer that is full, so that nothing appends to it, and whose count of zero never changes.
DataId bufferOf(Context& context, Symbol symbol) {
  DataId& buffer = context.stringBuffers[symbol];
  if (buffer) return buffer;
  StringRef text = spelling(symbol);
  auto size = static_cast<uint32_t>(text.size());
  abi::ArrayHeader header{.header = {.generation = 1, .sizeClass = 0, .typeIdOrLength = size},
                          .capacity = size,
                          .elementSizeOrCount = 0};
  return buffer = addConstant(
             context,
             {.name = "text", .alignment = abi::Granule, .bytes = (bytesOf(header) + text).str()});
}

/// A literal in generic code may turn out to be an integer or a float.
double realOf(const ir::Constant& value) {
  return value.kind == Kind::Float ? value.real : static_cast<double>(value.integer);
}

TypeId partOf(const ir::Type& whole, size_t index) {
  return whole.kind == ir::TypeKind::Tuple ? whole.arguments[index] : whole.element();
}

/// The target is little-endian, as the compiler's own machine is.
void write(Context& context, const ir::Constant& value, TypeId id, uint64_t offset, Data& data) {
  auto put = [&](uint64_t at, uint64_t bits, size_t size) {
    std::memcpy(&data.bytes[offset + at], &bits, size);
  };
  const ir::Type& type = context.types[id];
  if (value.kind == Kind::String) {
    data.links.push_back({offset + offsetof(abi::Str, buffer), bufferOf(context, value.text)});
    put(offsetof(abi::Str, length), spelling(value.text).size(), sizeof(abi::Str::length));
  } else if (value.kind == Kind::Aggregate) {
    for (auto [index, part] : llvm::enumerate(value.parts)) {
      uint64_t at = type.kind == ir::TypeKind::Tuple
                        ? context.layouts.of(id).offsets.front()[index]
                        : index * context.layouts.of(type.element()).size;
      write(context, *part, partOf(type, index), offset + at, data);
    }
  } else if (id == ir::F32Type) {
    put(0, std::bit_cast<uint32_t>(static_cast<float>(realOf(value))), sizeof(float));
  } else {
    put(0, type.isFloat() ? std::bit_cast<uint64_t>(realOf(value)) : value.integer,
        context.layouts.of(id).size);
  }
}

/// The data of a span or of a large value. It is made once, however often it is named.
DataId tableOf(Context& context, const ir::Constant& value, TypeId id) {
  if (DataId known = context.tables.lookup({value.parts.data(), id})) return known;
  bool isSpan = context.types[id].isSpan();
  const Layout& layout = context.layouts.of(isSpan ? context.types[id].element() : id);
  Data data{.name = isSpan ? "elements" : "value",
            .alignment = layout.alignment,
            .bytes = std::string(layout.size * (isSpan ? value.parts.size() : 1), 0)};
  write(context, value, id, 0, data);
  return context.tables[{value.parts.data(), id}] = addConstant(context, std::move(data));
}

} // namespace

Value constantOf(Emitter& emitter, const ir::Constant& value, TypeId type) {
  Context& context = emitter.context;
  if (value.kind == Kind::String)
    return StrValue{emitter.addressOf(bufferOf(context, value.text)), emitter.i32(0),
                    emitter.i32(spelling(value.text).size())}
        .leaves();
  if (value.kind != Kind::Aggregate) {
    Scalar scalar = context.representations.scalarOf(type);
    return {scalar.kind == Scalar::Kind::Float ? emitter.add(scalar, FloatConstant{realOf(value)})
                                               : emitter.integer(scalar, value.integer)};
  }
  if (emitter.types[type].isSpan())
    return SpanValue{emitter.addressOf(tableOf(context, value, type)), eternalGuard(emitter),
                     emitter.i32(value.parts.size())}
        .leaves();
  if (emitter.representationOf(type).isInMemory)
    return {emitter.addressOf(tableOf(context, value, type))};
  Value leaves;
  for (auto [index, part] : llvm::enumerate(value.parts))
    leaves.append(constantOf(emitter, *part, partOf(emitter.types[type], index)));
  return leaves;
}

DataId addConstant(Context& context, Data data) {
  std::string contents = format("{0} {1} ", data.alignment, data.links.size());
  for (Data::Link link : data.links) {
    const Data& target = context.module.data[link.target];
    contents += format("{0} {1} {2} ", link.offset, target.name, target.digest);
  }
  contents += data.bytes;
  DataId& known = context.constants[contents];
  if (known) return known;
  data.digest = digestOf(contents);
  data.size = data.bytes.size();
  return known = context.module.data.add(std::move(data));
}

DataId addText(Context& context, StringRef text) {
  return addConstant(context, {.name = "name", .bytes = text.str() + '\0'});
}

DataId globalOf(Context& context, ir::GlobalId id) {
  DataId& variable = context.globals[id];
  if (variable) return variable;
  const ir::Program& program = context.source.program;
  const ir::Global& global = program.globals[id];
  const Layout& layout = context.layouts.of(global.type);
  return variable = context.module.data.add(
             {.kind = Data::Kind::Variable,
              .name = format("const#{0}.{1}", program.packages[global.package].name, global.name),
              .alignment = layout.alignment,
              .size = layout.size});
}

} // namespace glen::lower
