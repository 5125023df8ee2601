#include "opt/order/footprints.h"

namespace glen::opt {
namespace {

using ir::Builtin;
using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::TypeId;

/// For code that could do anything.
Footprint unknown() {
  return {.reads = Locations().set(),
          .writes = Locations().set(),
          .pointers = Invalidated().set(),
          .invalidated = Invalidated().set(),
          .mayStop = true,
          .doesIo = true,
          .allocates = true,
          .steps = Footprint::Unbounded};
}

bool mayDivideByZero(const Instruction& compute, const BodyIndex& index, const ir::Types& types) {
  ir::Operation operation = compute.detail.operation();
  if (operation != ir::Operation::Divide && operation != ir::Operation::Remainder) return false;
  LocalId divisor = compute.operands.back();
  const Instruction* constant = index.definitionOf(divisor, Op::Constant);
  const ir::Type& type = types[index.typeOf(divisor)];
  return !type.isFloat() &&
         !(type.isInteger() && constant && constant->detail.constant().integer != 0);
}

/// The library's unsafe code keeps to the types of its pointers, and the user's may not.
bool isUsersUnsafeCode(const mono::Module& module, const mono::Instance& function) {
  if (module.program.isLibrary(function) || !function.body) return false;
  return function.isUnsafe || llvm::any_of(function.body->locals, [&](const ir::Local& local) {
           return module.types.is(local.type, ir::TypeKind::Pointer);
         });
}

/// A pure function that takes an isolate may drop the last copy of a string that others show.
bool changesNothingOlder(ir::Types& types, const mono::Instance& function) {
  return function.wasPure &&
         llvm::all_of(function.signature.parameters,
                      [&](const ir::Parameter& each) { return types.isCopyable(each.type.id); });
}

} // namespace

Footprint& Footprint::operator|=(const Footprint& other) {
  reads |= other.reads;
  writes |= other.writes;
  pointers |= other.pointers;
  invalidated |= other.invalidated;
  mayStop |= other.mayStop;
  doesIo |= other.doesIo;
  allocates |= other.allocates;
  isAskedFor |= other.isAskedFor;
  steps = llvm::SaturatingAdd(steps, other.steps);
  return *this;
}

Footprints::Footprints(mono::Module& module)
    : module_(module), types_(module.types), effects_(module), classes_(module),
      summaries_(effects_.graph().size()) {
  const mono::CallGraph& graph = effects_.graph();
  graph.forEachComponent([&](ArrayRef<mono::CallNode> members, bool isCycle) {
    // The members' own summaries are still empty, so their calls of one another add nothing.
    Footprint all =
        isCycle ? Footprint{.mayStop = true, .steps = Footprint::Unbounded} : Footprint();
    for (mono::CallNode node : members) {
      all |= ofActivity(graph.activityOf(node));
      ir::FunctionId function = graph.activityOf(node).function;
      if (function && module.functions[function].body) continue;
      if (function) all.invalidated |= effects_.of(function);
      for (mono::CallNode callee : graph.successorsOf(node)) all |= summaries_[callee];
    }
    for (mono::CallNode node : members) {
      summaries_[node] = all;
      ir::FunctionId function = graph.activityOf(node).function;
      if (!function || all.doesIo || !changesNothingOlder(types_, module.functions[function]))
        continue;
      summaries_[node].writes.reset();
      summaries_[node].invalidated.reset();
    }
  });
}

Footprint Footprints::ofActivity(mono::Activity activity) {
  if (activity.dropped) return {.steps = 1};
  const mono::Instance& function = module_.functions[activity.function];
  if (function.kind == ir::FunctionKind::Builtin) return ofBuiltin(function);
  if (function.kind == ir::FunctionKind::Extern) return ofExtern(function);
  if (isUsersUnsafeCode(module_, function)) return unknown();
  Footprint all{.isAskedFor = function.inlining == ir::Inlining::Never &&
                              !module_.program.isLibrary(function)};
  if (!function.body) return all;
  BodyIndex index(types_, function);
  for (ir::BlockId id : function.body->blocks.ids())
    for (uint32_t position : llvm::seq<uint32_t>(function.body->blocks[id].instructions.size()))
      all |= ofInstruction({id, position}, index);
  return all;
}

/// The library's externs reach the program's data only through the pointers that they are given.
Footprint Footprints::ofExtern(const mono::Instance& function) {
  if (!module_.program.isLibrary(function) || function.callsPointer) return unknown();
  Locations reached;
  for (const ir::Parameter& parameter : function.signature.parameters) {
    const ir::Type& type = types_[parameter.type.id];
    if (type.kind == ir::TypeKind::Pointer || type.isRef() || type.isSpan())
      reached |= classes_.ofViewed(type.element());
  }
  if (function.isQuiet) return {.reads = reached, .steps = 1};
  if (function.signature.result.id == ir::NeverType && function.isSealed) return {.mayStop = true};
  return {.reads = reached,
          .writes = reached,
          .mayStop = true,
          .doesIo = true,
          .allocates = true,
          .steps = Footprint::Unbounded};
}

Footprint Footprints::ofBuiltin(const mono::Instance& builtin) {
  auto element = [&] { return builtin.typeArguments.front(); };
  auto changing = [](const Locations& changed) {
    return Footprint{.reads = changed, .writes = changed, .mayStop = true};
  };
  switch (builtin.builtin) {
    case Builtin::Length:
      if (!types_.pointsToObject(builtin.signature.parameters.front().type.id)) return {};
      return {.reads = LocationClasses::ofLength(element())};
    // No view that is live can show an element that is being added.
    case Builtin::Push:
    case Builtin::PushUnchecked:
    case Builtin::GrowLength: return changing(LocationClasses::ofLength(element()));
    case Builtin::Pop:
    case Builtin::ShrinkLength:
    case Builtin::MoveElements:
    case Builtin::TryRegrow:
      return changing(LocationClasses::ofLength(element()) | classes_.ofViewed(element()));
    case Builtin::Swap:
    case Builtin::InitAt:
    case Builtin::MoveMemory:
    case Builtin::SimdStore: return changing(classes_.ofViewed(element()));
    case Builtin::TakeAt:
    case Builtin::SimdLoad: return {.reads = classes_.ofViewed(element())};
    case Builtin::IsLive: return {.pointers = Invalidated().set()};
    case Builtin::NewArray:
    case Builtin::ArrayInRoom:
    case Builtin::FillRoom:
    case Builtin::Share: return {.mayStop = true, .allocates = true};

    case Builtin::Panic:
    case Builtin::TrapAs:
    case Builtin::TrapMissingKey:
    case Builtin::CheckIndex:
    case Builtin::CheckSlice:
    case Builtin::CheckSize:
    case Builtin::Slice:
    case Builtin::Substring:
    case Builtin::SpanOfPointer:
    case Builtin::SpanOfOwner:
    case Builtin::CastSpan: return {.mayStop = true};

    case Builtin::ParallelFor:
    case Builtin::LendArray:
    case Builtin::ReturnArray:
    case Builtin::CheckViews:
    case Builtin::HoldShown:
    case Builtin::TryOpen:
    case Builtin::EndOpening:
    case Builtin::Sever:
    case Builtin::Errno: return unknown();

    case Builtin::NoElements:
    case Builtin::FrameRoom:
    case Builtin::Capacity:
    case Builtin::SpanOfRef:
    case Builtin::ViewAddress:
    case Builtin::UnsafeStart:
    case Builtin::UnsafeAdd:
    case Builtin::Strengthen:
    case Builtin::IdentityOf:
    case Builtin::SizeOf:
    case Builtin::AlignOf:
    case Builtin::Offset:
    case Builtin::Reinterpret:
    case Builtin::Prefetch:
    case Builtin::Uninitialized:
    case Builtin::Zeroed:
    case Builtin::Forget:
    case Builtin::IsTrivial:
    case Builtin::IsCopyable:
    case Builtin::Sqrt:
    case Builtin::Floor:
    case Builtin::Ceil:
    case Builtin::Round:
    case Builtin::Trunc:
    case Builtin::Abs:
    case Builtin::Popcount:
    case Builtin::LeadingZeros:
    case Builtin::TrailingZeros:
    case Builtin::RotateLeft:
    case Builtin::AddOverflows:
    case Builtin::SubOverflows:
    case Builtin::MulOverflows:
    case Builtin::MulHigh:
    case Builtin::IsSigned:
    case Builtin::SimdSplat:
    case Builtin::SimdSum:
    case Builtin::SimdSelect:
    case Builtin::SimdBits:
    case Builtin::TypeNumber:
    case Builtin::AddressOfFunction:
    case Builtin::None: break;
  }
  return {};
}

Footprint Footprints::ofInstruction(Position at, const BodyIndex& index) {
  const Instruction& instruction = index[at];
  const ir::Body& body = index.body();
  auto operand = [&] { return index.typeOf(instruction.operand()); };
  Footprint footprint{.steps = 1};
  if (mono::CallNode started = effects_.graph().startedBy(instruction, body))
    footprint |= summaries_[started];
  if (instruction.op != Op::Call) footprint.invalidated |= effects_.of(instruction, body);
  switch (instruction.op) {
    case Op::Assign:
    case Op::Exchange:
    case Op::Take: footprint.writes = classes_.of(instruction.place, body); [[fallthrough]];
    case Op::Read:
    case Op::Tag: footprint.reads = classes_.of(instruction.place, body); break;
    case Op::Length:
    case Op::View:
      if (types_.pointsToObject(operand()))
        footprint.reads = LocationClasses::ofLength(types_[types_.unborrowed(operand())].element());
      break;
    case Op::CheckLive: footprint.pointers = effects_.pointersIn(operand()); [[fallthrough]];
    case Op::CheckIndex:
    case Op::CheckUnlent:
    case Op::Release: footprint.mayStop = true; break;
    case Op::Compute: footprint.mayStop = mayDivideByZero(instruction, index, types_); break;
    case Op::Construct:
    case Op::Upcast: {
      TypeId made = index.typeOf(instruction.result);
      footprint.allocates = types_.isObject(made) || types_.isShared(made);
      break;
    }
    case Op::StackAlloc: footprint.mayStop = footprint.allocates = true; break;
    case Op::StackFree: footprint.invalidated.set(); break;
    case Op::Jump:
    case Op::Branch:
      if (llvm::any_of(instruction.targets, [&](ir::BlockId id) { return id <= at.block; }))
        footprint |= {.mayStop = true, .steps = Footprint::Unbounded};
      break;
    case Op::Constant:
    case Op::Global:
    case Op::SizeValue:
    case Op::Convert:
    case Op::Call:
    case Op::Move:
    case Op::RefOf:
    case Op::Init:
    case Op::End:
    case Op::Drop:
    case Op::Retain:
    case Op::Downcast:
    case Op::IsInstance:
    case Op::Retype:
    case Op::Isolate:
    case Op::Open:
    case Op::Close:
    case Op::Return:
    case Op::Unreachable: break;
  }
  return footprint;
}

Footprint Footprints::of(Position at, const BodyIndex& index) {
  const Instruction& instruction = index[at];
  Footprint footprint = ofInstruction(at, index);
  bool changesBase = llvm::is_contained({Op::Init, Op::Assign, Op::Exchange, Op::Move, Op::Take},
                                        instruction.op) &&
                     !types_.isIndirect(instruction.place, index.body());
  bool takesOperands = ir::consumesOperands(instruction.op) || instruction.op == Op::Call;
  ir::forEachUse(instruction, [&](LocalId id) {
    TypeId type = index.typeOf(id);
    if (types_.is(type, ir::TypeKind::Pointer)) footprint |= unknown();
    if (!index.isExposed(id)) return;
    footprint.reads |= classes_.ofViewed(type);
    if (id == instruction.place.base ? changesBase : takesOperands && types_.needsDrop(type))
      footprint.writes |= classes_.ofViewed(type);
  });
  return footprint;
}

Footprint Footprints::ofUsing(TypeId type) {
  Footprint footprint{.pointers = effects_.pointersIn(type)};
  if (!types_[type].isSpan()) return footprint;
  footprint.reads = classes_.ofViewed(types_[type].element());
  footprint.pointers |= effects_.pointersIn(types_.borrow(types_[type].element()));
  return footprint;
}

/// Constants never change, and a pure function changes nothing that it was lent.
bool isDeeplyFrozen(ir::Types& types, const mono::Instance& function, const BodyIndex& index,
                    LocalId value) {
  DenseSet<LocalId> seen;
  for (SmallVector<LocalId> waiting{value}; !waiting.empty();) {
    LocalId id = waiting.pop_back_val();
    TypeId type = index.typeOf(id);
    if (!seen.insert(id).second || types.traits(type).isImmutable) continue;
    if (!index.isSteady(id) || !types.isCopyable(type)) return false;
    if (index.isParameter(id)) {
      if (!changesNothingOlder(types, function)) return false;
      continue;
    }
    const Instruction& definition = index[*index.definitionOf(id)];
    if (llvm::is_contained({Op::Init, Op::Construct, Op::Constant, Op::Global}, definition.op)) {
      llvm::append_range(waiting, definition.operands);
      continue;
    }
    if (!llvm::is_contained({Op::Read, Op::Move, Op::RefOf, Op::View}, definition.op)) return false;
    LocalId whole = definition.op == Op::View ? definition.operand() : definition.place.base;
    // The view of an immutable value lasts only as long as some copy of that does.
    if (types.traits(index.typeOf(whole)).isImmutable) return false;
    waiting.push_back(whole);
  }
  return true;
}

} // namespace glen::opt
