// Making a union.
#include "sema/body/body_checker.h"
#include "sema/index/indexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {

/// `Event(key: k)` is a union of zeros, whose `key` is then set.
Expr* BodyChecker::makeUnion(const Call& call, NominalId id, ArrayRef<Node> arguments) {
  const ir::Nominal& nominal = types_.nominals[id];
  context_.record(call.nameLocation, describeType(context_, id));
  if (arguments.size() != 1 || !arguments.front().is(NodeKind::NamedArgument)) {
    return failed(ErrorKind::TypeArgumentName, call.location,
                  format("the union `{0}` is made with one named field", nominal.name),
                  format("write `{0}(field: value)`, or `zeroed<{0}>()`", nominal.name));
  }
  Node argument = arguments.front();
  Expr* whole = temporary(callLibrary("zeroed", {}, call.location, nominal.self));
  llvm::SaveAndRestore overwritten(overwritten_, argument);
  Expr* part = selectField(whole, argument);
  if (isError(part)) return part;
  return sequence({whole, store(part, checkAs(argument[0], part->type), call.location)},
                  borrow(whole));
}

} // namespace glen::sema
