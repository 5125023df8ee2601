#include "sema/calls/trial.h"

#include "support/limits.h"

namespace glen::sema {

Trial::Trial(Unit& unit)
    : unit_(unit), errors_(unit.context.diagnostics.count()),
      occurrences_(unit.context.index ? unit.context.index->occurrences.size() : 0),
      brokenConsts_(unit.context.brokenConsts), lambdas_(unit.lambdas.size()),
      checkedLambdas_(unit.checkedLambdas.size()), bodies_(unit.bodies.size()),
      generatedKeys_(unit.generatedKeys.size()), wasPoisoned_(unit.isPoisoned) {}

bool Trial::canUndo() const { return unit_.context.brokenConsts == brokenConsts_; }

void Trial::undo() {
  // Adapters that involve no lambda of this trial are only a cache, and later trials will want
  // them.
  if (unit_.checkedLambdas.size() == checkedLambdas_ && !hasErrors() &&
      unit_.isPoisoned == wasPoisoned_)
    return;
  Context& context = unit_.context;
  context.diagnostics.takeSince(errors_);
  if (context.index) context.index->occurrences.resize(occurrences_);
  for (; unit_.checkedLambdas.size() > checkedLambdas_; unit_.checkedLambdas.pop_back()) {
    Lambda& lambda = *unit_.checkedLambdas.back();
    lambda.progress = Progress::NotStarted;
    lambda.isOwning = false;
    ir::Signature& signature = context.program.functions[lambda.function].signature;
    signature = {.parameters = {signature.parameters.front()}};
    if (++unit_.undoneLambdas != limits::LambdaTrials + 1) continue;
    context.diagnostics
        .error(
            ErrorKind::LimitNesting, lambda.syntax.location(),
            format(
                "choosing among overloads has checked this function's lambdas more than {0} times",
                limits::LambdaTrials))
        .help("move the inner lambdas out into functions of their own");
  }
  for (; unit_.lambdas.size() > lambdas_; unit_.lambdas.pop_back())
    unit_.lambdaOfType.erase(unit_.lambdas.back().type);
  unit_.forgetGeneratedSince(generatedKeys_);
  unit_.bodies.resize(bodies_);
  unit_.isPoisoned = wasPoisoned_;
}

} // namespace glen::sema
