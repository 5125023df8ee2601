// The `--emit ast` dump.
#include "syntax/parse.h"

namespace glen::syntax {
namespace {

class Printer {
public:
  explicit Printer(llvm::raw_ostream& out) : out_(out) {}

  void print(const FunctionDeclaration& function, StringRef keyword, unsigned depth = 0) {
    heading(function.modifiers, keyword, function.name, depth);
    print(function.generics, depth + 1);
    print(function.parameters, function.result, depth + 1);
    print(function.body, depth + 1);
  }

  void print(const TypeDeclaration& type) {
    heading(type.modifiers, spelling(type.keyword), type.name, 0);
    print(type.generics, 1);
    for (const Variant& variant : type.variants) {
      heading({}, "variant", variant.name, 1);
      print(variant.value, 2);
      for (const Field& field : variant.fields) {
        heading({}, field.isSettable ? "settable field" : "field", field.name, 2);
        print(field.type, 3);
        print(field.defaultValue, 3);
      }
    }
    for (const FunctionDeclaration& method : type.methods) print(method, "func", 1);
  }

  void print(const AliasDeclaration& alias) {
    heading(alias.modifiers, "type", alias.name, 0);
    print(alias.generics, 1);
    print(alias.type, 1);
  }

  void print(const ImplDeclaration& impl) {
    line(0) << "impl\n";
    print(impl.generics, 1);
    print(impl.interface, 1);
    print(impl.type, 1);
  }

  void print(const ConstDeclaration& constant) {
    heading(constant.modifiers, "const", constant.name, 0);
    print(constant.type, 1);
    print(constant.value, 1);
  }

private:
  llvm::raw_ostream& line(unsigned depth) { return out_.indent(depth * 2); }

  void heading(const Modifiers& modifiers, StringRef keyword, Name name, unsigned depth) {
    line(depth);
    for (const Attribute& attribute : modifiers.attributes)
      out_ << "#!" << attribute.name.symbol << ' ';
    for (Name word : modifiers.words) out_ << word.symbol << ' ';
    out_ << keyword << (name.symbol ? " " : "") << name.symbol << '\n';
  }

  void print(const Generics& generics, unsigned depth) {
    for (const GenericParameter& parameter : generics.parameters) {
      line(depth) << (parameter.isRegion ? "region " : "generic ") << parameter.name.symbol;
      for (Name word : parameter.words) out_ << ' ' << word.symbol;
      out_ << '\n';
    }
    for (const FunctionBound& bound : generics.functions) {
      heading({}, bound.isPure ? "pure bound" : "bound", bound.name, depth);
      print(bound.parameters, bound.result, depth + 1);
    }
    for (const ImplementsBound& bound : generics.interfaces) {
      line(depth) << "implements\n";
      print(bound.type, depth + 1);
      print(bound.interface, depth + 1);
    }
  }

  void print(ArrayRef<Parameter> parameters, Node result, unsigned depth) {
    for (const Parameter& parameter : parameters) {
      heading({}, parameter.isVirtual ? "virtual parameter" : "parameter", parameter.name, depth);
      print(parameter.type, depth + 1);
      print(parameter.defaultValue, depth + 1);
    }
    if (result) line(depth) << "result\n";
    print(result, depth + 1);
  }

  void print(Node node, unsigned depth) {
    static constexpr const char* kindNames[] = {
#define GLEN_NODE(Kind) #Kind,
#include "syntax/node_kinds.def"
    };
    if (!node) return;
    line(depth) << kindNames[static_cast<size_t>(node.kind())];
    if (!node.has(NodeFlag::None)) out_ << ' ' << flagName(node);
    if (node.symbol()) (out_ << " \"").write_escaped(spelling(node.symbol())) << '"';
    out_ << '\n';
    print(node.qualifier(), depth + 1);
    for (Node child : node.children()) print(child, depth + 1);
  }

  static StringRef flagName(Node node) {
    switch (node.kind()) {
      case NodeKind::RefType: return "readonly";
      case NodeKind::ArrayType: return "shared";
      case NodeKind::Binding: return node.has(NodeFlag::ByRef) ? "ref" : "scoped";
      case NodeKind::Block: return "valued";
      case NodeKind::Foreach: return "parallel";
      case NodeKind::FunctionType: return "pure";
      case NodeKind::RangePattern: return "inclusive";
      default: return "negative";
    }
  }

  llvm::raw_ostream& out_;
};

} // namespace

void print(const File& file, llvm::function_ref<bool(StringRef)> isWanted, llvm::raw_ostream& out) {
  Printer printer(out);
  for (const TypeDeclaration& type : file.types)
    if (isWanted(spelling(type.name.symbol))) printer.print(type);
  for (const AliasDeclaration& alias : file.aliases)
    if (isWanted(spelling(alias.name.symbol))) printer.print(alias);
  for (const ImplDeclaration& impl : file.impls)
    if (isWanted(spelling(impl.type.symbol()))) printer.print(impl);
  for (const ConstDeclaration& constant : file.constants)
    if (isWanted(spelling(constant.name.symbol))) printer.print(constant);
  for (const FunctionDeclaration& function : file.functions)
    if (isWanted(spelling(function.name.symbol))) printer.print(function, "func");
  for (const FunctionDeclaration& test : file.tests)
    if (isWanted(spelling(test.name.symbol))) printer.print(test, "test");
}

} // namespace glen::syntax
