#include "lower/sever.h"

#include "lower/calls.h"
#include "lower/glue.h"
#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "lower/walks.h"

namespace glen::lower {
namespace {

using ir::NominalKind;
using ir::TypeId;

enum class Side : uint8_t {
  OutsideIsolates,
  InsideIsolate,
  /// Inside an isolate that has references. They are followed too, since one may lead to an object
  /// that has come to own itself, and so has no owner in the isolate.
  InsideGraph,
};

bool isReferenceOrWeak(const ir::Types& types, TypeId type) {
  return types.isReference(type) || types.is(type, ir::TypeKind::Weak);
}

/// Whether a value, or anything that it owns, can hold a reference.
bool mayHoldReference(const mono::Module& source, TypeId whole) {
  return llvm::any_of(mono::ownedTypes(source, whole),
                      [&](TypeId type) { return isReferenceOrWeak(source.types, type); });
}

bool needsSevering(const mono::Module& source, TypeId type, Side side) {
  return source.types.needsDrop(type) ||
         (side == Side::InsideGraph && mayHoldReference(source, type));
}

void callSeverer(Emitter& emitter, const Address& address, Side side, ValueId site);

/// Defines the function for one type, which takes the value's address and a site.
class Severer {
public:
  Severer(Context& context, FunctionId id, Side side)
      : emitter_(context, id), types_(context.types), source_(context.source), side_(side),
        site_(emitter_.argument(1)) {}

  void run(TypeId type) {
    Address place{emitter_.argument(0), type};
    if (type == ir::StrType) {
      callRuntime(emitter_, Runtime::SeverString, place.pointer);
    } else if (types_.isShared(type)) {
      severShared(place);
    } else if (isReferenceOrWeak(types_, type)) {
      followReference(place);
    } else if (emitter_.context.layouts.hasCell(type)) {
      severOwner(place);
    } else if (types_[type].nominal() == types_.erasedIsolate) {
      visit(fieldOf(emitter_, place, 0));
      Address contents = fieldOf(emitter_, place, 1);
      bool isGraph = mayHoldReference(source_, contents.type);
      callSeverer(emitter_, contents, isGraph ? Side::InsideGraph : Side::InsideIsolate, site_);
    } else if (side_ == Side::InsideGraph &&
               types_[types_.unborrowed(type)].nominal() == types_.erasedIsolate) {
      // A borrow of an isolate shows nothing, and the isolate itself may have gone elsewhere.
      callSeverer(emitter_, place, Side::InsideIsolate, site_);
    } else {
      severFields(place);
    }
    emitter_.returnValues();
  }

private:
  using Visit = llvm::function_ref<void(const Address&)>;

  void visit(const Address& part) { callSeverer(emitter_, part, side_, site_); }

  bool hasWork(TypeId type) const { return needsSevering(source_, type, side_); }

  /// What is in a graph is in a checked cell if anything refers to it, so a reference to it has the
  /// same bits as its owner.
  void followReference(const Address& place) {
    emitter_.when(isLive(emitter_, peek(emitter_, place), place.type, {}),
                  [&] { visit({place.pointer, types_[place.type].element()}); });
  }

  void returnIfVisited(ValueId cell) {
    ValueId isFirst = callRuntime(emitter_, Runtime::IsFirstVisit, cell);
    emitter_.when(emitter_.compareToZero(Comparison::Equal, isFirst),
                  [&] { emitter_.returnValues(); });
  }

  void severFields(const Address& whole) {
    if (types_[whole.type].nominal() == source_.program.isolates.openState) {
      ValueId openings = peek(emitter_, fieldOf(emitter_, whole, 0)).front();
      emitter_.when(
          emitter_.compareToZero(Comparison::NotEqual, openings),
          [&] { trapAs(emitter_, "overlap", "this sends an isolate that is open", site_); },
          /*isRare=*/true);
    }
    visitParts(
        emitter_, whole,
        {[&](TypeId type) { return hasWork(type); }, [&](const Address& part) { visit(part); }});
  }

  /// Visits the elements of an array, or the struct in a shared interface value.
  void visitContents(ValueId cell, TypeId type, Visit visitPart) {
    if (!types_.nominalOf(type)) {
      return visitElements(emitter_, {elementsOf(emitter_, cell), types_[type].element()},
                           loadSize(emitter_, {cell, type}, Hidden::Length),
                           {[&](TypeId element) { return hasWork(element); }, visitPart});
    }
    visitInstance(cell, type,
                  [&](TypeId instance) { visitPart(boxedIn(emitter_, cell, instance)); });
  }

  void visitInstance(ValueId cell, TypeId interface, llvm::function_ref<void(TypeId)> emitCase) {
    auto structs = source_.implementers.lookup(interface).takeVector();
    forInstance(emitter_, cell, structs, [&](size_t index) { emitCase(structs[index]); });
  }

  void severOwner(const Address& place) {
    TypeId type = place.type;
    if (types_.is(type, NominalKind::Object) && !source_.constructed.contains(type)) return;
    moveToNewStackIfLow(emitter_, place.pointer, site_);
    ValueId owner = peek(emitter_, place).front();
    ValueId cell = cellOf(emitter_, owner, type);
    if (types_.is(type, NominalKind::Interface))
      return visitInstance(cell, type, [&](TypeId instance) { visit({place.pointer, instance}); });
    unlessNoElements(emitter_, owner, type, [&] {
      if (side_ == Side::InsideGraph) returnIfVisited(cell);
      // Where references carry no generation, none outlasts the move that a send is.
      if (side_ == Side::OutsideIsolates && source_.placements.isChecked(type)) {
        noteDrop(emitter_, cell, site_);
        cell = callRuntime(emitter_, Runtime::Renew, cell);
        store(emitter_, {referenceTo(emitter_, cell, type)}, place);
      }
      if (types_.nominalOf(type))
        severFields(contentsOf(cell, type));
      else
        visitContents(cell, type, [&](const Address& element) { visit(element); });
    });
  }

  /// What is shared within the value stays so, since each cell is copied once.
  void severShared(const Address& place) {
    moveToNewStackIfLow(emitter_, place.pointer, site_);
    ValueId original = peek(emitter_, place).front();
    ValueId known = callRuntime(emitter_, Runtime::FindPrivateCopy, original);
    emitter_.when(emitter_.compareToZero(Comparison::NotEqual, known), [&] {
      store(emitter_, {known}, place);
      drop(emitter_, {original}, place.type, site_);
      emitter_.returnValues();
    });
    ValueId hasOthers = callRuntime(emitter_, Runtime::HasOtherCopies, original);
    ValueId cell = callRuntime(emitter_, Runtime::MakePrivate, {original, hasOthers});
    store(emitter_, {cell}, place);
    emitter_.when(emitter_.compareToZero(Comparison::NotEqual, hasOthers), [&] {
      visitContents(cell, place.type, [&](const Address& part) {
        retain(emitter_, peek(emitter_, part), part.type);
      });
      drop(emitter_, {original}, place.type, site_);
    });
    visitContents(cell, place.type, [&](const Address& part) { visit(part); });
  }

  Emitter emitter_;
  ir::Types& types_;
  mono::Module& source_;
  Side side_;
  ValueId site_;
};

void callSeverer(Emitter& emitter, const Address& address, Side side, ValueId site) {
  Context& context = emitter.context;
  TypeId type = address.type;
  if (!needsSevering(context.source, type, side)) return;
  FunctionId& known = context.severers[{llvm::to_underlying(side), type}];
  if (!known) {
    constexpr std::array Suffixes{"", "_inside", "_graph"};
    Function function{.symbol = format("glen.sever{0}#<{1}>", Suffixes[llvm::to_underlying(side)],
                                       context.types.name(type, ir::Spelling::Sized)),
                      .parameters = {{Pointer}, {I32}}};
    known = declare(context, std::move(function), [&context, side, type](FunctionId id) {
      Severer(context, id, side).run(type);
    });
  }
  emitter.call({.callee = known, .arguments = {address.pointer, site}});
}

} // namespace

void sever(Emitter& emitter, const Address& address, ValueId site) {
  if (!emitter.types.needsDrop(address.type)) return;
  callSeverer(emitter, address, Side::OutsideIsolates, site);
  callRuntime(emitter, Runtime::EndSend, {});
}

} // namespace glen::lower
