// A declared type is judged once, with its own parameters taken to be sendable, and its arguments
// are judged apart. So the search ends even where a generic type leads to ever larger ones.
#include "regions/sendable.h"

#include "regions/reach.h"

namespace glen::regions {
namespace {

using ir::TypeId;
using ir::TypeKind;

class ObstacleSearch {
public:
  ObstacleSearch(ir::Program& program, TypeId whole)
      : program_(program), types_(program.types), whole_(whole) {
    add({.type = whole});
  }

  std::optional<Diagnostic> run(Location location) {
    // The list grows as it is read.
    for (size_t next = 0; next < steps_.size();) {
      Step step = steps_[next++];
      if (const char* obstacle = obstacleAt(step)) return explain(step, obstacle, location);
      addPartsOf(step);
    }
    return std::nullopt;
  }

private:
  struct Step {
    TypeId type;
    /// An isolate may hold any pointer, since each leads into the isolate itself.
    bool isInIsolate = false;
    /// It is written in a declaration, whose type parameters are judged where they are given.
    bool isDeclared = false;
    /// The field or the impl that it was reached by.
    const ir::Field* field = nullptr;
    const ir::Impl* impl = nullptr;
  };

  void add(Step step) {
    if (isInAny(step) ||
        seen_.insert({step.type, (step.isInIsolate ? 2 : 0) + (step.isDeclared ? 1 : 0)}).second)
      steps_.push_back(step);
  }

  static bool isInAny(const Step& step) { return step.field && namesAny(step.field->type.regions); }

  const char* obstacleAt(const Step& step) {
    const ir::Type& type = types_[step.type];
    const ir::Nominal* nominal = types_.nominalOf(step.type);
    if (nominal && nominal->isNoSend) return "is marked `#!NoSend`";
    if (isInAny(step)) return "is written with `any'`, and so may point anywhere";
    if (type.kind == TypeKind::Parameter) {
      ir::Promises promises = types_.promises(step.type);
      bool isKnown = promises.isSend || promises.isImm || promises.isPlain ||
                     types_.parameter(step.type).isSize;
      return isKnown || step.isDeclared ? nullptr : "may be anything";
    }
    if (step.isInIsolate) return nullptr;
    if (type.kind == TypeKind::Borrow) return "is a reference";
    // The regions of the outermost type are tested where it is sent, and these are hidden from
    // that.
    if (step.isDeclared && nominal && !nominal->generics->regions.empty())
      return "has a region parameter, through which it may point to other data";
    if (type.kind == TypeKind::Weak) return "is a weak reference";
    if (type.isRef() || type.isSpan() || types_.is(step.type, ir::NominalKind::RefStruct))
      return "is a view";
    if (types_.isFunctionType(step.type) || types_.is(step.type, ir::NominalKind::Lambda))
      return "is a function value, which may hold references";
    if (types_.is(step.type, ir::NominalKind::Interface) && !nominal->isSealed)
      return "is an interface that is not `sealed`, and so may hold references";
    return nullptr;
  }

  void addPartsOf(Step step) {
    const ir::Type& type = types_[step.type];
    if (type.kind == TypeKind::Pointer) return;
    step.isInIsolate |= type.kind == TypeKind::Isolate;
    // A function type holds none of its arguments, only what its closures do.
    for (TypeId argument : types_.isFunctionType(step.type) ? ArrayRef<TypeId>() : type.arguments)
      add({argument, step.isInIsolate, step.isDeclared, step.field, step.impl});
    const ir::Nominal* nominal = types_.nominalOf(step.type);
    if (!nominal) return;
    for (const ir::Variant& variant : nominal->variants)
      for (const ir::Field& field : variant.fields)
        add({field.type.id, step.isInIsolate, /*isDeclared=*/true, &field});
    if (nominal->isInterface()) addImplementers(type.nominal(), step.isInIsolate);
  }

  /// A type argument that the interface hides is judged by what its parameter promises.
  void addImplementers(ir::NominalId interface, bool isInIsolate) {
    for (ir::NominalId id : types_.nominals.ids()) {
      auto impls = program_.impls.find(id);
      if (impls == program_.impls.end()) continue;
      for (const ir::Impl& impl : impls->second) {
        if (types_[impl.interface].nominal() != interface) continue;
        add({impl.type, isInIsolate, /*isDeclared=*/true, nullptr, &impl});
        for (TypeId parameter : impl.generics->parameters)
          if (!isInIsolate && !holdsInTheOpen(types_, impl.interface, parameter,
                                              {TypeKind::Pointer, TypeKind::Isolate}))
            add({.type = parameter, .impl = &impl});
      }
    }
  }

  Diagnostic explain(const Step& step, StringRef obstacle, Location location) {
    // The tuple that holds a task's arguments is not the user's.
    bool isOwnFault = !step.field && !step.impl;
    std::string name = types_.name(step.type);
    Diagnostic error{ErrorKind::RegionSend, location,
                     isOwnFault ? format("this cannot be sent: `{0}` {1}", name, obstacle)
                                : format("`{0}` cannot be sent: `{1}` in it {2}",
                                         types_.name(subject()), name, obstacle)};
    if (step.field)
      error.note(step.field->location, format("it is in the field `{0}`", step.field->name));
    if (step.impl) error.note(step.impl->location, "it comes in by this impl");
    const ir::Nominal* nominal = types_.nominalOf(step.type);
    if (types_.is(step.type, TypeKind::Parameter))
      return error.help(format("declare it as `{0} send`", name));
    if (nominal && nominal->isNoSend) return error.help("make it in the task that uses it");
    if (types_.is(step.type, ir::NominalKind::Interface) && !types_.isFunctionType(step.type))
      return error.help(format("declare `{0}` as `sealed`", name));
    if (!isOwnFault || types_.isFunctionType(step.type))
      return error.help("to send a graph of references, isolate it with `'make(..)`, and declare "
                        "the parameter or the message as an isolate too");
    return error.help(
        "declare a task's parameter as an owner, with no `&` and no span, and give it "
        "the value or a clone; for a `with` lambda, copy what it needs to a local "
        "first, and name only that");
  }

  TypeId subject() const {
    const ir::Type& whole = types_[whole_];
    return whole.kind == TypeKind::Tuple && whole.arguments.size() == 1 ? whole.element() : whole_;
  }

  ir::Program& program_;
  ir::Types& types_;
  TypeId whole_;
  std::vector<Step> steps_;
  DenseSet<std::pair<TypeId, unsigned>> seen_;
};

} // namespace

std::optional<Diagnostic> whyNotSendable(ir::Program& program, TypeId type, Location location) {
  return ObstacleSearch(program, type).run(location);
}

} // namespace glen::regions
