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
      function_ = body.function;
      scan(body.root);
    }
    for (auto [variable, times] : times_)
      variable->isSetAfterCapture = times.lastSet > times.firstCaptured;
    // Inner loops come later, and what they take by `ref` the outer ones must have by `ref`.
    for (Lambda& inner : llvm::reverse(unit_.lambdas))
      for (const Lambda::Capture& capture : inner.captures)
        if (capture.isByRef) takeByRef(enclosing_.lookup(&inner), capture.variable);
    for (Lambda& lambda : unit_.lambdas) {
      if (lambda.isOwning) continue;
      dropSpareCaptures(lambda);
      settleFields(lambda);
    }
    for (const TypedBody& body : unit_.bodies)
      if (body.wrapped)
        checkHoldsCopies(*body.wrapped, context_.program.functions[body.function].location);
    for (Expr* move : moves_) checkMove(move);
  }

private:
  /// Counts steps in the order of evaluation.
  using Time = size_t;
  static constexpr Time Whenever = SIZE_MAX;

  struct Times {
    Time declared = 0;
    Time firstCaptured = Whenever;
    Time lastSet = 0;
  };

  struct OpenLoop {
    Time start;
    /// Those from before the loop that it sets, which it may do again until it ends.
    SmallVector<Variable*> set;
  };

  static Expr* resultOf(Expr* expr) {
    bool isCompound = expr->kind == ExprKind::Block || expr->kind == ExprKind::Sequence;
    return isCompound ? resultOf(expr->operands.back()) : expr;
  }

  void scan(Expr* expr) {
    if (expr->kind == ExprKind::Temporary && expr->isScanned) return;
    expr->isScanned = true;
    if (expr->kind == ExprKind::Return) returned_.insert(resultOf(expr->operand()));
    if (expr->kind == ExprKind::Lambda) noteLambda(*expr->lambda);
    if (expr->kind == ExprKind::Store || expr->is(ir::Op::RefOf) || expr->is(ir::Op::Open))
      noteUse(expr);
    if (expr->is(ir::Op::Move) && lambda_) checkOwnMove(expr);
    if (expr->is(ir::Op::Move) && !unit_.lambdas.empty() && !returned_.contains(expr))
      moves_.push_back(expr);
    if (unit_.lambdas.empty())
      for (Expr* operand : expr->operands) scan(operand);
    else
      scanInTime(expr);
  }

  /// Also notes when each variable is declared and set.
  void scanInTime(Expr* expr) {
    if (expr->kind == ExprKind::Defer) return deferred_.push_back(expr->operand());
    size_t outerDeferred = deferred_.size();
    if (expr->kind == ExprKind::Loop) loops_.push_back({++now_});
    Exprs lent = expr->is(ir::Op::Call) ? refsThatEndWith(expr) : Exprs();
    briefRefs_.insert_range(lent);
    for (Expr* operand : expr->operands) scan(operand);
    while (expr->kind == ExprKind::Block && deferred_.size() > outerDeferred)
      scan(deferred_.pop_back_val());

    if (expr->kind == ExprKind::Declare) times_[expr->variable].declared = ++now_;
    if (expr->kind == ExprKind::Store) noteSet(expr, ++now_);
    if (expr->is(ir::Op::RefOf) && !briefRefs_.contains(expr)) noteSet(expr, Whenever);
    for (Expr* ref : lent) noteSet(ref, ++now_);
    if (expr->kind != ExprKind::Loop) return;
    for (Variable* variable : loops_.pop_back_val().set)
      times_[variable].lastSet = std::max(times_[variable].lastSet, ++now_);
  }

  /// The `ref`s among a call's arguments, unless the call could keep one in a view.
  Exprs refsThatEndWith(Expr* call) {
    auto canKeep = [&](Expr* operand) { return types_.isRefToView(operand->type); };
    if (types_.isView(call->type) || llvm::any_of(call->operands, canKeep)) return {};
    Exprs refs;
    for (Expr* operand : call->operands) {
      Expr* ref = operand->is(ir::Op::View) ? operand->operand() : operand;
      if (ref->is(ir::Op::RefOf)) refs.push_back(ref);
    }
    return refs;
  }

  void noteSet(Expr* use, Time time) {
    Expr* root = rootOf(use->operand());
    if (!root || root->kind != ExprKind::Variable || canUseCopy(use, root->type)) return;
    Variable* variable = root->variable;
    Times& times = times_[variable];
    times.lastSet = std::max(times.lastSet, variable->owner != function_ ? Whenever : time);
    auto* loop =
        llvm::find_if(loops_, [&](const OpenLoop& each) { return each.start > times.declared; });
    if (loop != loops_.end()) loop->set.push_back(variable);
  }

  void noteLambda(Lambda& lambda) {
    enclosing_[&lambda] = lambda_;
    if (lambda.source) return;
    for (const Lambda::Capture& capture : lambda.captures) {
      Variable* variable = capture.variable;
      variable->isCaptured = true;
      // A parallel body, which takes no capture of its own, may stand in between.
      Time& first = times_[variable].firstCaptured;
      first = std::min(first, variable->owner == function_ ? ++now_ : lambda_->source ? 0 : first);
    }
  }

  /// A read-only view may see a copy as well as the original, unless the copy is a snapshot.
  bool canUseCopy(const Expr* use, TypeId whole) {
    return use->is(ir::Op::RefOf) && types_.is(use->type, TypeKind::ReadOnlyRef) &&
           types_.isCopyable(whole);
  }

  /// `use` needs the place itself, and not a copy of its value.
  void noteUse(Expr* use) {
    if (Variable* field = closureFieldAt(use->operand()))
      field->isAssigned |= !canUseCopy(use, field->type);
    Expr* root = rootOf(use->operand());
    if (!root) return;
    if (root->kind == ExprKind::Temporary) {
      root->isAssigned = true;
      return;
    }
    root->variable->isAssigned |= !canUseCopy(use, root->type) && !use->is(ir::Op::Open);
    takeByRef(lambda_, root->variable);
  }

  static void takeByRef(Lambda* lambda, Variable* variable) {
    if (!lambda || !lambda->source) return;
    for (Lambda::Capture& capture : lambda->captures)
      capture.isByRef |= capture.variable == variable;
  }

  std::vector<ir::Field>& fieldsOf(const Lambda& lambda) {
    return types_.nominals[lambda.type].variants.front().fields;
  }

  static bool isAssignedField(const Variable* variable) {
    return variable->closure && variable->isAssigned;
  }

  /// A lambda copies a closure's field as it would a local, so that it can outlive the closure. It
  /// needs the closure itself only to reach a field that is used as a place.
  void dropSpareCaptures(Lambda& lambda) {
    DenseSet<const Variable*> spare;
    for (const Variable* variable : lambda.named)
      spare.insert(isAssignedField(variable) ? variable : variable->closure);
    for (const Variable* field : llvm::make_filter_range(lambda.named, isAssignedField))
      spare.erase(field->closure);
    std::vector<ir::Field>& fields = fieldsOf(lambda);
    for (size_t position : llvm::reverse(llvm::seq(fields.size()))) {
      if (!spare.contains(lambda.captures[position].variable)) continue;
      lambda.captures.erase(lambda.captures.begin() + position);
      fields.erase(fields.begin() + static_cast<ptrdiff_t>(position));
    }
  }

  void settleFields(Lambda& lambda) {
    for (auto [capture, field] : llvm::zip(lambda.captures, fieldsOf(lambda))) {
      Variable* variable = capture.variable;
      capture.isByRef &= !variable->isShared();
      if (variable->isShared())
        field.type.id =
            types_.borrow(types_.instance(context_.library.sharedLocal, variable->type));
      else if (capture.isByRef)
        field.type.id = types_.make(TypeKind::Ref, variable->type);
    }
  }

  void checkHoldsCopies(const Lambda& lambda, Location conversion) {
    for (const Variable* variable : lambda.named) {
      if (const Lambda* inner = unit_.lambdaOfType.lookup(types_[variable->type].nominal()))
        checkHoldsCopies(*inner, conversion);
      bool isShared = variable->isShared() || isAssignedField(variable);
      if (!isShared && types_.isCopyable(variable->type)) continue;
      context_.diagnostics
          .error(ErrorKind::EscapeCapture, conversion,
                 format("this lambda {0} `{1}`, so it cannot be kept as a function value",
                        isShared ? "shares" : "borrows", variable->name))
          .note(lambda.syntax.location(), "it is made here")
          .help("give its local a function type, so that it owns what it names");
      return;
    }
  }

  void checkOwnMove(Expr* move) {
    Expr* source = move->operand();
    if (source->kind != ExprKind::Variable || source->variable->owner == function_) return;
    context_.diagnostics
        .error(ErrorKind::RegionFrozen, move->location,
               format("this moves `{0}`, which is frozen", source->variable->name))
        .note(lambda_->syntax.location(),
              "all that exists outside a parallel loop is frozen inside it")
        .help(format("lend it with `&{0}`; or, if it must be sent, copy what is needed to a local",
                     source->variable->name));
  }

  void checkMove(Expr* move) {
    Expr* source = move->operand();
    if (source->kind != ExprKind::Variable || !source->variable->isShared()) return;
    context_.diagnostics
        .error(ErrorKind::MoveShared, move->location,
               format("`{0}` is shared with a lambda, so it moves only as the value of a `return`",
                      source->variable->name))
        .note(source->variable->location,
              "it is declared here, and is assigned or passed by `ref`");
  }

  Unit& unit_;
  Context& context_;
  ir::Types& types_;
  FunctionId function_;
  Lambda* lambda_ = nullptr;
  Time now_ = 0;
  /// Code that is scanned where it runs, at the end of its block.
  Exprs deferred_;
  DenseMap<Variable*, Times> times_;
  SmallVector<OpenLoop> loops_;
  DenseSet<Expr*> briefRefs_;
  DenseMap<Lambda*, Lambda*> enclosing_;
  DenseSet<Expr*> returned_;
  std::vector<Expr*> moves_;
};

} // namespace

void settleCaptures(Unit& unit) { CaptureFinder(unit).run(); }

} // namespace glen::sema
