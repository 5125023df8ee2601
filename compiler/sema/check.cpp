#include "sema/check.h"

#include "sema/index/indexer.h"
#include "support/internal_error.h"
#include "support/limits.h"

namespace glen::sema {

std::unique_ptr<ir::Program> check(const Input& input, Diagnostics& diagnostics, Index* index) {
  auto program = std::make_unique<ir::Program>();
  program->packages = input.packages;
  program->types.onFull = [&diagnostics] {
    diagnostics.error(ErrorKind::LimitSize, WorkingOn::innermost(),
                      format("with this, the program has more than {0} types", limits::Types));
  };
  Context context(input, *program, diagnostics);
  context.index = index;
  declareTypes(context);
  program->sharedLocal = context.library.sharedLocal;
  declareFunctions(context);
  declareImpls(context);
  checkDerives(context);

  auto isAlwaysChecked = [&](FileId file) {
    return input.checksWholeLibrary || !input.packages[input.files[file].package].isLibrary;
  };
  for (ConstId id : context.consts.ids())
    if (isAlwaysChecked(context.consts[id].file)) checkConst(context, id, {});
  for (FunctionId id : context.functionSources.ids()) {
    const FunctionSource& source = context.functionSources[id];
    if ((source.syntax || source.value) && isAlwaysChecked(source.file)) context.require(id);
  }
  input.runsTests ? declareTestEntry(context) : declareEntry(context);
  for (; !context.bodiesToCheck.empty(); context.bodiesToCheck.pop_front())
    checkBody(context, context.bodiesToCheck.front());
  warnOfUnusedDeclarations(context);
  if (index) finishIndex(context);
  return program;
}

} // namespace glen::sema
