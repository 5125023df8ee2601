// Impls, and the bridges through which overrides and declared drops are called.
#include "ir/print.h"
#include "sema/body/body_checker.h"
#include "sema/declare/generics_builder.h"
#include "sema/declare/impl_overlap.h"

namespace glen::sema {
namespace {

using ir::NominalKind;

class ImplDeclarer {
public:
  explicit ImplDeclarer(Context& context)
      : context_(context), program_(context.program), types_(context.types) {}

  void run() {
    for (FileId file : context_.input.files.ids())
      for (const syntax::ImplDeclaration& impl : context_.input.files[file].syntax.impls)
        declare(impl, file);
    for (auto [type, position, file] : declared_) {
      ir::Impl& impl = program_.impls[type][position];
      for (FunctionId method : types_.nominalOf(impl.interface)->methods)
        impl.overrides.push_back(bridgeOverride(impl, method, file));
    }
    for (NominalId id : context_.typeSources.ids())
      if (types_.nominals[id].declaredDrop) bridgeDrop(types_.nominals[id]);
  }

private:
  struct Declared {
    NominalId type;
    size_t position;
    FileId file;
  };

  void declare(const syntax::ImplDeclaration& syntax, FileId file) {
    ir::Generics& generics = program_.generics.emplace_back();
    GenericsBuilder builder(context_, file, generics);
    builder.declareParameters(syntax.generics);
    builder.inheritPromises(syntax.type);
    builder.inheritPromises(syntax.interface);
    ir::Impl impl{syntax.location, context_.input.files[file].package, &generics,
                  builder.resolver().resolve(syntax.type).id,
                  builder.resolver().resolve(syntax.interface).id};
    if (impl.type == ir::ErrorType || impl.interface == ir::ErrorType) return;
    if (std::string problem = findProblem(impl, syntax, file); !problem.empty()) {
      context_.diagnostics.error(ErrorKind::TypeImpl, syntax.location, problem);
      return;
    }
    // The struct's bounds were met when it was made, so its impls may rely on them.
    for (ir::Bound bound : types_.nominalOf(impl.type)->generics->bounds) {
      bound.signature =
          unannotated(types_.substitute(bound.signature, types_.substitutionOf(impl.type)));
      generics.bounds.add(std::move(bound));
    }
    NominalId type = types_[impl.type].nominal();
    SmallVector<NominalId>& implementers = context_.implementers[types_[impl.interface].nominal()];
    if (!llvm::is_contained(implementers, type)) implementers.push_back(type);
    declared_.push_back({type, program_.impls[type].size(), file});
    program_.impls[type].push_back(std::move(impl));
  }

  std::string findProblem(const ir::Impl& impl, const syntax::ImplDeclaration& syntax,
                          FileId file) {
    const ir::Nominal* interface = types_.nominalOf(impl.interface);
    const ir::Nominal* type = types_.nominalOf(impl.type);
    std::string names =
        format("`{0}` for `{1}`", types_.name(impl.interface), types_.name(impl.type));
    if (!interface || !interface->isInterface())
      return format("`{0}` is not an interface", types_.name(impl.interface));
    if (interface->isFunctionType)
      return format("cannot implement {0}: a function value is made from a lambda or a function",
                    names);
    if (interface->kind == NominalKind::Interface && !types_.is(impl.type, NominalKind::Object))
      return format("cannot implement {0}: only objects implement ordinary interfaces", names);
    if (interface->kind == NominalKind::SharedInterface &&
        !(type && type->isImm && type->isInline()))
      return format("cannot implement {0}: only `imm` structs implement `imm` interfaces", names);
    if (interface->isSealed && interface->package != context_.input.files[file].package)
      return format("cannot implement {0}: it is sealed in another package", names);
    if (!syntax.generics.functions.empty() || !syntax.generics.interfaces.empty())
      return "an impl has no bounds of its own; put them on the struct";
    if (program_.findImpl(impl.type, impl.interface))
      return format("there is an impl of {0} already", names);
    if (auto others = program_.impls.find(types_[impl.type].nominal());
        others != program_.impls.end())
      for (const ir::Impl& other : others->second)
        if (mayCoincide(types_, other, impl))
          return format("for some type arguments, this impl is the same as that of `{0}` for `{1}`",
                        types_.name(other.interface), types_.name(other.type));
    for (TypeId parameter : impl.generics->parameters) {
      auto isIt = [&](TypeId inner) { return inner == parameter; };
      if (!types_.mentions(impl.type, isIt) && !types_.mentions(impl.interface, isIt))
        return format("this impl does not use `{0}`", types_.name(parameter));
    }
    return "";
  }

  /// The impl's generics, followed by those of the method that the interface does not decide.
  ir::Generics genericsOfBridge(const ir::Impl& impl, const ir::Function& method,
                                SmallVector<TypeId>& arguments) {
    ArrayRef<TypeId> parameters = method.generics->parameters;
    TypeId self = method.signature.parameters[method.virtualParameter].type.id;
    arguments.resize(parameters.size());
    types_.deduce(types_.unborrowed(self), impl.interface, parameters, arguments);
    ir::Generics generics = *impl.generics;
    generics.regions = method.generics->regions;
    for (auto [parameter, argument] : llvm::zip(parameters, arguments))
      if (!argument) generics.parameters.push_back(parameter);
    for (ir::Bound bound : method.generics->bounds) {
      bound.signature = types_.substitute(bound.signature, {parameters, arguments});
      generics.bounds.add(std::move(bound));
    }
    for (const ir::InterfaceBound& bound : method.generics->interfaces) {
      generics.interfaces.push_back({types_.substitute(bound.type, {parameters, arguments}),
                                     types_.substitute(bound.interface, {parameters, arguments})});
    }
    return generics;
  }

  FunctionId addBridge(ir::Declaration declaration, const ir::Generics* generics,
                       ir::Signature signature) {
    ir::Function bridge{{declaration}};
    bridge.kind = ir::FunctionKind::Bridge;
    bridge.generics = generics;
    bridge.signature = std::move(signature);
    return program_.functions.add(std::move(bridge));
  }

  FunctionId bridgeOverride(const ir::Impl& impl, FunctionId methodId, FileId file) {
    const ir::Function& method = program_.functions[methodId];
    SmallVector<TypeId> arguments;
    const ir::Generics* generics = program_.addGenerics(genericsOfBridge(impl, method, arguments));
    ir::Signature signature =
        types_.substitute(method.signature, {method.generics->parameters, arguments});
    TypeId self = signature.parameters[method.virtualParameter].type.id;
    // The method is about another instance of the interface.
    if (types_.unborrowed(self) != impl.interface) return {};

    FunctionId id =
        addBridge(context_.declaration({method.name, impl.location}, file), generics, signature);
    program_.functions[id].isUnsafe = method.isUnsafe;
    for (auto [parameter, argument] : llvm::zip(method.generics->parameters, arguments))
      if (!argument) argument = parameter;
    program_.functions[id].overridden = {methodId, program_.arena.copy<TypeId>(arguments)};
    TypeId instance = self == impl.interface ? impl.type : types_.borrow(impl.type);
    Unit unit(context_, id);
    BodyChecker checker(unit, id, file);
    Call call = checker.forwardingCall(method.name);
    call.looksInHomePackages = true;
    call.skipsVirtual = true;
    Expr*& receiver = call.arguments[method.virtualParameter].expr;
    receiver =
        checker.instruction(ir::Op::Downcast, instance, impl.location, checker.move(receiver));
    Resolution resolution = checker.finishForwarding(call);

    signature.parameters[method.virtualParameter].type.id = instance;
    checkOverride(impl, method, signature, program_.functions[id], resolution);
    unit.finish();
    return id;
  }

  void checkOverride(const ir::Impl& impl, const ir::Function& method, const ir::Signature& wanted,
                     const ir::Function& bridge, const Resolution& resolution) {
    if (resolution.expr && types_[resolution.expr->type].hasError) return;
    const ir::Callee* callee = resolution.failure ? nullptr : bridge.forwardsTo;
    const ir::Function* found =
        callee && callee->function ? &program_.functions[callee->function] : nullptr;
    if (found && !resolution.expr->operand(method.virtualParameter)->is(ir::Op::Upcast)) {
      if (context_.index) context_.index->overrides.emplace_back(method.location, found->location);
      if (!method.signature.isPure || found->signature.isPure) return;
      context_.diagnostics
          .error(ErrorKind::RegionImpureOverride, found->location,
                 format("`{0}` overrides a pure function, so it must be `pure` too", method.name))
          .note(method.location, "the interface's function is here");
      return;
    }
    Diagnostic& missing =
        context_.diagnostics
            .error(ErrorKind::TypeOverride, impl.location,
                   format("`{0}` does not override `{1}`", types_.name(impl.type), method.name))
            .note(method.location, "the interface's function is here")
            .help(format("declare `{0}func {1}`{2}", method.signature.isPure ? "pure " : "",
                         ir::describeSignature(types_, method.name, wanted, impl.generics),
                         method.generics->regions.empty()
                             ? ""
                             : ", with the regions of the interface's function"));
    if (resolution.failure && resolution.failure->kind != ErrorKind::NameUnknown)
      missing.note({}, resolution.failure->message);
  }

  void bridgeDrop(ir::Nominal& nominal) {
    const ir::Function& drop = program_.functions[nominal.declaredDrop];
    if (drop.signature.result.id != ir::VoidType || drop.kind != ir::FunctionKind::Ordinary) {
      context_.diagnostics.error(ErrorKind::TypeDrop, drop.location,
                                 drop.kind == ir::FunctionKind::Ordinary
                                     ? "a `drop` cannot have a result"
                                     : "a `drop` must have a body");
      return;
    }
    ir::Signature signature{
        .parameters = {{.location = drop.location, .type = {nominal.self, {}}}}};
    nominal.dropAdapter = addBridge(drop, nominal.generics, signature);
    Unit unit(context_, nominal.dropAdapter);
    BodyChecker checker(unit, nominal.dropAdapter,
                        context_.functionSources[nominal.declaredDrop].file);
    Call call = checker.forwardingCall(word::Drop);
    Resolution resolution = checker.finishForwarding(call);
    const ir::Callee* callee = program_.functions[nominal.dropAdapter].forwardsTo;
    if (resolution.failure || (callee && callee->function != nominal.declaredDrop)) {
      context_.diagnostics
          .error(ErrorKind::TypeDrop, drop.location,
                 format("this `drop` does not take every `{0}`", types_.name(nominal.self)))
          .help("it may have only the promises and bounds that the struct has");
    }
    unit.finish();
  }

  Context& context_;
  ir::Program& program_;
  ir::Types& types_;
  std::vector<Declared> declared_;
};

} // namespace

void declareImpls(Context& context) { ImplDeclarer(context).run(); }

} // namespace glen::sema
