// Decides how each lambda holds each variable that it names.
#include "sema/tree/expr.h"

namespace glen::sema {
namespace {

class CaptureFinder {
public:
  explicit CaptureFinder(Unit& unit)
      : unit_(unit), context_(unit.context), types_(context_.types) {}

  void run() {
    for (const TypedBody& body : unit_.bodies) {
      lambda_ = body.lambda;
      scan(body.root);
    }
    for (Lambda& lambda : unit_.lambdas)
      for (Lambda::Capture& capture : lambda.captures)
        capture.variable->isCaptured |= !lambda.source;
    // Inner loops come later, and what they take by `ref` the outer ones must have by `ref`.
    for (Lambda& inner : llvm::reverse(unit_.lambdas))
      for (const Lambda::Capture& capture : inner.captures)
        if (capture.isByRef) takeByRef(enclosing_.lookup(&inner), capture.variable);
    for (Lambda& lambda : unit_.lambdas) settleFields(lambda);
    for (Expr* move : moves_) checkMove(move);
  }

private:
  /// The variable or temporary in whose own storage `place` lies, if any.
  static Expr* rootOf(Expr* place) {
    while (place->kind == ExprKind::Field || place->kind == ExprKind::Element)
      place = place->operand();
    return place->kind == ExprKind::Variable || place->kind == ExprKind::Temporary ? place
                                                                                   : nullptr;
  }

  static Expr* resultOf(Expr* expr) {
    bool isCompound = expr->kind == ExprKind::Block || expr->kind == ExprKind::Sequence;
    return isCompound ? resultOf(expr->operands.back()) : expr;
  }

  void scan(Expr* expr) {
    if (expr->kind == ExprKind::Temporary && expr->isScanned) return;
    expr->isScanned = true;
    if (expr->kind == ExprKind::Return) returned_.insert(resultOf(expr->operand()));
    if (expr->kind == ExprKind::Lambda) enclosing_[expr->lambda] = lambda_;
    if (expr->kind == ExprKind::Store || expr->is(ir::Op::RefOf) || expr->is(ir::Op::Open))
      noteUse(expr);
    if (expr->is(ir::Op::Move) && lambda_) checkOwnMove(expr);
    if (expr->is(ir::Op::Move) && !unit_.lambdas.empty() && !returned_.contains(expr))
      moves_.push_back(expr);
    for (Expr* operand : expr->operands) scan(operand);
  }

  /// `use` needs the place itself, and not a copy of its value.
  void noteUse(Expr* use) {
    Expr* root = rootOf(use->operand());
    if (!root) return;
    if (root->kind == ExprKind::Temporary) {
      root->isAssigned = true;
      return;
    }
    // A read-only view may see a copy as well as the original, unless the copy is a snapshot.
    bool canUseCopy = types_.is(use->type, TypeKind::ReadOnlyRef) &&
                      types_.isCopyable(root->type) && use->is(ir::Op::RefOf);
    root->variable->isAssigned |= !canUseCopy && !use->is(ir::Op::Open);
    takeByRef(lambda_, root->variable);
  }

  static void takeByRef(Lambda* lambda, Variable* variable) {
    if (!lambda || !lambda->source) return;
    for (Lambda::Capture& capture : lambda->captures)
      capture.isByRef |= capture.variable == variable;
  }

  void settleFields(Lambda& lambda) {
    std::vector<ir::Field>& fields = types_.nominals[lambda.type].variants.front().fields;
    for (auto [capture, field] : llvm::zip(lambda.captures, fields)) {
      Variable* variable = capture.variable;
      capture.isByRef &= !variable->isShared();
      if (variable->isShared())
        field.type.id =
            types_.borrow(types_.instance(context_.library.sharedLocal, variable->type));
      else if (capture.isByRef)
        field.type.id = types_.make(TypeKind::Ref, variable->type);
    }
  }

  void checkOwnMove(Expr* move) {
    Expr* source = move->operand();
    if (source->kind != ExprKind::Variable || source->variable->owner == lambda_->function) return;
    context_.diagnostics
        .error(ErrorKind::RegionFrozen, move->location,
               format("this moves `{0}`, which is frozen", source->variable->name))
        .note(lambda_->syntax.location(),
              "all that exists outside a parallel loop is frozen inside it")
        .help(format("lend it with `&{0}`", source->variable->name));
  }

  void checkMove(Expr* move) {
    Expr* source = move->operand();
    if (source->kind != ExprKind::Variable || !source->variable->isShared()) return;
    context_.diagnostics
        .error(ErrorKind::MoveShared, move->location,
               format("`{0}` is shared with a lambda, so only `return` can move it",
                      source->variable->name))
        .note(source->variable->location,
              "it is declared here, and is assigned or passed by `ref`");
  }

  Unit& unit_;
  Context& context_;
  ir::Types& types_;
  Lambda* lambda_ = nullptr;
  DenseMap<Lambda*, Lambda*> enclosing_;
  DenseSet<Expr*> returned_;
  std::vector<Expr*> moves_;
};

} // namespace

void settleCaptures(Unit& unit) { CaptureFinder(unit).run(); }

} // namespace glen::sema
