// The function at which a program starts.
#include "sema/body/body_checker.h"
#include "sema/check.h"

namespace glen::sema {
namespace {

FunctionId addEntry(Context& context, ir::Declaration declaration) {
  declaration.name = intern("entry");
  ir::Function entry{{declaration}};
  entry.kind = ir::FunctionKind::Bridge;
  entry.generics = context.noGenerics;
  entry.signature.result.id = ir::IntType;
  return context.program.entry = context.program.functions.add(std::move(entry));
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

/// Calls the one of `tests` that is at `chosen`, where the first of them is at `first`.
Expr* callChosen(BodyChecker& checker, Expr* chosen, ArrayRef<FunctionId> tests, size_t first) {
  Location location = chosen->location;
  if (tests.empty()) return checker.nothing(location);
  if (tests.size() == 1) return checker.callPlain(tests.front(), {}, location);
  size_t half = tests.size() / 2;
  Expr* middle = checker.integer(first + half, ir::IntType, location);
  return checker.branch(
      checker.compute(ir::Operation::Less, ir::BoolType, location, {chosen, middle}),
      callChosen(checker, chosen, tests.take_front(half), first),
      callChosen(checker, chosen, tests.drop_front(half), first + half));
}

} // namespace

void declareEntry(Context& context) {
  FunctionId id = findMain(context);
  if (!id) return;
  const ir::Function& main = context.program.functions[id];
  FunctionId entry = addEntry(context, main);

  bool isCallable = main.kind == ir::FunctionKind::Ordinary && main.generics->empty() &&
                    main.signature.parameters.empty();
  Unit unit(context, entry);
  Expr* status = nullptr;
  if (isCallable) {
    BodyChecker checker(unit, entry, context.functionSources[id].file);
    status = exitStatusOf(checker, context, checker.callPlain(id, {}, main.location));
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

void declareTestEntry(Context& context) {
  FileId file(0);
  Location location(0);
  FunctionId entry = addEntry(context, context.declaration({{}, location}, file));
  Unit unit(context, entry);
  BodyChecker checker(unit, entry, file);
  SmallVector<Expr*> steps;
  Expr* chosen = checker.hold(checker.callLibrary("chosenTest", {}, location), steps);
  steps.push_back(callChosen(checker, chosen, context.program.tests, 0));
  checker.finish(checker.sequence(steps, checker.callLibrary("finishTest", {}, location)));
  unit.finish();
}

} // namespace glen::sema
