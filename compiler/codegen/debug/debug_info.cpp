#include "codegen/debug/debug_info.h"

namespace glen::codegen {

namespace dwarf = llvm::dwarf;

DebugInfo::DebugInfo(Plan& plan, llvm::Module& module)
    : plan_(plan), builder_(module), types_(builder_, plan.source) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  module.addModuleFlag(llvm::Module::Max, "Dwarf Version", 4);
  // Of the languages that debuggers know, C asks the least of a program.
  builder_.createCompileUnit(llvm::DISourceLanguageName(dwarf::DW_LANG_C11), fileOf(FileId(0)),
                             "glen", plan.options.optimizes, "", 0, "",
                             llvm::DICompileUnit::FullDebug, 0, true, false,
                             llvm::DICompileUnit::DebugNameTableKind::None);
}

/// Paths stay as the user wrote them, so that the output does not depend on the folder.
llvm::DIFile* DebugInfo::fileOf(FileId id) {
  llvm::DIFile*& file = files_.grow(id);
  if (!file) file = builder_.createFile(plan_.sources[id].path, "");
  return file;
}

void DebugInfo::attach(llvm::Function& function, StringRef name, Position position,
                       llvm::DIType* result) {
  llvm::DIFile* file = fileOf(position.file);
  function.setSubprogram(builder_.createFunction(
      file, name, "", file, position.line,
      builder_.createSubroutineType(builder_.getOrCreateTypeArray(result)), position.line,
      position.line == 0 ? llvm::DINode::FlagArtificial : llvm::DINode::FlagPrototyped,
      llvm::DISubprogram::toSPFlags(/*IsLocalToUnit=*/false, /*IsDefinition=*/true,
                                    plan_.options.optimizes)));
}

void DebugInfo::describe(const mono::Instance& instance, llvm::Function& function) {
  bool isLibrary = plan_.source.program.isLibrary(instance);
  if (isLibrary && !plan_.options.optimizes) return;
  if (&instance == (plan_.source.entry ? &plan_.source.functions[plan_.source.entry] : nullptr))
    return describeGenerated(function);
  // Every instance has the name in the source, so that one breakpoint serves them all.
  std::string name = format("{0}{1}", instance.name, mono::roleOf(instance.kind));
  // Only a scalar comes back as it would from C, where a debugger looks for it.
  ir::TypeId result = instance.signature.result.id;
  bool isScalar = plan_.source.types[result].isNumberOrBool();
  attach(function, name, plan_.sources.positionOf(instance.location),
         isScalar ? types_.stored(result) : nullptr);
}

void DebugInfo::describeGenerated(llvm::Function& function) {
  if (plan_.options.optimizes) attach(function, function.getName(), {.file = FileId(0)}, nullptr);
}

void DebugInfo::finish() {
  types_.finish();
  builder_.finalize();
}

DebugScopes::DebugScopes(DebugInfo& info, const mono::Instance& instance,
                         llvm::IRBuilderBase& builder)
    : info_(info), instance_(instance), builder_(builder),
      scopes_{{builder.GetInsertBlock()->getParent()->getSubprogram(), {}}} {
  // A breakpoint on the function then comes after its parameters are stored.
  builder.SetCurrentDebugLocation({});
}

/// Generated code may stand at a place in another file, which has no line here.
llvm::DILocation* DebugScopes::locate(Location location) const {
  Position position = info_.plan_.sources.positionOf(location ? location : instance_.location);
  llvm::DIScope* scope = scopes_.back().description;
  if (info_.fileOf(position.file) != scope->getFile()) position = {};
  return llvm::DILocation::get(builder_.getContext(), position.line, position.column, scope);
}

StringRef DebugScopes::nameOf(ir::LocalId id) const {
  if (id.index == 0 && instance_.kind == ir::FunctionKind::Lambda) return "captured";
  return spelling(instance_.body->locals[id].name);
}

void DebugScopes::enter(const ir::Instruction& instruction) {
  ir::LocalId newest = instruction.op == ir::Op::Init ? instruction.place.base : instruction.result;
  while (newest && scopes_.back().end <= newest) scopes_.pop_back();
  builder_.SetCurrentDebugLocation(locate(instruction.location));
  if (instruction.op != ir::Op::Jump) return;
  // The end of a branch is no step of its own.
  llvm::BasicBlock* block = builder_.GetInsertBlock();
  bool hasLine = !block->empty() && block->back().getDebugLoc();
  builder_.SetCurrentDebugLocation(
      hasLine ? block->back().getDebugLoc()
              : llvm::DebugLoc(llvm::DILocation::get(builder_.getContext(), 0, 0,
                                                     scopes_.back().description)));
}

void DebugScopes::declare(ir::LocalId id, llvm::Value* slot) {
  const ir::Local& local = instance_.body->locals[id];
  StringRef name = nameOf(id);
  if (name.empty()) return;
  llvm::DIBuilder& described = info_.builder_;
  llvm::DIScope* outer = scopes_.back().description;
  unsigned line = locate(local.location)->getLine();
  DebugTypes::Shown shown = info_.plan_.options.optimizes
                                ? DebugTypes::Shown{info_.types_.stored(local.type), {}}
                                : info_.types_.shown(local.type);
  llvm::DILocalVariable* variable = nullptr;
  if (id.index < instance_.signature.parameters.size()) {
    variable = described.createParameterVariable(outer, name, id.index + 1, outer->getFile(), line,
                                                 shown.type, /*AlwaysPreserve=*/true);
  } else {
    // A scope of its own hides the variable until it has a value.
    scopes_.push_back({described.createLexicalBlock(outer, outer->getFile(), line, 0),
                       std::min(local.scopeEnd, scopes_.back().end)});
    variable = described.createAutoVariable(scopes_.back().description, name, outer->getFile(),
                                            line, shown.type, /*AlwaysPreserve=*/true);
  }
  described.insertDeclare(slot, variable, described.createExpression(shown.steps),
                          locate(local.location), builder_.GetInsertBlock());
}

} // namespace glen::codegen
