#include "backend/emit/module_translator.h"

#include "backend/attributes.h"
#include "backend/emit/function_translator.h"
#include "backend/emit/signatures.h"
#include "runtime/abi.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace glen::backend {

using llvm::Attribute;
using llvm::GlobalValue;
using lower::Linkage;

llvm::GlobalVariable* declareThreadState(llvm::Module& module, const Options& options) {
  llvm::GlobalVariable* state = module.getOrInsertGlobal(
      "glen_thread", bytesType(module.getContext(), sizeof(abi::ThreadState)));
  state->setThreadLocalMode(options.isLibrary ? GlobalValue::GeneralDynamicTLSModel
                                              : GlobalValue::LocalExecTLSModel);
  state->setAlignment(llvm::Align(alignof(abi::ThreadState)));
  return state;
}

ModuleTranslator::ModuleTranslator(const Plan& plan, PartId part, llvm::Module& module)
    : program(plan.program), options(plan.options), module(module), context(module.getContext()),
      tags(context, program), partition_(plan.partition), part_(part),
      holdsData_(partition_.holdsData(part)), functions_(program.functions.size(), nullptr) {
  if (options.hasPositions) debugInfo.emplace(program, plan.sources, module, options.optimizes);
}

void ModuleTranslator::run() {
  for (lower::FunctionId id : partition_.membersOf(part_)) functionOf(id);
  for (; !pendingBodies_.empty(); pendingBodies_.pop_front())
    translateBody(*this, program.functions[pendingBodies_.front()],
                  *functions_[pendingBodies_.front()]);
  if (holdsData_)
    for (lower::DataId id : program.data.ids())
      if (program.data[id].kind != lower::Data::Kind::Constant) dataOf(id);
  if (!pinned_.empty()) llvm::appendToCompilerUsed(module, pinned_);
  if (debugInfo) debugInfo->finish();
}

/// Several functions may stand for one C symbol, so a call of one carries its own type and
/// attributes.
llvm::Function* ModuleTranslator::declare(const lower::Function& function) {
  llvm::Function* declared =
      function.linkage == Linkage::Internal ? nullptr : module.getFunction(function.symbol);
  if (!declared)
    declared = llvm::Function::Create(typeOf(context, function), GlobalValue::ExternalLinkage,
                                      function.symbol, module);
  if (function.linkage == Linkage::Foreign ||
      declared->getFunctionType() != typeOf(context, function))
    return declared;
  declared->setAttributes(attributesOf(context, function));
  if (function.linkage != Linkage::Exported) declared->setVisibility(GlobalValue::HiddenVisibility);
  if (function.writes) declared->setMetadata(WritesMetadata, tags.of(*function.writes));
  return declared;
}

llvm::Function* ModuleTranslator::functionOf(lower::FunctionId id) {
  if (functions_[id]) return functions_[id];
  const lower::Function& lowered = program.functions[id];
  llvm::Function* function = functions_[id] = declare(lowered);
  PartId home = partition_.homeOf(id);
  // The symbol of a generated helper need not be unique, and that of a unit must.
  if (home && isHelper(lowered) && lowered.linkage == Linkage::Internal)
    function->setName(format("{0}#{1}", lowered.symbol, id.index));
  bool mayInline = partition_.isShared(id) && partition_.isOptimized(part_);
  if (lowered.hasBody() && (!home || home == part_ || mayInline)) {
    prepareDefinition(id, *function);
    pendingBodies_.push_back(id);
  }
  return function;
}

void ModuleTranslator::prepareDefinition(lower::FunctionId id, llvm::Function& function) {
  const lower::Function& lowered = program.functions[id];
  bool isUnit = static_cast<bool>(partition_.homeOf(id));
  // LLVM learns nothing from a weak definition, so callers fare the same in every part.
  if (lowered.linkage == Linkage::Internal)
    function.setLinkage(isUnit ? GlobalValue::WeakODRLinkage : GlobalValue::InternalLinkage);
  if (isUnit && partition_.homeOf(id) != part_)
    function.setLinkage(GlobalValue::AvailableExternallyLinkage);
  // LLVM treats a function that has one caller specially, and the others may be in other parts.
  if (options.optimizes && !isUnit && program.calls.predecessorsOf(id).size() > 1)
    pinned_.push_back(&function);

  if ((isUnit && !partition_.isShared(id)) || lowered.inlining == ir::Inlining::Never)
    function.addFnAttr(Attribute::NoInline);
  else if (lowered.inlining == ir::Inlining::Always)
    function.addFnAttr(Attribute::AlwaysInline);
  else if (lowered.prefersInlining)
    function.addFnAttr(Attribute::InlineHint);
  if (options.optimizes && isTooLargeToOptimize(lowered))
    function.addFnAttr(Attribute::OptimizeNone);

  function.setUWTableKind(llvm::UWTableKind::Async);
  if (options.hasDebugInfo) function.addFnAttr("frame-pointer", "all");
  // Without probes, a large frame could step over the guard page.
  function.addFnAttr("probe-stack", "inline-asm");
}

llvm::Constant* ModuleTranslator::contentsOf(const lower::Data& data) {
  if (data.kind == lower::Data::Kind::Variable)
    return llvm::Constant::getNullValue(bytesType(context, data.size));
  auto bytesBetween = [&](uint64_t start, uint64_t end) {
    return llvm::ConstantDataArray::getString(context, StringRef(data.bytes).slice(start, end),
                                              /*AddNull=*/false);
  };
  if (data.links.empty()) return bytesBetween(0, data.size);
  SmallVector<llvm::Constant*> pieces;
  uint64_t done = 0;
  for (lower::Data::Link link : data.links) {
    pieces.append({bytesBetween(done, link.offset), dataOf(link.target)});
    done = link.offset + lower::Pointer.bytes();
  }
  pieces.push_back(bytesBetween(done, data.size));
  return llvm::ConstantStruct::getAnon(pieces, /*Packed=*/true);
}

/// Each part has a copy of a constant, under a name that no C function can have.
void ModuleTranslator::prepareCopy(const lower::Data& data, llvm::GlobalVariable& copy) {
  constexpr uint64_t LargestRepeated = 256;
  copy.setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  if (data.size <= LargestRepeated) {
    copy.setName(format("{0}.{1}", data.name, data_.size()));
    copy.setLinkage(GlobalValue::PrivateLinkage);
    return;
  }
  // The linker keeps one copy of what is large.
  copy.setName(format("{0}.{1}", data.name, data.digest));
  copy.setLinkage(GlobalValue::LinkOnceODRLinkage);
  copy.setComdat(module.getOrInsertComdat(copy.getName()));
}

llvm::GlobalVariable* ModuleTranslator::dataOf(lower::DataId id) {
  if (llvm::GlobalVariable* known = data_.lookup(id)) return known;
  const lower::Data& data = program.data[id];
  bool isCopied = data.kind == lower::Data::Kind::Constant;
  llvm::Constant* contents = isCopied || holdsData_ ? contentsOf(data) : nullptr;
  auto* variable = new llvm::GlobalVariable(
      module, contents ? contents->getType() : bytesType(context, data.size),
      /*isConstant=*/data.kind != lower::Data::Kind::Variable, GlobalValue::ExternalLinkage,
      contents, isCopied ? "" : data.name);
  variable->setAlignment(llvm::Align(data.alignment));
  variable->setVisibility(GlobalValue::HiddenVisibility);
  if (isCopied) prepareCopy(data, *variable);
  return data_[id] = variable;
}

} // namespace glen::backend
