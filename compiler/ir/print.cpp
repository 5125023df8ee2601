#include "ir/print.h"

namespace glen::ir {
namespace {

std::string typeList(const Types& types, ArrayRef<TypeId> list) {
  if (list.empty()) return "";
  return "<" + commaList(list, [&](TypeId type) { return types.name(type); }) + ">";
}

StringRef operationName(Operation operation) {
  static constexpr const char* names[] = {"add", "sub", "mul", "div", "rem", "and", "or",
                                          "xor", "shl", "shr", "not", "lt",  "le",  "gt",
                                          "ge",  "eq",  "ne",  "neg", "inc"};
  return names[static_cast<size_t>(operation)];
}

class Printer {
public:
  Printer(const Program& program, const Function& function, const PrintStyle& style,
          llvm::raw_ostream& out)
      : program_(program), types_(program.types), function_(function), body_(*function.body),
        style_(style), out_(out) {}

  void print(FunctionId id) {
    auto parameters = llvm::seq(function_.signature.parameters.size());
    out_ << "func " << style_.functionName(id) << style_.generics << '('
         << commaList(parameters, [&](size_t index) { return definition(LocalId(index)); }) << ") "
         << style_.resultType;
    if (!function_.generics->bounds.empty()) {
      out_ << " where " << commaList(function_.generics->bounds, [&](const Bound& bound) {
        return "func " + describeSignature(types_, bound.name, bound.signature);
      });
    }
    out_ << " {\n";
    for (BlockId block : body_.blocks.ids()) {
      out_ << 'b' << block.index << ":\n";
      for (const Instruction& instruction : body_.blocks[block].instructions) print(instruction);
    }
    out_ << "}\n";
  }

private:
  /// Temporaries are numbered as they appear, and a name's second local is `name#2`.
  std::string name(LocalId id) {
    std::string& text = names_.grow(id);
    if (!text.empty()) return text;
    Symbol symbol = body_.locals[id].name;
    unsigned count = ++nameCounts_[symbol];
    if (!symbol) return text = format("%{0}", count);
    return text = count == 1 ? spelling(symbol).str() : format("{0}#{1}", symbol, count);
  }

  std::string definition(LocalId id) {
    std::string text = name(id) + " " + style_.localType(id);
    uint16_t depth = body_.locals[id].frozenAtDepth;
    if (depth == Local::NeverFrozen) return text;
    return depth == 0 ? text + " [frozen]" : format("{0} [frozen at depth {1}]", text, depth);
  }

  std::string describe(const Place& place) {
    std::string text = name(place.base);
    for (const Projection& projection : place.projections) {
      if (projection.kind == Projection::Kind::Deref)
        text += ".*";
      else if (projection.kind == Projection::Kind::Element)
        text += "[" + name(projection.position()) + "]";
      else if (projection.variant == 0)
        text += format(".{0}", projection.index);
      else
        text += format(".{0}:{1}", projection.variant, projection.index);
    }
    return text;
  }

  static std::string describe(const Constant& constant) {
    switch (constant.kind) {
      case Constant::Kind::Integer: return std::to_string(static_cast<int64_t>(constant.integer));
      case Constant::Kind::Float: return format("{0:e}", constant.real);
      case Constant::Kind::Aggregate:
        return "[" + commaList(constant.parts, [](auto* part) { return describe(*part); }) + "]";
      case Constant::Kind::String: break;
    }
    std::string text;
    llvm::raw_string_ostream(text).write_escaped(spelling(constant.text));
    return "\"" + text + "\"";
  }

  std::string describe(const Callee& callee) {
    if (callee.bound) return format("bound {0}", function_.generics->bounds[callee.bound].name);
    std::string text =
        style_.functionName(callee.function) + typeList(types_, callee.typeArguments);
    if (callee.witnesses.empty()) return text;
    return text + " {" + commaList(callee.witnesses, style_.functionName) + "}";
  }

  /// What an instruction holds besides its place, operands and targets.
  std::string detail(const Instruction& instruction) {
    const Detail& detail = instruction.detail;
    switch (detail.kind()) {
      case Detail::Kind::Constant: return describe(detail.constant());
      case Detail::Kind::Global: return spelling(program_.globals[detail.global()].name).str();
      case Detail::Kind::Type: return types_.name(detail.type());
      case Detail::Kind::Callee: return describe(detail.callee());
      case Detail::Kind::Construction: {
        const Nominal* nominal = types_.nominalOf(body_.locals[instruction.result].type);
        return nominal ? spelling(nominal->variants[detail.construction().variant].name).str() : "";
      }
      case Detail::Kind::None:
      case Detail::Kind::Operation:
      case Detail::Kind::IsolateProof:
      case Detail::Kind::Permission: break;
    }
    return "";
  }

  void print(const Instruction& instruction) {
    out_ << "  ";
    if (instruction.result) out_ << definition(instruction.result) << " = ";
    out_ << (instruction.op == Op::Compute ? operationName(instruction.detail.operation())
                                           : opName(instruction.op));
    SmallVector<std::string> parts;
    if (std::string text = detail(instruction); !text.empty()) parts.push_back(text);
    if (instruction.op == Op::Init)
      parts.push_back(definition(instruction.place.base));
    else if (instruction.place.base)
      parts.push_back(describe(instruction.place));
    for (LocalId operand : instruction.operands) parts.push_back(name(operand));
    for (BlockId target : instruction.targets)
      if (target) parts.push_back(format("b{0}", target.index));
    out_ << (parts.empty() ? "" : " ") << llvm::join(parts, ", ");
    if (instruction.pureBlock) out_ << " [depth " << body_.depthOf(instruction.pureBlock) << ']';
    out_ << '\n';
  }

  const Program& program_;
  const Types& types_;
  const Function& function_;
  const Body& body_;
  const PrintStyle& style_;
  llvm::raw_ostream& out_;
  IdVector<LocalId, std::string> names_;
  DenseMap<Symbol, unsigned> nameCounts_;
};

} // namespace

std::string describeSignature(const Types& types, Symbol name, const Signature& signature,
                              const Generics* generics) {
  std::string parameters = commaList(signature.parameters, [&](const Parameter& parameter) {
    std::string type = types.name(parameter.type.id);
    return parameter.name ? format("{0} {1}", parameter.name, type) : type;
  });
  return format("{0}{1}({2}) {3}", name, generics ? typeList(types, generics->parameters) : "",
                parameters, types.name(signature.result.id));
}

PrintStyle genericStyle(const Program& program, const Function& function) {
  auto functionName = [&program](FunctionId id) {
    const Function& named = program.functions[id];
    return format(named.kind == FunctionKind::Adapter ? "adapter.{0}" : "{0}", named.name);
  };
  auto localType = [&](LocalId id) { return program.types.name(function.body->locals[id].type); };
  return {.functionName = functionName,
          .localType = localType,
          .generics = typeList(program.types, function.generics->parameters),
          .resultType = program.types.name(function.signature.result.id)};
}

void print(const Program& program, const Function& function, FunctionId id, const PrintStyle& style,
           llvm::raw_ostream& out) {
  Printer(program, function, style, out).print(id);
}

} // namespace glen::ir
