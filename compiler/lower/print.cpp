// What `--emit lowered` shows. Constants and addresses are written where they are used.
#include "lower/lower.h"

namespace glen::lower {
namespace {

constexpr const char* BinaryNames[] = {
#define GLEN_BINARY(Name, text) text,
#include "lower/operations.def"
};
constexpr const char* ComparisonNames[] = {
#define GLEN_COMPARISON(Name, text) text,
#include "lower/operations.def"
};
constexpr const char* CastNames[] = {
#define GLEN_CAST(Name, text) text,
#include "lower/operations.def"
};
constexpr const char* IntrinsicNames[] = {
#define GLEN_INTRINSIC(Name, text) text,
#include "lower/operations.def"
};

class Printer {
public:
  Printer(const Module& module, const Function& function)
      : module_(module), function_(function), body_(function.body),
        names_(body_.instructions.size()) {}

  void print(llvm::raw_ostream& out) {
    auto parameters = llvm::map_range(llvm::enumerate(function_.parameters), [&](auto each) {
      return format("{0} {1}", text(Argument{static_cast<uint32_t>(each.index())}),
                    nameOf(each.value().type));
    });
    out << format("func {0}({1})", function_.symbol, llvm::join(parameters, ", "));
    for (const Parameter& result : function_.results) out << ' ' << nameOf(result.type);
    out << '\n';
    for (ValueId id : body_.instructions.ids()) print(id, out);
    out << '\n';
  }

private:
  void print(ValueId id, llvm::raw_ostream& out) {
    const Instruction& instruction = body_.instructions[id];
    const Operation& operation = instruction.operation;
    std::string line = std::visit([&](const auto& each) { return text(each); }, operation);
    if (std::holds_alternative<Label>(operation)) {
      out << line << '\n';
      return;
    }
    if (!takesCode(operation) && !std::holds_alternative<Slot>(operation) &&
        instruction.type != Void) {
      names_[id] = line;
      return;
    }
    const auto* call = std::get_if<Call>(&operation);
    out << "  ";
    if (instruction.type != Void || (call && !module_.functions[call->callee].results.empty())) {
      names_[id] = format("%{0}", nextNumber_++);
      out << names_[id] << (instruction.type == Void ? "" : " " + nameOf(instruction.type))
          << " = ";
    }
    out << line << '\n';
  }

  std::string list(ArrayRef<ValueId> values) const {
    SmallVector<StringRef> names;
    for (ValueId value : values)
      if (value) names.push_back(names_[value]);
    return llvm::join(names, ", ");
  }

  std::string name(BlockId id) const {
    const BlockName& block = body_.blocks[id];
    return block.number ? format("{0}{1}", block.name, *block.number)
                        : format("{0}.{1}", block.name, id.index);
  }

  std::string frozen(ScopeListId scopes) const {
    if (!scopes) return "";
    auto numbers = llvm::map_range(body_.scopeLists[scopes],
                                   [](ScopeId scope) { return std::to_string(scope.index); });
    return format(" frozen({0})", llvm::join(numbers, ", "));
  }

  std::string describe(const Access& access) const {
    return (access.aliasClass ? format(" [{0}]", module_.aliasClasses[access.aliasClass].name)
                              : "") +
           frozen(access.frozenIn);
  }

  std::string text(const Argument& op) const {
    return format("%{0}.{1}", spelling(function_.parameters[op.position].name), op.position);
  }
  static std::string text(const IntegerConstant& op) { return std::to_string(op.bits); }
  static std::string text(const FloatConstant& op) { return format("{0:e}", op.value); }
  std::string text(const DataAddress& op) const { return "@" + module_.data[op.data].name; }
  std::string text(const FunctionAddress& op) const {
    return "@" + module_.functions[op.function].symbol;
  }
  static std::string text(const Slot& op) {
    return format("slot {0} bytes{1}{2}", op.bytes, op.name ? " for " : "", spelling(op.name));
  }
  std::string text(const Binary& op) const {
    return format("{0}{1}{2} {3}", BinaryNames[llvm::to_underlying(op.op)],
                  op.noWrap.asUnsigned ? " nuw" : "", op.noWrap.asSigned ? " nsw" : "",
                  list({op.left, op.right}));
  }
  std::string text(const Compare& op) const {
    return format("{0} {1}", ComparisonNames[llvm::to_underlying(op.comparison)],
                  list({op.left, op.right}));
  }
  std::string text(const Cast& op) const {
    return format("{0} {1}", CastNames[llvm::to_underlying(op.kind)], list(op.value));
  }
  std::string text(const Select& op) const {
    return "select " + list({op.condition, op.ifTrue, op.ifFalse});
  }
  std::string text(const Intrinsic& op) const {
    return format("{0}({1})", IntrinsicNames[llvm::to_underlying(op.kind)], list(op.operands));
  }
  std::string text(const Offset& op) const {
    return format("offset {0} + {1}{2}", list(op.base), list(op.index),
                  op.stride == 1 ? "" : format(" * {0}", op.stride));
  }
  std::string text(const MaskAddress& op) const {
    return format("mask {0}, {1:x}", list(op.address), op.mask);
  }
  std::string text(const Load& op) const {
    return "load " + list(op.address) + describe(op.access);
  }
  std::string text(const Store& op) const {
    return "store " + list({op.address, op.value}) + describe(op.access);
  }
  std::string text(const CopyBytes& op) const {
    return "copy " + list({op.target, op.source, op.count});
  }
  std::string text(const ZeroBytes& op) const { return "zero " + list({op.target, op.count}); }
  std::string text(const GrowStack& op) const { return "grow_stack " + list(op.count); }
  static std::string text(const OpenScope& op) { return format("open_scope {0}", op.scope.index); }
  std::string text(const Call& op) const {
    return format("call {0}({1}){2}", module_.functions[op.callee].symbol, list(op.arguments),
                  frozen(op.frozenIn));
  }
  std::string text(const CallResult& op) const {
    return format("result {0} of {1}", op.position, list(op.call));
  }
  std::string text(const DeclareVariable& op) const {
    return format("declare {0}, {1}", function_.debug->variables[op.variable].name, list(op.slot));
  }
  std::string text(const Label& op) const { return name(op.block) + ":"; }
  std::string text(const Jump& op) const { return "jump " + name(op.target); }
  std::string text(const Branch& op) const {
    return format("branch {0}, {1}, {2}", list(op.condition), name(op.ifTrue), name(op.ifFalse));
  }
  std::string text(const Switch& op) const {
    std::string line = "switch " + list(op.value);
    for (SwitchCase each : op.cases) line += format(", {0}: {1}", each.value, name(each.target));
    return line + ", else " + name(op.otherwise);
  }
  std::string text(const Return& op) const {
    return op.values.empty() ? "return" : "return " + list(op.values);
  }
  static std::string text(const Unreachable& /*op*/) { return "unreachable"; }

  const Module& module_;
  const Function& function_;
  const Body& body_;
  IdVector<ValueId, std::string> names_;
  size_t nextNumber_ = 0;
};

} // namespace

std::string nameOf(Scalar scalar) {
  if (scalar.kind == Scalar::Kind::Void) return "void";
  if (scalar.kind == Scalar::Kind::Pointer) return "ptr";
  std::string lane =
      format("{0}{1}", scalar.kind == Scalar::Kind::Float ? "f" : "i", unsigned{scalar.bits});
  return scalar.isVector() ? format("{0}x{1}", lane, unsigned{scalar.lanes}) : lane;
}

void print(const Module& module, const Function& function, llvm::raw_ostream& out) {
  Printer(module, function).print(out);
}

} // namespace glen::lower
