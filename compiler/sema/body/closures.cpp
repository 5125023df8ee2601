#include "sema/body/closures.h"

#include "sema/declare/generics_builder.h"

namespace glen::sema {
namespace {

DenseSet<Variable*> findSetFields(const Unit& unit) {
  DenseSet<Variable*> set;
  for (const TypedBody& body : unit.bodies) {
    forEachExpr(body.root, [&](Expr* expr) {
      if (writesPlace(unit.context.types, expr)) set.insert(closureFieldAt(expr->operand()));
    });
  }
  return set;
}

void moveIntoClosure(Context& context, FunctionId maker, const ClosureField& field) {
  Variable& source = *field.source;
  field.value->op = ir::Op::Move;
  field.value->type = source.type;
  if (source.closure || source.owner != maker) {
    context.diagnostics
        .error(ErrorKind::MoveCaptured, field.value->location,
               format("this lambda would take `{0}` away from the one around it", source.name))
        .note(source.location, "it is declared here")
        .help("make a copy, or a reference, in a local first, and name that");
    return;
  }
  source.movesIntoClosure = source.isAssigned = true;
}

class ClosureMaker : ExprBuilder {
public:
  ClosureMaker(BodyChecker& maker, Expr* callable, const ClosureTarget& target)
      : ExprBuilder(maker.unit()), maker_(maker), program_(context_.program), callable_(callable),
        target_(target), location_(callable->location),
        method_(program_.functions[methodOf(target.interface)]),
        lambda_(unit_.lambdaOfType.lookup(types_[callable->type].nominal())) {}

  Resolution run() {
    if (lambda_ && lambda_->syntax.size() != method_.signature.parameters.size()) {
      return {nullptr, Diagnostic{ErrorKind::TypeMismatch, location_,
                                  format("{0} needs a lambda of {1} parameters",
                                         maker_.quoted(target_.interface),
                                         method_.signature.parameters.size() - 1)}};
    }
    bool ownsCaptures = callable_->kind == ExprKind::Lambda && !target_.isLent;
    return ownsCaptures ? ownCaptures() : wrapCallable();
  }

private:
  FunctionId methodOf(TypeId interface) const {
    return types_.nominalOf(interface)->methods.front();
  }

  Resolution ownCaptures() {
    // Fields are dropped first to last, and locals last declared first.
    auto named = lambda_->named;
    llvm::sort(named, [](Variable* a, Variable* b) { return b->location < a->location; });
    std::vector<ir::Field> fields;
    for (Variable* variable : named) {
      bool isOnlyBorrowed = !variable->closure && variable->owner != maker_.id();
      TypeId type = isOnlyBorrowed ? types_.borrow(variable->type) : variable->type;
      if (std::optional<Diagnostic> reason = whyNotHeld(type, format("`{0}`", variable->name)))
        return {nullptr, reason->note(variable->location, "it is declared here")};
      fields.push_back({variable->name, variable->location, {type, {}}, /*isSettable=*/true});
    }
    declareClosure(fields);

    BodyChecker body(unit_, override_, maker_.file());
    Variable* self = makeSelf(body);
    SmallVector<Variable*> inner;
    for (auto [index, variable] : llvm::enumerate(named)) {
      inner.push_back(body.makeVariable(variable->name, variable->location, fields[index].type.id));
      inner.back()->copyOrigin = variable->copyOrigin;
      inner.back()->closure = self;
      inner.back()->field = index;
      body.bringIntoScope(inner.back());
    }
    finishOverride(body, self, body.checkOwningLambda(*lambda_, method_.virtualParameter));

    TypedBody& typed = unit_.bodies.back();
    typed.maker = maker_.id();
    Exprs values;
    for (auto [source, field] : llvm::zip(named, inner)) {
      values.push_back(borrow(maker_.useVariable(source, location_)));
      ClosureField captured{source, field, values.back()};
      if (types_.isCopyable(field->type))
        typed.copiedFields.push_back(captured);
      else
        moveIntoClosure(context_, typed.maker, captured);
    }
    return {instantiate(values)};
  }

  Resolution wrapCallable() {
    Expr* held = target_.isLent ? borrow(callable_) : maker_.toValue(callable_);
    if (std::optional<Diagnostic> reason = whyNotHeld(held->type, "what this lambda names"))
      return {nullptr, reason};
    if (!target_.isLent && types_.isReference(held->type))
      return {nullptr, maker_.explainMismatch(callable_, target_.interface, Passing::Stored)};
    declareClosure({{intern("callable"), location_, {held->type, {}}}});

    BodyChecker body(unit_, override_, maker_.file());
    Variable* self = makeSelf(body);
    Call call = body.forwardingCall(word::Call);
    call.arguments.erase(call.arguments.begin() + method_.virtualParameter);
    call.arguments.insert(call.arguments.begin(),
                          {field(place(self, location_), 0, location_), Passing::Receiver});
    Resolution result = body.resolve(call);
    if (!result.expr) return result;
    bool givesRef = body.resultType() && types_[body.resultType()].isRef() &&
                    result.expr->kind == ExprKind::Deref;
    Expr* value = givesRef ? result.expr->operand() : body.toValue(result.expr);
    if (body.resultType() == ir::VoidType &&
        types_[value->type].nominal() != context_.library.result)
      value = sequence(value, nothing(location_));
    if (body.resultType() && !body.convert(value, body.resultType(), Passing::Stored))
      return {nullptr,
              Diagnostic{ErrorKind::TypeMismatch, location_,
                         format("expected {0}, but this gives {1}",
                                maker_.quoted(target_.interface), maker_.quoted(value->type))}};
    finishOverride(body, self, value);
    if (!target_.isLent) unit_.bodies.back().wrapped = lambda_;
    return {instantiate(held)};
  }

  std::optional<Diagnostic> whyNotHeld(TypeId type, StringRef what) {
    if (types_.isView(type)) {
      return Diagnostic{ErrorKind::EscapeCapture, location_,
                        format("a function value cannot hold {0}: it is a view", what)}
          .help("capture the owner, or a reference to it, and make the view inside the lambda");
    }
    if (!types_.isLinear(type)) return std::nullopt;
    return Diagnostic{ErrorKind::MoveLinear, location_,
                      format("a function value cannot hold {0}: it is linear", what)};
  }

  /// The closure has the maker's type parameters and bounds. All that it holds is in its own
  /// region.
  const ir::Generics* genericsOfClosure() {
    const ir::Generics& outer = *maker_.function().generics;
    if (outer.empty()) return context_.noGenerics;
    ir::Generics generics = outer;
    generics.regions.clear();
    for (ir::Bound& bound : generics.bounds) {
      bound.signature = unannotated(std::move(bound.signature));
      bound.ambientRegion = {};
    }
    return program_.addGenerics(std::move(generics));
  }

  void declareClosure(const std::vector<ir::Field>& fields) {
    ir::Declaration declaration =
        context_.declaration({intern("lambda"), location_}, maker_.file());
    NominalId id(types_.nominals.size());
    ir::Nominal nominal{declaration};
    nominal.isClosure = true;
    nominal.generics = genericsOfClosure();
    closure_ = nominal.self = types_.instance(id, nominal.generics->parameters);

    ir::Function constructor{{declaration}};
    constructor.kind = ir::FunctionKind::Constructor;
    constructor.generics = nominal.generics;
    constructor.nominal = id;
    constructor.signature.result.id = closure_;
    for (const ir::Field& each : fields)
      constructor.signature.parameters.push_back({each.name, each.location, each.type});
    nominal.variants.push_back(
        {declaration.name, fields, program_.functions.add(std::move(constructor))});

    ir::Function override{{declaration}};
    override.kind = ir::FunctionKind::Closure;
    override.generics = nominal.generics;
    if (!method_.generics->regions.empty()) {
      ir::Generics withRegions = *nominal.generics;
      withRegions.regions = method_.generics->regions;
      override.generics = program_.addGenerics(std::move(withRegions));
    }
    override.signature = signatureFor(target_.interface);
    if (target_.infersResult) override.signature.result.id = {};
    override_ = program_.functions.add(std::move(override));
    types_.nominals.add(std::move(nominal));
  }

  ir::Signature signatureFor(TypeId interface) {
    ArrayRef<TypeId> parameters = method_.generics->parameters;
    ir::Signature signature =
        types_.substitute(method_.signature, {parameters, types_[interface].arguments});
    for (ir::Parameter& parameter : signature.parameters) {
      parameter.name = {};
      parameter.location = location_;
      parameter.defaultValue = {};
    }
    return signature;
  }

  Variable* makeSelf(BodyChecker& body) {
    bool isBorrowed =
        types_.is(method_.signature.parameters[method_.virtualParameter].type.id, TypeKind::Borrow);
    return body.makeVariable(intern("captured"), {},
                             isBorrowed ? types_.borrow(closure_) : closure_);
  }

  /// The interface is known only now, if the body has decided its result.
  void finishOverride(BodyChecker& body, Variable* self, Expr* value) {
    Variable* given = body.parameters()[method_.virtualParameter];
    if (target_.infersResult) {
      SmallVector<TypeId> arguments(types_[target_.interface].arguments);
      arguments.back() = body.resultType() ? body.resultType() : value->type;
      target_.interface = types_.instance(types_[target_.interface].nominal(), arguments);
      ir::Signature& signature = program_.functions[override_].signature;
      signature.result.id = arguments.back();
      given->type = signature.parameters.front().type.id = types_.borrow(target_.interface);
    }
    Expr* closure =
        instruction(ir::Op::Downcast, self->type, location_, move(place(given, location_)));
    body.finish(block(declare(self, closure), value));
    program_.functions[override_].overridden = {methodOf(target_.interface),
                                                types_[target_.interface].arguments};
    const ir::Nominal& nominal = *types_.nominalOf(closure_);
    program_.impls[types_[closure_].nominal()].push_back(
        {location_, nominal.package, nominal.generics, closure_, target_.interface, {override_}});
  }

  Expr* instantiate(ArrayRef<Expr*> fields) {
    Expr* closure = maker_.construct(closure_, 0, fields, location_);
    return instruction(ir::Op::Upcast, target_.interface, location_, closure);
  }

  BodyChecker& maker_;
  ir::Program& program_;
  Expr* callable_;
  ClosureTarget target_;
  Location location_;
  const ir::Function& method_;
  /// Null unless the callable is a lambda.
  Lambda* lambda_;
  TypeId closure_;
  FunctionId override_;
};

} // namespace

void moveWhatClosuresSet(Unit& unit) {
  auto copiesNothing = [](const TypedBody& body) { return body.copiedFields.empty(); };
  if (llvm::all_of(unit.bodies, copiesNothing)) return;
  DenseSet<Variable*> set = findSetFields(unit);
  for (const TypedBody& body : unit.bodies)
    for (const ClosureField& each : body.copiedFields)
      if (set.contains(each.field)) moveIntoClosure(unit.context, body.maker, each);
}

Resolution makeClosure(BodyChecker& maker, Expr* callable, const ClosureTarget& target) {
  return ClosureMaker(maker, callable, target).run();
}

} // namespace glen::sema
