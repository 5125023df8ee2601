#include "codegen/module_emitter.h"

#include "codegen/debug/debug_info.h"
#include "codegen/emitter.h"
#include "codegen/passes/write_sets.h"
#include "runtime/abi.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace glen::codegen {
namespace {

struct RuntimeFunction {
  const char* name;
  /// The result and then the parameters: `v`oid, `p`ointer, `i`32 or `l` for i64.
  StringRef signature;
};

constexpr RuntimeFunction RuntimeFunctions[] = {
    {"glen_refill", "pi"},
    {"glen_collect", "v"},
    {"glen_allocate", "pl"},
    {"glen_allocate_array", "pii"},
    {"glen_free", "vp"},
    {"glen_free_poisoned", "vp"},
    {"glen_make_constant", "ip"},
    {"glen_note_drop", "vpi"},
    {"glen_check_leaks", "iipi"},
    {"glen_allocate_scratch", "pl"},
    {"glen_free_scratch", "vp"},
    {"glen_on_new_stack", "vppi"},
    {"glen_parallel_for", "vippi"},
    {"glen_drop_strings", "vpi"},
    {"glen_retain_in_parallel", "vp"},
    {"glen_release_in_parallel", "ip"},

    {"glen_trap_bounds", "vlii"},
    {"glen_trap_bounds_unsigned", "vlii"},
    {"glen_trap_slice", "vllii"},
    {"glen_trap_full", "vii"},
    {"glen_trap_empty", "vi"},
    {"glen_trap_not_empty", "vii"},
    {"glen_trap_negative_size", "vii"},
    {"glen_trap_missing_key", "vi"},
    {"glen_trap_stale", "vppi"},
    {"glen_trap_division", "vi"},
    {"glen_trap_panic", "vpli"},
};

} // namespace

ModuleEmitter::ModuleEmitter(Plan& plan, PartId part, llvm::Module& module)
    : source(plan.source), types(source.types), layouts(source.layouts), options(plan.options),
      module(module), context(module.getContext()), representations(context, types, layouts),
      tags(context, types), pointer(llvm::PointerType::get(context, 0)),
      debugInfo(options.hasDebugInfo ? std::make_unique<DebugInfo>(plan, module) : nullptr),
      plan_(plan), part_(part), functions_(source.functions.size(), nullptr) {
  for (ir::TypeId type : source.punnedTypes) tags.allowPunning(type, representations);
}

ModuleEmitter::~ModuleEmitter() = default;

/// The last part holds what there is one of, as only then are all sites known.
void ModuleEmitter::run() {
  bool isLast = part_.index + 1 == plan_.partition.partCount();
  for (ir::FunctionId id : plan_.partition.membersOf(part_)) functionOf(id);
  if (isLast) {
    for (ir::FunctionId id : source.functions.ids())
      if (source.functions[id].isExported) defineExport(*this, id);
    defineEntry();
  }
  while (!pendingFunctions_.empty() || !pendingGlue_.empty()) {
    for (; !pendingFunctions_.empty(); pendingFunctions_.pop_front())
      defineFunction(*this, source.functions[pendingFunctions_.front()],
                     *functions_[pendingFunctions_.front()]);
    for (; !pendingGlue_.empty(); pendingGlue_.pop_front()) {
      auto [glue, type] = pendingGlue_.front();
      defineGlue(*this, glue, type, *glueOf(glue, type));
    }
  }
  if (isLast) defineProgram();
  if (debugInfo) debugInfo->finish();
}

/// Lets the other parts refer to `value`.
void ModuleEmitter::share(llvm::GlobalValue& value) {
  value.setLinkage(llvm::GlobalValue::ExternalLinkage);
  value.setVisibility(llvm::GlobalValue::HiddenVisibility);
}

llvm::Function* ModuleEmitter::addFunction(llvm::FunctionType* type, const llvm::Twine& name) {
  llvm::Function* function =
      llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module);
  function->setDoesNotThrow();
  if (debugInfo) {
    function->setUWTableKind(llvm::UWTableKind::Async);
    function->addFnAttr("frame-pointer", "all");
  }
  // Without probes, a large frame could step over the guard page.
  function->addFnAttr("probe-stack", "inline-asm");
  return function;
}

void ModuleEmitter::addParameterTypes(ir::TypeId type, SmallVector<llvm::Type*>& parameters) {
  const Representation& representation = representations.of(type);
  if (representation.isInMemory) parameters.push_back(pointer);
  for (const Leaf& leaf : representation.leaves) parameters.push_back(leaf.type);
}

/// The parameters are the address of a large result, the arguments, and the caller's site.
llvm::Function* ModuleEmitter::functionOf(ir::FunctionId id) {
  if (functions_[id]) return functions_[id];
  const mono::Instance& instance = source.functions[id];
  SmallVector<llvm::Type*> results;
  SmallVector<llvm::Type*> parameters;
  ir::TypeId result = instance.signature.result.id;
  if (returnsInMemory(result))
    parameters.push_back(pointer);
  else
    addParameterTypes(result, results);
  for (const ir::Parameter& parameter : instance.signature.parameters)
    addParameterTypes(parameter.type.id, parameters);
  if (instance.usesCallerSite) parameters.push_back(llvm::Type::getInt32Ty(context));
  llvm::Type* returned =
      results.size() == 1 ? results.front() : llvm::StructType::get(context, results);
  if (results.empty()) returned = llvm::Type::getVoidTy(context);

  llvm::Function* function =
      addFunction(llvm::FunctionType::get(returned, parameters, false), instance.symbol);
  if (instance.inlining == ir::Inlining::Never || plan_.partition.staysOutOfCaller(id))
    function->addFnAttr(llvm::Attribute::NoInline);
  else if (instance.inlining == ir::Inlining::Always)
    function->addFnAttr(llvm::Attribute::AlwaysInline);
  if (instance.isNested() && instance.inlining == ir::Inlining::Default)
    function->addFnAttr(llvm::Attribute::InlineHint);
  if (options.optimizes && isTooLargeToOptimize(instance)) {
    function->removeFnAttr(llvm::Attribute::AlwaysInline);
    function->addFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::OptimizeNone);
  }
  if (result == ir::NeverType) function->setDoesNotReturn();
  if (options.optimizes) describeParameters(instance, *function);
  PartId home = plan_.partition.homeOf(id);
  if (home) share(*function);
  if (!home || home == part_) pendingFunctions_.push_back(id);
  return functions_[id] = function;
}

void ModuleEmitter::describeParameters(const mono::Instance& instance, llvm::Function& function) {
  llvm::Argument* argument = function.arg_begin();
  // Nothing else can reach a large result's memory, so LLVM may build the result right there.
  if (representations.of(instance.signature.result.id).isInMemory) {
    llvm::AttrBuilder result(context);
    result.addAttribute(llvm::Attribute::NoAlias).addAttribute(llvm::Attribute::Writable);
    (argument++)
        ->addAttrs(result.addDereferenceableAttr(layouts.of(instance.signature.result.id).size));
  }
  llvm::ConstantRange lengths(llvm::APInt(32, 0), llvm::APInt::getSignedMinValue(32));
  for (const ir::Parameter& parameter : instance.signature.parameters) {
    const Representation& representation = representations.of(parameter.type.id);
    if (representation.isInMemory) {
      argument->addAttr(llvm::Attribute::NoAlias);
      (argument++)->addAttr(llvm::Attribute::ReadOnly);
    }
    for (const Leaf& leaf : representation.leaves) {
      if (leaf.isLength)
        argument->addAttr(llvm::Attribute::get(context, llvm::Attribute::Range, lengths));
      ++argument;
    }
  }
}

llvm::Function* ModuleEmitter::glueOf(Glue glue, ir::TypeId type) {
  llvm::Function*& function = glue_[{type, static_cast<unsigned>(glue)}];
  if (function) return function;
  SmallVector<llvm::Type*> parameters;
  addParameterTypes(type, parameters);
  static constexpr const char* names[] = {"retain", "drop", "check", "constant"};
  if (glue != Glue::Retain) parameters.push_back(llvm::Type::getInt32Ty(context));
  pendingGlue_.emplace_back(glue, type);
  return function =
             addFunction(llvm::FunctionType::get(llvm::Type::getVoidTy(context), parameters, false),
                         format("glen.{0}#<{1}>", names[static_cast<size_t>(glue)],
                                types.name(type, ir::Spelling::Sized)));
}

llvm::Function* ModuleEmitter::runtime(Runtime which) {
  const RuntimeFunction& entry = RuntimeFunctions[static_cast<size_t>(which)];
  if (llvm::Function* known = module.getFunction(entry.name)) return known;
  auto parts = llvm::map_to_vector(entry.signature, [&](char letter) -> llvm::Type* {
    if (letter == 'v') return llvm::Type::getVoidTy(context);
    return letter == 'p' ? static_cast<llvm::Type*>(pointer)
                         : llvm::Type::getIntNTy(context, letter == 'i' ? 32 : 64);
  });
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(parts.front(), ArrayRef(parts).drop_front(), false),
      llvm::GlobalValue::ExternalLinkage, entry.name, module);
  function->setDoesNotThrow();
  function->setVisibility(llvm::GlobalValue::HiddenVisibility);
  if (which == Runtime::AllocateArray || which == Runtime::AllocateScratch)
    function->addRetAttr(llvm::Attribute::NoAlias);
  if (which == Runtime::AllocateArray)
    noteWrites(*function, {tags.of(Hidden::Generation), tags.of(Hidden::Heap)});
  if (which == Runtime::Refill || which == Runtime::Collect || which == Runtime::OnNewStack ||
      which >= Runtime::TrapBounds)
    function->addFnAttr(llvm::Attribute::Cold);
  if (which >= Runtime::TrapBounds) {
    function->setDoesNotReturn();
    function->addFnAttr(llvm::Attribute::NoMerge);
    function->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly() |
                               llvm::MemoryEffects::argMemOnly(llvm::ModRefInfo::Ref));
  }
  return function;
}

llvm::ConstantInt* ModuleEmitter::siteOf(Location location) {
  uint32_t number = plan_.sites.try_emplace(location, plan_.sites.size()).first->second;
  return llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), number);
}

llvm::GlobalVariable* ModuleEmitter::globalOf(ir::GlobalId id) {
  llvm::GlobalVariable*& variable = globals_[id];
  if (variable) return variable;
  const ir::Global& global = source.program.globals[id];
  const mono::Layout& layout = layouts.of(global.type);
  variable = new llvm::GlobalVariable(
      module, bytes(layout.size), false, llvm::GlobalValue::InternalLinkage,
      llvm::Constant::getNullValue(bytes(layout.size)),
      format("const.{0}.{1}", source.program.packages[global.package].name, global.name));
  if (plan_.isDivided()) {
    share(*variable);
    if (part_.index + 1 < plan_.partition.partCount()) variable->setInitializer(nullptr);
  }
  variable->setAlignment(llvm::Align(layout.alignment));
  return variable;
}

llvm::GlobalVariable* declareThreadState(llvm::Module& module, const Options& options) {
  llvm::GlobalVariable* state = module.getOrInsertGlobal(
      "glen_thread",
      llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), sizeof(abi::ThreadState)));
  state->setThreadLocalMode(options.isLibrary ? llvm::GlobalValue::InitialExecTLSModel
                                              : llvm::GlobalValue::LocalExecTLSModel);
  state->setAlignment(llvm::Align(alignof(abi::ThreadState)));
  return state;
}

llvm::Constant* ModuleEmitter::text(StringRef bytes) {
  return addData(llvm::ConstantDataArray::getString(context, bytes), 1, "name");
}

llvm::Constant* ModuleEmitter::zeroCell(uint64_t size) {
  return addData(llvm::Constant::getNullValue(bytes(std::max(size, sizeof(abi::ArrayHeader)))),
                 abi::Granule, "eternal");
}

llvm::GlobalVariable* ModuleEmitter::addData(llvm::Constant* contents, uint32_t alignment,
                                             const llvm::Twine& name) {
  llvm::GlobalVariable*& data = data_[contents];
  if (!data) {
    data = new llvm::GlobalVariable(module, contents->getType(), true,
                                    llvm::GlobalValue::PrivateLinkage, contents, name);
    data->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  }
  data->setAlignment(std::max(data->getAlign().valueOrOne(), llvm::Align(alignment)));
  return data;
}

/// A program computes its constants before `main`, and a library when it is loaded.
void ModuleEmitter::defineEntry() {
  llvm::Type* status =
      options.isLibrary ? llvm::Type::getVoidTy(context) : llvm::Type::getInt32Ty(context);
  if (options.isLibrary ? source.globals.empty() : !source.entry) return;
  llvm::Function* function = addFunction(llvm::FunctionType::get(status, false),
                                         options.isLibrary ? "glen.initialize" : "glen_main");
  Emitter emitter(*this, *function);
  auto addressOf = [&](mono::Module::Global global) {
    return Address{globalOf(global.id), source.program.globals[global.id].type};
  };
  // Any thread may read a constant, a library's too, so none is ever counted or dropped.
  for (mono::Module::Global global : source.globals) {
    Value value = emitter.call(global.initializer, {}, nullptr);
    emitter.makeConstant(value, addressOf(global).type);
    emitter.store(value, addressOf(global));
  }
  if (options.isLibrary) {
    emitter.builder.CreateRetVoid();
    return llvm::appendToGlobalCtors(module, function, UINT16_MAX);
  }
  function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::Value* result = emitter.call(source.entry, {}, nullptr).front();
  if (options.checksLeaks) {
    std::string names;
    for (auto [type, drop] : source.constructed) names.append(types.name(type)).push_back('\0');
    result = emitter.callRuntime(
        Runtime::CheckLeaks,
        {result, text(names), emitter.builder.getInt32(source.constructed.size())});
  }
  emitter.builder.CreateRet(result);
}

void ModuleEmitter::defineProgram() {
  std::string names;
  DenseMap<FileId, uint32_t> nameOffsets;
  std::vector<uint32_t> table;
  for (Location location : llvm::make_first_range(plan_.sites)) {
    Position position = plan_.sources.positionOf(location);
    auto [offset, isNew] = nameOffsets.try_emplace(position.file, names.size());
    if (isNew) names.append(plan_.sources[position.file].path).push_back('\0');
    table.insert(table.end(), {offset->second, position.line, position.column});
  }
  uint32_t flags = (options.countsChecks ? abi::CountChecksFlag : 0) |
                   (options.checksLeaks ? abi::CheckLeaksFlag : 0);
  llvm::Constant* program = llvm::ConstantStruct::getAnon(
      {addData(llvm::ConstantDataArray::get(context, table), alignof(abi::Site), "sites"),
       text(names), llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), flags)});
  llvm::GlobalVariable* variable = module.getOrInsertGlobal("glen_program", program->getType());
  variable->setInitializer(program);
  variable->setConstant(true);
  variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
}

} // namespace glen::codegen
