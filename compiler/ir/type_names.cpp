// Types as the user would write them.
#include "ir/types.h"
#include "support/limits.h"

namespace glen::ir {
namespace {

/// What stands before and after a type's arguments, where that depends only on its kind.
std::pair<StringRef, StringRef> bracketsOf(TypeKind kind) {
  switch (kind) {
    case TypeKind::Tuple: return {"(", ")"};
    case TypeKind::Simd: return {"Simd<", ">"};
    case TypeKind::Array: return {"[]", ""};
    case TypeKind::SharedArray: return {"#[]", ""};
    case TypeKind::Borrow: return {"&", ""};
    case TypeKind::Weak: return {"&&", ""};
    case TypeKind::Ref: return {"ref ", ""};
    case TypeKind::ReadOnlyRef: return {"readonly ref ", ""};
    case TypeKind::Span: return {"Span<", ">"};
    case TypeKind::ReadOnlySpan: return {"ReadOnlySpan<", ">"};
    case TypeKind::Pointer: return {"*", ""};
    case TypeKind::Isolate: return {"'", ""};
    default: return {"<", ">"};
  }
}

class NameWriter {
public:
  NameWriter(const Types& types, Spelling style, Qualifier qualifier)
      : types_(types), style_(style), qualifier_(qualifier) {}

  void write(TypeId id) {
    const Type& type = types_[id];
    if (style_ == Spelling::Sized && (id == IntType || id == FloatType))
      text += id == IntType ? "i32" : "f64";
    else if (type.kind <= TypeKind::Str)
      text += spelling(Symbol(word::ErrorType.index + id.index));
    else if (type.parts > limits::TypeParts)
      text += "...";
    else
      writeCompound(id, type);
  }

  std::string text;

private:
  void writeCompound(TypeId id, const Type& type) {
    switch (type.kind) {
      case TypeKind::Parameter: text += spelling(types_.parameter(id).name); return;
      case TypeKind::Size: text += std::to_string(type.payload); return;
      case TypeKind::FunctionName: text += format("func {0}", Symbol(type.payload)); return;
      case TypeKind::FixedArray:
        writeList({"[#", "]"}, type.arguments[1]);
        return write(type.element());
      case TypeKind::Nominal:
        if (types_.isFunctionType(id) || types_.isCFunction(id)) return writeFunctionType(id);
        if (type.nominal() == types_.erasedIsolate)
          return writeList(bracketsOf(TypeKind::Isolate), type.arguments);
        if (style_ == Spelling::Usual && types_.is(id, NominalKind::Lambda)) {
          text += "lambda";
          return;
        }
        if (qualifier_) text += qualifier_(*types_.nominalOf(id));
        text += spelling(types_.nominalOf(id)->name);
        if (type.arguments.empty() || types_.is(id, NominalKind::Lambda)) return;
        break;
      default: break;
    }
    writeList(bracketsOf(type.kind), type.arguments);
  }

  void writeFunctionType(TypeId id) {
    if (types_.isCFunction(id) && types_.is(types_[id].element(), TypeKind::Parameter)) {
      text += "extern func(..)";
      return;
    }
    ArrayRef<TypeId> arguments = types_.partsOfFunction(id);
    if (types_.isCFunction(id)) text += "extern ";
    if (types_.nominalOf(id)->isPureFunctionType) text += "pure ";
    writeList({"func(", ") "}, arguments.drop_back());
    write(arguments.back());
  }

  void writeList(std::pair<StringRef, StringRef> brackets, ArrayRef<TypeId> types) {
    text += brackets.first;
    llvm::interleave(types, [&](TypeId type) { write(type); }, [&] { text += ", "; });
    text += brackets.second;
  }

  const Types& types_;
  Spelling style_;
  Qualifier qualifier_;
};

} // namespace

std::string Types::name(TypeId id, Spelling style, Qualifier qualifier) const {
  NameWriter writer(*this, style, qualifier);
  writer.write(id);
  return std::move(writer.text);
}

} // namespace glen::ir
