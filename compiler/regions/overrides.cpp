// What an override or a closure knows of its interface's type arguments, and its callers do not.
#include "regions/function_checker.h"

namespace glen::regions {

using ir::TypeId;

/// The region of the object whose override or closure this is. Absent in other functions.
Region FunctionChecker::regionOfObject() {
  ir::FunctionId method = root_.overridden.method;
  if (!method) return {};
  const ir::RegionAnnotation& self =
      root_.signature.parameters[program_.functions[method].virtualParameter].type.regions;
  Symbol name = self.region ? self.region : self.argument(0).region;
  return name ? named(name) : ambient_;
}

/// What a `T local` points to is where its declarer's data is: as each call checks of a function,
/// and each construction of an object.
Region FunctionChecker::regionOfLocalParameters() {
  Region object = regionOfObject();
  bool isPureBridge = root_.kind == ir::FunctionKind::Bridge && root_.signature.isPure;
  return object && !isPureBridge ? object : default_;
}

/// The region of what a bound leaves unannotated. What meets a bound that an object keeps was
/// checked in that object's region, or else as pure, for an override that cannot write there.
Region FunctionChecker::regionOfBound(ir::BoundId bound) {
  Region object = regionOfObject();
  if (!object || solver_.nameOf(object)->permission != ir::Permission::Writable) return default_;
  size_t ofMethod = program_.functions[root_.overridden.method].generics->bounds.size();
  return bound.index + ofMethod < root_.generics->bounds.size() ? object : default_;
}

/// A view that is a type argument of an interface is in `any'`. An override that took it for frozen
/// could give it back in a struct, under the name of the interface's own region.
bool FunctionChecker::mayRelabelViewsOfInterface() {
  auto hasViewArgument = [&](const ir::Parameter& parameter) {
    return llvm::is_contained(shapes_.slotsOf(parameter.type.id), SlotKind::AlwaysAny);
  };
  return (root_.kind == ir::FunctionKind::Closure || root_.kind == ir::FunctionKind::Bridge) &&
         shapes_.hasViewWithRegion(root_.signature.result.id) &&
         llvm::any_of(root_.signature.parameters, hasViewArgument);
}

/// The same holds for a `ReadOnlySpan<T>`, since a caller may know that `T` is immutable. A caller
/// who sees from the interface's function that the view could come back gives it a region.
void FunctionChecker::widenGenericViewsOfOverride(size_t index) {
  bool isBridge = function_.kind == ir::FunctionKind::Bridge;
  if ((!isBridge && function_.kind != ir::FunctionKind::Closure) || !canRelabelViews(function_))
    return;
  if (isBridge) {
    ir::FunctionId id = function_.overridden.method;
    if (!id) return;
    const ir::Function& method = program_.functions[id];
    if (canRelabelViews(method) &&
        !shapes_.genericViewsIn(method.signature.parameters[index].type.id).empty())
      return;
  }
  ir::LocalId parameter(index);
  for (const GenericView& view : shapes_.genericViewsIn(typeOf(parameter)))
    locals_[parameter].slots[view.slot] = Solver::any();
}

/// A pure function has all that it is given in one region. Its callers take a type argument of the
/// interface to point into the object's region alone. So the override is checked once more, with
/// the pointers that are not the object's in a region of their own.
bool FunctionChecker::runWithObjectApart(const ir::Overridden& overridden) {
  const auto& [methodId, arguments] = overridden;
  const ir::Function& method = program_.functions[methodId];
  declareRegions();
  declareSignature();
  Region others = solver_.addNamed({intern("others"), ir::Permission::Immutable});
  auto slotsOfArguments = llvm::map_to_vector(
      arguments, [&](TypeId argument) { return uniformShape(argument, ambient_).slots; });
  auto regionOf = [&](Symbol name) { return named(name); };
  Frame frame{regionOf, others, {}, {method.generics->parameters, arguments}, slotsOfArguments};

  bool showsObject = false;
  bool takesOthers = false;
  auto separate = [&](const ir::AnnotatedType& declared, Shape& shape, bool isResult) {
    Regions wanted = shapes_.instantiate(declared, frame);
    if (wanted.size() != shape.slots.size()) return false;
    showsObject |= shapes_.hasOpaque(types_.substitute(declared.id, frame.substitution));
    for (auto [slot, region] : llvm::zip(shape.slots, wanted)) {
      if (slot != ambient_) continue;
      showsObject |= region == ambient_;
      if (region != others) continue;
      takesOthers |= !isResult;
      slot = isResult ? solver_.fresh() : others;
    }
    return true;
  };
  for (auto [index, parameter] : llvm::enumerate(method.signature.parameters))
    if (index != method.virtualParameter &&
        !separate(parameter.type, locals_[ir::LocalId(index)], /*isResult=*/false))
      return false;
  if (!separate(method.signature.result, result_, /*isResult=*/true)) return false;
  if (!showsObject || !takesOthers) return true;

  size_t errorsBefore = diagnostics_.count();
  recordsFacts_ = false;
  checkBody();
  return diagnostics_.takeSince(errorsBefore).empty();
}

/// Generic code may drop a `T` that a pure call has given it, while all else is still frozen.
void FunctionChecker::checkResultCanBeDropped() {
  ir::FunctionId method = function_.overridden.method;
  if (!method || !types_[program_.functions[method].signature.result.id].hasParameter) return;
  TypeId result = function_.signature.result.id;
  Regions dropped;
  shapes_.addDropWrites(result, result_.slots, dropped);
  if (llvm::all_of(dropped, [](Region slot) { return slot == Solver::own(); })) return;
  diagnostics_
      .error(ErrorKind::RegionFrozen, function_.location,
             format("this is pure, so it cannot give a `{0}`, whose `drop` writes to frozen data",
                    types_.name(result)))
      .help("give a value without that `drop`, or take `pure` off the function's type");
}

void checkObjectStaysApart(ProgramChecker& whole, ir::FunctionId id) {
  const ir::Function& adapter = whole.program.functions[id];
  if (!adapter.signature.isPure || !adapter.overridden.method) return;
  const ir::Function& method = whole.program.functions[adapter.overridden.method];
  if (method.generics->parameters.empty() ||
      FunctionChecker(whole, id).runWithObjectApart(adapter.overridden))
    return;
  // An override's signature says too little, but its body may show that all is well.
  bool isBridge = adapter.kind == ir::FunctionKind::Bridge && adapter.forwardsTo;
  ir::FunctionId calledId = isBridge ? adapter.forwardsTo->function : id;
  const ir::Function& called = whole.program.functions[calledId];
  if (isBridge && called.body && called.generics->regions.empty() &&
      FunctionChecker(whole, calledId).runWithObjectApart(adapter.overridden))
    return;
  Diagnostic& error = whole.diagnostics.error(
      ErrorKind::RegionImpureOverride, called.location,
      format("this `{0}` may give a pointer into its other arguments as a type argument of the "
             "interface, which points into the object's region",
             method.name));
  if (isBridge) error.note(adapter.location, "it is an override for this impl");
  error.help("make the type of that argument a type argument of the interface too; or, if the "
             "pointer comes from the object, say so: `<a', b'>(self &a'S, key &b'K) &a'T`");
}

} // namespace glen::regions
