#include "backend/debug/debug_info.h"

namespace glen::backend {

DebugInfo::DebugInfo(const lower::Module& program, const Sources& sources, llvm::Module& module,
                     bool isOptimized)
    : sources_(sources), isOptimized_(isOptimized), builder_(module), types_(builder_, program) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  module.addModuleFlag(llvm::Module::Max, "Dwarf Version", 4);
  // Of the languages that debuggers know, C asks the least of a program.
  builder_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C11),
                             fileOf(FileId(0)), "glen", isOptimized, "", 0, "",
                             llvm::DICompileUnit::FullDebug, 0, true, false,
                             llvm::DICompileUnit::DebugNameTableKind::None);
}

/// Paths stay as the user wrote them, so that the output does not depend on the folder.
llvm::DIFile* DebugInfo::fileOf(FileId id) {
  llvm::DIFile*& file = files_.grow(id);
  if (!file) file = builder_.createFile(sources_[id].path, "");
  return file;
}

void DebugInfo::finish() {
  types_.finish();
  builder_.finalize();
}

DebugBody::DebugBody(DebugInfo& info, const lower::DebugFunction& described,
                     llvm::Function& function)
    : info_(info), described_(described) {
  llvm::DIBuilder& builder = info.builder_;
  llvm::DIFile* file = info.fileOf(described.file);
  subprogram_ = builder.createFunction(
      file, described.name, "", file, described.line,
      builder.createSubroutineType(builder.getOrCreateTypeArray(info.types_.of(described.result))),
      described.line,
      described.line == 0 ? llvm::DINode::FlagArtificial : llvm::DINode::FlagPrototyped,
      llvm::DISubprogram::toSPFlags(/*IsLocalToUnit=*/false, /*IsDefinition=*/true,
                                    info.isOptimized_));
  function.setSubprogram(subprogram_);
  for (const lower::DebugScope& scope : described.scopes)
    scopes_.add(builder.createLexicalBlock(scopeOf(scope.parent), file, scope.line, 0));
}

llvm::DILocation* DebugBody::locationOf(lower::PositionId id) const {
  if (!id) return nullptr;
  const lower::DebugPosition& position = described_.positions[id];
  return llvm::DILocation::get(subprogram_->getContext(), position.line, position.column,
                               scopeOf(position.scope));
}

void DebugBody::declare(lower::VariableId id, llvm::Value& slot, llvm::BasicBlock& block) {
  const lower::DebugVariable& variable = described_.variables[id];
  llvm::DIBuilder& builder = info_.builder_;
  llvm::DIScope* scope = scopeOf(variable.scope);
  StringRef name = spelling(variable.name);
  llvm::DIType* type = info_.types_.of(variable.type);
  llvm::DILocalVariable* described =
      variable.parameterNumber > 0
          ? builder.createParameterVariable(scope, name, variable.parameterNumber, scope->getFile(),
                                            variable.line, type, /*AlwaysPreserve=*/true)
          : builder.createAutoVariable(scope, name, scope->getFile(), variable.line, type,
                                       /*AlwaysPreserve=*/true);
  builder.insertDeclare(&slot, described, builder.createExpression(variable.steps),
                        llvm::DILocation::get(subprogram_->getContext(), variable.line, 0, scope),
                        &block);
}

} // namespace glen::backend
