// Constants, and the program's entry.
#include "sema/body_checker.h"
#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

FunctionId addFunction(Context& context, ir::Declaration declaration, ir::FunctionKind kind) {
  ir::Function function{{declaration}};
  function.kind = kind;
  function.generics = context.noGenerics;
  return context.program.functions.add(std::move(function));
}

bool checkConstType(Context& context, const Const& constant) {
  ir::Types& types = context.types;
  bool isSpan = types.is(constant.type, TypeKind::ReadOnlySpan);
  if (types.traits(isSpan ? types[constant.type].element() : constant.type).isImmutable)
    return true;
  context.diagnostics
      .error(ErrorKind::TypeNotImmutable, constant.syntax->name.location,
             format("a constant cannot be a `{0}`, which is mutable", types.name(constant.type)))
      .help("a constant is immutable, or a `ReadOnlySpan` of something immutable");
  return false;
}

/// Checks the value, and decides whether the constant needs a global.
void checkInitializer(Context& context, Const& constant) {
  const syntax::ConstDeclaration& syntax = *constant.syntax;
  ir::Declaration declaration = context.declaration(syntax.name, constant.file);
  FunctionId initializer = addFunction(context, declaration, ir::FunctionKind::Initializer);
  ir::Signature& signature = context.program.functions[initializer].signature;
  signature.result.id = {};
  TypeResolver resolver(context, constant.file, *context.noGenerics);
  TypeId declared = syntax.type ? resolver.resolve(syntax.type).id : TypeId();

  Unit unit(context, initializer);
  BodyChecker checker(unit, initializer, constant.file);
  Expr* value = checker.checkValue(syntax.value, declared);
  Expr* converted = declared ? checker.coerce(value, declared, Passing::Argument) : value;
  constant.type = converted->type;
  // A span is made afresh at each use, from a global that holds its elements.
  bool isViewed = context.types[constant.type].isSpan() && !context.types[value->type].isSpan();
  bool isValid = !context.types[constant.type].hasError && checkConstType(context, constant);
  if (isValid && converted->is(ir::Op::Constant)) {
    constant.value = converted->constant;
  } else if (isValid) {
    Expr* stored = isViewed ? value : converted;
    constant.global = context.program.globals.add({declaration, stored->type, initializer});
    checker.finish(stored);
    signature.result.id = stored->type;
  }
  unit.finish();
}

FunctionId findMain(Context& context) {
  FunctionId main;
  for (const Names::Entry& entry : context.names.all(Namespace::Function, word::Main)) {
    const ir::Function& function = context.program.functions[FunctionId(entry.index)];
    if (function.package.index != 0) continue;
    if (main) {
      context.diagnostics.error(ErrorKind::NameMain, function.location, "there are two `main`s")
          .note(context.program.functions[main].location, "the other is here")
          .help("a folder is one program; to build one file alone, name that file");
      return {};
    }
    main = FunctionId(entry.index);
  }
  return main;
}

/// The exit status that the result of `main` stands for, or null if it stands for none.
Expr* exitStatusOf(BodyChecker& checker, Context& context, Expr* result) {
  const ir::Type& type = context.types[result->type];
  Location location = result->location;
  if (type.isInteger()) return checker.instruction(ir::Op::Convert, ir::IntType, location, result);
  if (result->type == ir::VoidType || result->type == ir::NeverType || type.hasError)
    return checker.sequence(result, checker.integer(0, ir::IntType, location));
  if (type.nominal() == context.library.result && type.element() == ir::VoidType)
    return checker.callLibrary("exitStatus", result, location);
  return nullptr;
}

} // namespace

void checkConst(Context& context, ConstId id, Location use) {
  Const& constant = context.consts[id];
  Symbol name = constant.syntax->name.symbol;
  if (constant.progress == Progress::Started) {
    context.diagnostics.error(ErrorKind::TypeConstantCycle, use,
                              format("`{0}` is needed to compute itself", name));
  }
  if (constant.progress != Progress::NotStarted) return;
  if (context.resolutionDepth > limits::ResolutionDepth) {
    context.diagnostics.error(ErrorKind::LimitNesting, use,
                              format("too many constants wait for `{0}`", name));
    return;
  }
  llvm::SaveAndRestore depth(context.resolutionDepth, context.resolutionDepth + 1);
  constant.progress = Progress::Started;
  checkInitializer(context, constant);
  constant.progress = Progress::Finished;
}

void declareEntry(Context& context) {
  FunctionId id = findMain(context);
  if (!id) return;
  const ir::Function& main = context.program.functions[id];
  FunctionId entry = addFunction(context, main, ir::FunctionKind::Bridge);
  context.program.functions[entry].name = intern("entry");
  context.program.functions[entry].signature.result.id = ir::IntType;
  context.program.entry = entry;

  bool isCallable = main.kind == ir::FunctionKind::Ordinary && main.generics->empty() &&
                    main.signature.parameters.empty();
  Unit unit(context, entry);
  Expr* status = nullptr;
  if (isCallable) {
    BodyChecker checker(unit, entry, context.functionSources[id].file);
    Expr* result = checker.instruction(ir::Op::Call, main.signature.result.id, main.location);
    result->callee = context.program.arena.make(ir::Callee{.function = id});
    status = exitStatusOf(checker, context, result);
    if (status) checker.finish(status);
  }
  if (!status) {
    context.diagnostics
        .error(ErrorKind::TypeSignature, main.location,
               "`main` takes nothing, and gives nothing, an integer or a `Result<void, E>`")
        .help("`args()` gives the program's arguments");
  }
  unit.finish();
}

} // namespace glen::sema
