#include "sema/constants/fold.h"
#include "sema/declare/c_types.h"
#include "sema/declare/generics_builder.h"
#include "support/internal_error.h"

#include "llvm/ADT/StringSwitch.h"

namespace glen::sema {
namespace {

using ir::FunctionKind;

ir::Role roleNamed(StringRef name) {
  return llvm::StringSwitch<ir::Role>(name)
      .Case("Maps", ir::Role::Maps)
      .Case("Filters", ir::Role::Filters)
      .Case("Grows", ir::Role::Grows)
      .Case("ShowsCapacity", ir::Role::ShowsCapacity)
      .Default(ir::Role::None);
}

ir::Builtin builtinNamed(Symbol name) {
  return llvm::StringSwitch<ir::Builtin>(spelling(name))
#define GLEN_BUILTIN(Name, text) .Case(text, ir::Builtin::Name)
#include "ir/builtins.def"
      .Default(ir::Builtin::None);
}

class FunctionDeclarer {
public:
  explicit FunctionDeclarer(Context& context)
      : context_(context), program_(context.program), types_(context.types) {}

  void run() {
    for (FunctionId id : context_.functionSources.ids())
      drops_[context_.functionSources[id].syntax] = id;
    for (NominalId id : types_.nominals.ids()) declareMembers(id);
    for (FileId file : context_.input.files.ids()) {
      const syntax::File& syntax = context_.input.files[file].syntax;
      for (const syntax::FunctionDeclaration& function : syntax.functions) declare(function, file);
      for (const syntax::FunctionDeclaration& test : syntax.tests) declareTest(test, file);
    }
    program_.isolates.newState = context_.libraryFunction("newOpenState");
    program_.isolates.open = context_.libraryFunction("openIsolate");
    program_.isolates.close = context_.libraryFunction("closeIsolate");
  }

private:
  void declareMembers(NominalId id) {
    const TypeSource& source = context_.typeSources[id];
    for (size_t variant : llvm::seq(source.syntax->variants.size()))
      declareConstructor(id, variant);
    for (const syntax::FunctionDeclaration& method : source.syntax->methods)
      declare(method, source.file, id);
  }

  void declareConstructor(NominalId id, size_t position) {
    const TypeSource& source = context_.typeSources[id];
    ir::Nominal& nominal = types_.nominals[id];
    ir::Variant& variant = nominal.variants[position];
    ir::Function function{{context_.declaration(source.syntax->variants[position].name, source.file,
                                                nominal.isPrivate)}};
    function.kind = FunctionKind::Constructor;
    function.generics = nominal.generics;
    function.nominal = id;
    function.position = position;
    function.signature.result.id = nominal.self;
    for (const ir::Field& field : variant.fields) {
      function.signature.parameters.push_back({field.name, field.location, field.type});
      function.isPrivate |= field.isPrivate;
    }
    declareDefaults(function, source.syntax->variants[position].fields, source.file);
    variant.constructor = program_.functions.add(std::move(function));
    if (!nominal.isUnion) publish(variant.constructor, source.file);
  }

  /// `written` are the fields or the parameters. A default for a reference gives an owner to lend.
  template <typename Written>
  void declareDefaults(ir::Function& function, const std::vector<Written>& written, FileId file) {
    for (auto [parameter, syntax] : llvm::zip(function.signature.parameters, written)) {
      if (!syntax.defaultValue) continue;
      ir::Function giver{{context_.declaration(
          {parameter.name ? parameter.name : function.name, syntax.defaultValue.location()},
          file)}};
      giver.generics = function.generics;
      giver.signature.result.id = types_.unborrowed(parameter.type.id);
      parameter.defaultValue = program_.functions.add(std::move(giver));
      context_.functionSources.grow(parameter.defaultValue) = {.file = file,
                                                               .value = syntax.defaultValue};
    }
  }

  void declareTest(const syntax::FunctionDeclaration& syntax, FileId file) {
    ir::Function function{{context_.declaration(syntax.name, file)}};
    function.kind = FunctionKind::Test;
    function.generics = context_.noGenerics;
    program_.tests.push_back(program_.functions.add(std::move(function)));
    context_.functionSources.grow(program_.tests.back()) = {&syntax, file};
  }

  /// `interface` is given for a function that stands inside its braces.
  void declare(const syntax::FunctionDeclaration& syntax, FileId file, NominalId interface = {}) {
    WorkingOn working(syntax.name.location);
    FunctionId id = drops_.lookup(&syntax);
    if (!id) id = program_.functions.add({});
    ir::Function& function = program_.functions[id];
    const syntax::Modifiers& modifiers = syntax.modifiers;
    function = {{context_.declaration(syntax.name, file, modifiers.has(word::Priv))}};
    function.isUnsafe = modifiers.has(word::Unsafe);
    function.isExported = modifiers.has(word::Exported) && function.name != word::Main;
    function.linkName = function.name;
    if (modifiers.has(word::Extern)) function.kind = FunctionKind::Extern;
    if (modifiers.has(word::Abstract) || interface) function.kind = FunctionKind::Virtual;
    for (const syntax::Attribute& attribute : modifiers.attributes) apply(attribute, function);

    resolveSignature(function, syntax, file, interface);
    declareDefaults(function, syntax.parameters, file);
    checkBodyPresence(function, syntax);
    if (syntax.isVariadic) makeVariadic(function);
    if (function.kind == FunctionKind::Virtual) declareMethod(id, syntax, interface);
    if (function.kind == FunctionKind::Extern || function.isExported) checkCInterface(function);
    if (function.kind == FunctionKind::Ordinary)
      context_.functionSources.grow(id) = {&syntax, file};
    if (checkUnique(function, file)) publish(id, file);
  }

  void apply(const syntax::Attribute& attribute, ir::Function& function) {
    StringRef name = spelling(attribute.name.symbol);
    bool isExtern = function.kind == FunctionKind::Extern;
    if (name == "Inline") {
      function.inlining = ir::Inlining::Always;
    } else if (name == "NoInline") {
      function.inlining = ir::Inlining::Never;
    } else if (name == "Cold" && program_.isLibrary(function)) {
      function.inlining = ir::Inlining::Never;
      function.isCold = true;
    } else if (name == "Symbol" && isExtern && attribute.argument()) {
      function.linkName = attribute.argument();
    } else if (name == "Sealed" && isExtern && program_.isLibrary(function)) {
      function.isSealed = true;
    } else if (name == "Quiet" && isExtern && program_.isLibrary(function)) {
      function.isSealed = function.isQuiet = true;
    } else if (roleNamed(name) != ir::Role::None && program_.isLibrary(function)) {
      function.role = roleNamed(name);
    } else if (name == "Builtin" && program_.isLibrary(function) &&
               builtinNamed(attribute.argument()) != ir::Builtin::None) {
      function.kind = FunctionKind::Builtin;
      function.builtin = builtinNamed(attribute.argument());
    } else {
      context_.diagnostics
          .error(ErrorKind::SyntaxModifier, attribute.name.location,
                 format("`#!{0}` does not apply to this function", name))
          .help("a function may be `#!Inline` or `#!NoInline`");
    }
  }

  void resolveSignature(ir::Function& function, const syntax::FunctionDeclaration& syntax,
                        FileId file, NominalId interface) {
    ir::Generics generics;
    GenericsBuilder builder(context_, file, generics);
    bool isPure = syntax.modifiers.has(word::Pure);
    if (interface) builder.declareParameters(context_.typeSources[interface].syntax->generics);
    builder.declareParameters(syntax.generics);
    for (const syntax::Parameter& parameter : syntax.parameters)
      builder.inheritPromises(parameter.type);
    builder.declareBounds(syntax.generics, isPure);
    function.signature = builder.resolveSignature(syntax.parameters, syntax.result, isPure);
    for (const ir::Parameter& parameter : function.signature.parameters)
      builder.inheritBounds(parameter.type, isPure);
    builder.shareBoundsWith(function.signature.result);
    bool isPlain = generics.empty() && generics.regions.empty() && generics.interfaces.empty();
    function.generics = isPlain ? context_.noGenerics : program_.addGenerics(std::move(generics));
  }

  void reject(const ir::Function& function, StringRef message, StringRef help = "") {
    context_.diagnostics.error(ErrorKind::TypeSignature, function.location, message.str())
        .help(help.str());
  }

  void makeVariadic(ir::Function& function) {
    if (function.kind != FunctionKind::Extern)
      return reject(function, "only an `extern func` takes `...`", "take a span or a list");
    function.fixedParameters = function.signature.parameters.size();
    function.isUnsafe = true;
    context_.variadicNames.insert(function.name);
  }

  void checkBodyPresence(const ir::Function& function, const syntax::FunctionDeclaration& syntax) {
    bool isVirtual = llvm::any_of(syntax.parameters, [](const auto& p) { return p.isVirtual; });
    if (isVirtual && function.kind != FunctionKind::Virtual)
      reject(function,
             "only an interface's function or an `abstract func` has a `virtual` parameter");
    else if (function.kind == FunctionKind::Ordinary && !syntax.hasBody)
      reject(function, "this function has no body",
             "a function that C defines is an `extern func`");
    else if (function.kind != FunctionKind::Ordinary && syntax.hasBody)
      reject(function, "an `extern` or `abstract` function has no body");
  }

  void declareMethod(FunctionId id, const syntax::FunctionDeclaration& syntax,
                     NominalId enclosing) {
    ir::Function& function = program_.functions[id];
    auto isVirtual = [](const syntax::Parameter& parameter) { return parameter.isVirtual; };
    if (llvm::count_if(syntax.parameters, isVirtual) != 1)
      return reject(function, "an interface's function has one `virtual` parameter");
    function.virtualParameter =
        llvm::find_if(syntax.parameters, isVirtual) - syntax.parameters.begin();
    TypeId self =
        types_.unborrowed(function.signature.parameters[function.virtualParameter].type.id);
    if (self == ir::ErrorType) return;

    function.nominal = types_[self].nominal();
    if (!function.nominal || !types_.nominalOf(self)->isInterface() ||
        (enclosing && enclosing != function.nominal))
      return reject(function,
                    "the `virtual` parameter must be the interface, or a reference to it");
    ir::Nominal& interface = types_.nominals[function.nominal];
    if (!enclosing && (!interface.isSealed || interface.package != function.package)) {
      return reject(function, "only a sealed interface of this package takes an `abstract func`",
                    format("move it between the braces of `{0}`", interface.name));
    }
    function.position = interface.methods.size();
    interface.methods.push_back(id);
  }

  void checkCInterface(ir::Function& function) {
    if (!function.generics->empty()) return reject(function, "C has no generic functions");
    auto check = [&](TypeId type, Location location) {
      if (type == ir::StrType && program_.isLibrary(function)) return;
      if (std::optional<Diagnostic> error = checkCType(types_, type, location))
        context_.diagnostics.report(std::move(*error));
      function.isUnsafe |= function.kind == FunctionKind::Extern && holdsAddress(types_, type);
    };
    for (const ir::Parameter& parameter : function.signature.parameters)
      check(parameter.type.id, parameter.location);
    check(function.signature.result.id, function.location);
    if (!program_.isLibrary(function) && spelling(function.linkName).starts_with("glen_"))
      reject(function, "C names that start with `glen_` belong to the runtime");
    else if (function.isExported)
      checkExportedName(function);
  }

  void checkExportedName(const ir::Function& function) {
    auto [first, isNew] = exported_.try_emplace(function.name, function.location);
    if (isOperatorName(function.name)) {
      reject(function, "this name cannot be exported to C");
    } else if (!isNew) {
      context_.diagnostics
          .error(ErrorKind::NameDuplicate, function.location,
                 format("C has no overloads, and `{0}` is exported twice", function.name))
          .note(first->second, "the first is here");
    }
  }

  bool checkUnique(const ir::Function& function, FileId file) {
    Context::GeneratedKey key{function.name.index, file.index};
    for (const ir::Parameter& parameter : function.signature.parameters) {
      if (types_[parameter.type.id].hasError) return true;
      key.append({parameter.type.id.index, parameter.isLive});
    }
    if (!function.generics->empty()) return true;
    auto [first, isNew] = signatures_.try_emplace(std::move(key), function.location);
    if (isNew) return true;
    context_.diagnostics
        .error(ErrorKind::NameDuplicate, function.location,
               format("`{0}` is declared twice with these parameters", function.name))
        .note(first->second, "the first declaration is here");
    return false;
  }

  void publish(FunctionId id, FileId file) {
    const ir::Function& function = program_.functions[id];
    context_.names.declare(Namespace::Function, function.name,
                           {id.index, file, function.location, function.isPrivate});
  }

  Context& context_;
  ir::Program& program_;
  ir::Types& types_;
  DenseMap<const syntax::FunctionDeclaration*, FunctionId> drops_;
  DenseMap<Symbol, Location> exported_;
  std::map<Context::GeneratedKey, Location> signatures_;
};

} // namespace

void declareFunctions(Context& context) { FunctionDeclarer(context).run(); }

} // namespace glen::sema
