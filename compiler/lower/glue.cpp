#include "lower/glue.h"

#include "lower/calls.h"
#include "lower/columns.h"
#include "lower/counts.h"
#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "lower/walks.h"
#include "mono/call_graph.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

using ir::NominalKind;
using ir::TypeId;
using ir::TypeKind;

enum class Glue : uint8_t { Retain, Drop, MakeConstant, Check };

bool hasWork(Context& context, Glue glue, TypeId type) {
  if (glue == Glue::Check) return true;
  // Its original outlasts it, and keeps the counts.
  if (context.layouts.isIndirectSnapshot(type)) return false;
  return glue == Glue::Drop ? context.types.needsDrop(type)
                            : context.types.traits(type).holdsShared;
}

/// Whether to drop a value may come to drop another of its type.
bool isDroppedRecursively(Context& context, TypeId type) {
  if (!context.recursiveDrops) {
    DenseSet<TypeId>& recursive = context.recursiveDrops.emplace();
    mono::CallGraph graph(context.source);
    graph.forEachComponent([&](ArrayRef<mono::CallNode> members, bool isCycle) {
      for (mono::CallNode node : members)
        if (TypeId dropped = graph.activityOf(node).dropped; dropped && isCycle)
          recursive.insert(dropped);
    });
  }
  return context.recursiveDrops->contains(type);
}

void callGlue(Emitter& emitter, Glue glue, const Value& value, TypeId type, ValueId site);

/// Defines one function of glue. It takes the value, and then a site unless it is `Retain`.
class GlueEmitter {
public:
  GlueEmitter(Context& context, FunctionId id, Glue glue)
      : emitter_(context, id), types_(context.types), source_(context.source), glue_(glue),
        site_(glue == Glue::Retain ? ValueId() : callersSite(emitter_)) {}

  void run(TypeId type) {
    Value value = Arguments(emitter_, ir::VoidType).take(type);
    ir::FunctionId declared =
        glue_ == Glue::Drop ? source_.constructed.lookup(type) : ir::FunctionId();
    if (glue_ == Glue::Check)
      trapIfStale(emitter_, value, type, {}, site_);
    else if (types_.isShared(type))
      visitShared(type == ir::StrType ? StrValue::of(value).buffer : value.front(), type);
    else if (emitter_.context.layouts.hasCell(type))
      dropObject(value.front(), type, declared);
    else if (declared)
      call(emitter_, declared, value, site_);
    else
      visitParts(spill(emitter_, value, type));
    emitter_.returnValues();
  }

private:
  bool hasWorkIn(TypeId type) { return hasWork(emitter_.context, glue_, type); }
  void visit(const Value& value, TypeId type) { callGlue(emitter_, glue_, value, type, site_); }
  void visit(const Address& address) {
    if (hasWorkIn(address.type)) visit(peek(emitter_, address), address.type);
  }

  void visitParts(const Address& whole) {
    lower::visitParts(
        emitter_, whole,
        {[&](TypeId type) { return hasWorkIn(type); }, [&](const Address& part) { visit(part); }});
  }

  void visitArray(ValueId cell, TypeId type) {
    Address first = firstElementOf(emitter_, {cell, type});
    ValueId count = loadSize(emitter_, {cell, type}, Hidden::Length);
    if (first.type == ir::StrType && glue_ == Glue::Drop)
      callRuntime(emitter_, Runtime::DropStrings, {first.pointer, count});
    else
      visitElements(emitter_, first, count,
                    {[&](TypeId element) { return hasWorkIn(element); },
                     [&](const Address& part) { visit(part); }});
  }

  /// Runs `emitCase` for the struct that an interface value holds.
  void visitInstance(ValueId cell, TypeId interface, llvm::function_ref<void(TypeId)> emitCase) {
    auto structs = source_.implementers.lookup(interface).takeVector();
    forInstance(emitter_, cell, structs, [&](size_t index) { emitCase(structs[index]); });
  }

  void continueOnNewStack(ValueId value, TypeId type,
                          llvm::function_ref<void()> prepare = nullptr) {
    if (isDroppedRecursively(emitter_.context, type))
      moveToNewStackIfLow(emitter_, value, site_, prepare);
  }

  void visitShared(ValueId cell, TypeId type) {
    if (glue_ == Glue::Retain) return addCopy(emitter_, cell);
    if (glue_ == Glue::MakeConstant) {
      continueOnNewStack(cell, type);
      ValueId wasCounted = callRuntime(emitter_, Runtime::MakeConstant, cell);
      return emitter_.when(emitter_.compareToZero(Comparison::NotEqual, wasCounted),
                           [&] { visitSharedContents(cell, type); });
    }
    removeCopy(emitter_, cell, [&] {
      continueOnNewStack(cell, type,
                         [&] { storeHidden(emitter_, cell, Hidden::Count, emitter_.i32(1)); });
      visitSharedContents(cell, type);
      freeCell(emitter_, cell, type, site_);
    });
  }

  void visitSharedContents(ValueId cell, TypeId type) {
    if (types_.is(type, TypeKind::SharedArray)) visitArray(cell, type);
    if (types_.is(type, NominalKind::SharedInterface))
      visitInstance(cell, type, [&](TypeId instance) { visit(boxedIn(emitter_, cell, instance)); });
  }

  void dropObject(ValueId owner, TypeId type, ir::FunctionId declared) {
    if (types_.is(type, NominalKind::Object) && !source_.constructed.contains(type)) return;
    ValueId cell = cellOf(emitter_, owner, type);
    if (types_.is(type, NominalKind::Interface))
      return visitInstance(cell, type, [&](TypeId instance) { visit({owner}, instance); });
    continueOnNewStack(owner, type);
    if (declared) {
      call(emitter_, declared, Value{owner}, site_);
      return;
    }
    if (!isDroppedRecursively(emitter_.context, type)) emitter_.function.heapRole = HeapRole::Drops;
    unlessNoElements(emitter_, owner, type, [&] {
      types_.is(type, TypeKind::Array) ? dropArray(cell, type) : dropStruct(cell, type);
    });
  }

  /// The object is stale before its fields are dropped.
  void dropStruct(ValueId cell, TypeId type) {
    SmallVector<std::pair<Value, TypeId>> fields;
    for (auto [index, field] : llvm::enumerate(types_.fields(type)))
      if (hasWorkIn(field))
        fields.emplace_back(load(emitter_, fieldOf(emitter_, contentsOf(cell, type), index)),
                            field);
    freeCell(emitter_, cell, type, site_);
    for (const auto& [value, field] : fields) visit(value, field);
  }

  /// The elements need their cell while they are dropped, so for that time it has its next
  /// generation, which no reference has.
  void dropArray(ValueId cell, TypeId type) {
    if (!source_.placements.isChecked(type)) {
      visitArray(cell, type);
    } else if (hasWorkIn(types_[type].element())) {
      noteDrop(emitter_, cell, site_);
      ValueId generation = loadHidden(emitter_, cell, Hidden::Generation);
      storeHidden(emitter_, cell, Hidden::Generation, emitter_.plus(generation, 1));
      visitArray(cell, type);
      storeHidden(emitter_, cell, Hidden::Generation, generation);
    }
    freeCell(emitter_, cell, type, site_);
  }

  Emitter emitter_;
  ir::Types& types_;
  mono::Module& source_;
  Glue glue_;
  ValueId site_;
};

FunctionId glueOf(Context& context, Glue glue, TypeId type) {
  static constexpr const char* names[] = {"retain", "drop", "constant", "check"};
  FunctionId& known = context.glue[{llvm::to_underlying(glue), type.index}];
  if (known) return known;
  Function function{.symbol = format("glen.{0}#<{1}>", names[llvm::to_underlying(glue)],
                                     context.types.name(type, ir::Spelling::Sized))};
  addParameters(context, function, type);
  if (glue != Glue::Retain) function.parameters.push_back({I32});
  return known = declare(context, std::move(function), [&context, glue, type](FunctionId id) {
           GlueEmitter(context, id, glue).run(type);
         });
}

void callGlue(Emitter& emitter, Glue glue, const Value& value, TypeId type, ValueId site) {
  if (!hasWork(emitter.context, glue, type)) return;
  Value arguments = toPass(emitter, value);
  if (site) arguments.push_back(site);
  emitter.call({.callee = glueOf(emitter.context, glue, type),
                .arguments = arguments,
                .isOffHotPath = emitter.isOffHotPath});
}

} // namespace

void retain(Emitter& emitter, const Value& value, TypeId type) {
  callGlue(emitter, Glue::Retain, value, type, {});
}

void drop(Emitter& emitter, const Value& value, TypeId type, ValueId site) {
  callGlue(emitter, Glue::Drop, value, type, site);
}

/// It takes a site that it never uses, so that it can move to a new stack as a drop does.
void makeConstant(Emitter& emitter, const Value& value, TypeId type) {
  callGlue(emitter, Glue::MakeConstant, value, type, emitter.i32(0));
}

void callCheck(Emitter& emitter, const Value& value, TypeId type, ValueId site) {
  callGlue(emitter, Glue::Check, value, type, site);
}

} // namespace glen::lower
