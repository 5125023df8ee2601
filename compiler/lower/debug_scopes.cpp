#include "lower/debug_scopes.h"

namespace glen::lower {

DebugScopes::DebugScopes(Emitter& emitter, const mono::Instance& instance)
    : emitter_(emitter), instance_(instance), function_(*emitter.function.debug) {
  // A breakpoint on the function then comes after its parameters are stored.
  emitter.position = {};
}

/// Generated code may stand at a place in another file, which has no line here.
DebugPosition DebugScopes::locate(Location location) const {
  Position position = emitter_.context.sources.positionOf(location ? location : instance_.location);
  if (position.file != function_.file) return {.scope = scopes_.back().id};
  return {position.line, position.column, scopes_.back().id};
}

Symbol DebugScopes::nameOf(ir::LocalId id) const {
  if (id.index == 0 && instance_.kind == ir::FunctionKind::Lambda) return intern("captured");
  return instance_.body->locals[id].name;
}

void DebugScopes::enter(const ir::Instruction& instruction) {
  ir::LocalId newest = instruction.op == ir::Op::Init ? instruction.place.base : instruction.result;
  while (newest && scopes_.back().end <= newest) scopes_.pop_back();
  if (instruction.op != ir::Op::Jump) {
    emitter_.position = function_.positions.add(locate(instruction.location));
    return;
  }
  // The end of a branch is no step of its own, so it stands where the code before it does.
  auto code = llvm::make_filter_range(
      llvm::reverse(emitter_.function.body.instructions), [](const Instruction& earlier) {
        return takesCode(earlier.operation) || std::holds_alternative<Label>(earlier.operation);
      });
  const Instruction& last = *code.begin();
  bool hasLine = last.position && takesCode(last.operation);
  emitter_.position =
      hasLine ? last.position : function_.positions.add({.scope = scopes_.back().id});
}

void DebugScopes::declare(ir::LocalId id, ValueId slot) {
  if (!nameOf(id)) return;
  const ir::Local& local = instance_.body->locals[id];
  DebugTypes& types = emitter_.context.debugTypes;
  DebugTypes::Shown shown = emitter_.context.options.optimizes
                                ? DebugTypes::Shown{types.stored(local.type), {}}
                                : types.shown(local.type);
  unsigned line = locate(local.location).line;
  bool isParameter = id.index < instance_.signature.parameters.size();
  // A scope of its own hides a variable until it has a value.
  if (!isParameter)
    scopes_.push_back({function_.scopes.add({scopes_.back().id, line}),
                       std::min(local.scopeEnd, scopes_.back().end)});
  VariableId variable = function_.variables.add({.name = nameOf(id),
                                                 .scope = scopes_.back().id,
                                                 .line = line,
                                                 .parameterNumber = isParameter ? id.index + 1 : 0,
                                                 .type = shown.type,
                                                 .steps = std::move(shown.steps)});
  emitter_.add(Void, DeclareVariable{variable, slot});
}

} // namespace glen::lower
