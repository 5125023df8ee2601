// Checks the initializers of constants.
#include "sema/body/body_checker.h"
#include "support/limits.h"

#include "sema/constants/evaluate.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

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
  ir::Function function{{declaration}};
  function.kind = ir::FunctionKind::Initializer;
  function.generics = context.noGenerics;
  FunctionId initializer = context.program.functions.add(std::move(function));
  ir::Signature& signature = context.program.functions[initializer].signature;
  signature.result.id = {};
  TypeResolver resolver(context, constant.file, *context.noGenerics);
  TypeId declared = syntax.type ? resolver.resolve(syntax.type).id : TypeId();

  Unit unit(context, initializer);
  BodyChecker checker(unit, initializer, constant.file);
  Expr* value = checker.checkValue(syntax.value, declared);
  Expr* converted = declared ? checker.coerce(value, declared, Passing::Argument) : value;
  constant.type = converted->type;
  // A span is made afresh at each use, from a literal or a global that holds its elements.
  bool isViewed = context.types[constant.type].isSpan() && !context.types[value->type].isSpan();
  Expr* stored = isViewed && !converted->is(ir::Op::Constant) ? value : converted;
  bool isValid = !context.types[constant.type].hasError && checkConstType(context, constant);
  if (isValid && stored->is(ir::Op::Constant)) {
    constant.value = &stored->detail.constant();
  } else if (isValid) {
    constant.global = context.program.globals.add({declaration, stored->type, initializer});
    checker.finish(stored);
    signature.result.id = stored->type;
  }
  unit.finish();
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
  size_t errorsBefore = context.diagnostics.count();
  if (std::optional<TypedInteger> known = evaluate(context, constant)) {
    constant.type = known->type;
    constant.value = context.program.arena.make(
        ir::Constant{.kind = ir::Constant::Kind::Integer, .integer = known->bits});
  } else {
    checkInitializer(context, constant);
  }
  context.brokenConsts += context.diagnostics.count() > errorsBefore ? 1 : 0;
  constant.progress = Progress::Finished;
}

} // namespace glen::sema
