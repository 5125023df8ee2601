#include "backend/emit/function_translator.h"

#include "backend/attributes.h"
#include "backend/emit/operations.h"
#include "backend/emit/signatures.h"

namespace glen::backend {
namespace {

using llvm::LLVMContext;
using llvm::Value;

class FunctionTranslator {
public:
  FunctionTranslator(ModuleTranslator& module, const lower::Function& lowered,
                     llvm::Function& function)
      : module_(module), context_(module.context), lowered_(lowered), function_(function),
        builder_(context_), values_(lowered.body.instructions.size(), nullptr),
        blocks_(lowered.body.blocks.size(), nullptr),
        scopeLists_(lowered.body.scopeLists.size(), nullptr) {
    if (lowered.debug) debug_.emplace(*module.debugInfo, *lowered.debug, function);
  }

  void run() {
    for (lower::ValueId id : lowered_.body.instructions.ids()) {
      current_ = &lowered_.body.instructions[id];
      if (debug_) builder_.SetCurrentDebugLocation(debug_->locationOf(current_->position));
      if (lower::takesCode(current_->operation)) keepBlockShort();
      values_[id] = std::visit([&](const auto& operation) { return translate(operation); },
                               current_->operation);
    }
  }

private:
  /// LLVM's quick register allocator takes quadratic time on a block.
  void keepBlockShort() {
    constexpr size_t LongestBlock = 300;
    if (++blockLength_ < LongestBlock) return;
    llvm::BasicBlock* rest = llvm::BasicBlock::Create(context_, "rest");
    builder_.CreateBr(rest);
    begin(rest);
  }

  void begin(llvm::BasicBlock* block) {
    block->insertInto(&function_);
    builder_.SetInsertPoint(block);
    blockLength_ = 0;
  }

  llvm::BasicBlock* blockOf(lower::BlockId id) {
    if (blocks_[id]) return blocks_[id];
    const lower::BlockName& name = lowered_.body.blocks[id];
    return blocks_[id] =
               name.number
                   ? llvm::BasicBlock::Create(context_, name.name + llvm::Twine(*name.number))
                   : llvm::BasicBlock::Create(context_, name.name);
  }

  Value* valueOf(lower::ValueId id) const { return id ? values_[id] : nullptr; }
  SmallVector<Value*, 8> valuesOf(ArrayRef<lower::ValueId> ids) const {
    return llvm::map_to_vector<8>(ids, [&](lower::ValueId id) { return values_[id]; });
  }
  llvm::Type* resultType() const { return typeOf(context_, current_->type); }

  llvm::MDNode* scopeOf(lower::ScopeId id) {
    llvm::MDNode*& scope = scopes_[id];
    llvm::MDBuilder metadata(context_);
    if (!scope)
      scope =
          metadata.createAnonymousAliasScope(metadata.createAnonymousAliasScopeDomain(), "frozen");
    return scope;
  }

  llvm::MDNode* scopesOf(lower::ScopeListId id) {
    if (!id) return nullptr;
    if (scopeLists_[id]) return scopeLists_[id];
    auto scopes = llvm::map_to_vector(
        lowered_.body.scopeLists[id],
        [&](lower::ScopeId scope) -> llvm::Metadata* { return scopeOf(scope); });
    return scopeLists_[id] = llvm::MDNode::get(context_, scopes);
  }

  /// Says of an instruction that may write that it leaves frozen data alone.
  Value* sparingFrozenData(Value* writer) {
    if (current_->openScopes)
      llvm::cast<llvm::Instruction>(writer)->setMetadata(LLVMContext::MD_noalias,
                                                         scopesOf(current_->openScopes));
    return writer;
  }

  Value* translate(const lower::Argument& op) {
    llvm::Argument* argument = function_.getArg(op.position);
    argument->setName(spelling(lowered_.parameters[op.position].name));
    return argument;
  }

  Value* translate(const lower::IntegerConstant& op) {
    return op.bits == 0 ? llvm::Constant::getNullValue(resultType())
                        : llvm::ConstantInt::get(resultType(), op.bits);
  }

  Value* translate(const lower::FloatConstant& op) {
    return llvm::ConstantFP::get(resultType(), op.value);
  }
  Value* translate(const lower::DataAddress& op) { return module_.dataOf(op.data); }
  Value* translate(const lower::FunctionAddress& op) { return module_.functionOf(op.function); }

  /// A slot of one scalar has its type, so that LLVM's simplest promotion applies.
  Value* translate(const lower::Slot& op) {
    llvm::Type* type =
        op.contents == lower::Void ? bytesType(context_, op.bytes) : typeOf(context_, op.contents);
    auto* slot = new llvm::AllocaInst(type, 0, nullptr, llvm::Align(op.alignment));
    llvm::BasicBlock& entry = function_.getEntryBlock();
    slot->insertInto(&entry, lastSlot_ ? std::next(lastSlot_->getIterator()) : entry.begin());
    slot->setName(spelling(op.name));
    return lastSlot_ = slot;
  }

  Value* translate(const lower::Binary& op) {
    return createBinary(builder_, op, valueOf(op.left), valueOf(op.right));
  }
  Value* translate(const lower::Compare& op) {
    return builder_.CreateCmp(predicateOf(op.comparison), valueOf(op.left), valueOf(op.right));
  }
  Value* translate(const lower::Cast& op) {
    return createCast(builder_, op.kind, valueOf(op.value), resultType());
  }
  Value* translate(const lower::Select& op) {
    return builder_.CreateSelect(valueOf(op.condition), valueOf(op.ifTrue), valueOf(op.ifFalse));
  }

  Value* translate(const lower::Intrinsic& op) {
    Value* first = op.kind == lower::IntrinsicKind::ThreadState
                       ? declareThreadState(module_.module, module_.options)
                       : valueOf(op.operands[0]);
    Value* result =
        createIntrinsic(builder_, op.kind, resultType(), first, valueOf(op.operands[1]));
    return current_->type == lower::Void ? sparingFrozenData(result) : result;
  }

  Value* translate(const lower::Offset& op) {
    llvm::Type* step = op.stride == 1 ? builder_.getInt8Ty() : bytesType(context_, op.stride);
    return builder_.CreateGEP(step, valueOf(op.base), valueOf(op.index), "",
                              op.isInBounds ? llvm::GEPNoWrapFlags::inBounds()
                                            : llvm::GEPNoWrapFlags::none());
  }

  /// A mask keeps the pointer's provenance, which a round trip through an integer would lose. But
  /// only the round trip stays on the quick path of LLVM's unoptimized code generator.
  Value* translate(const lower::MaskAddress& op) {
    if (!module_.options.optimizes) {
      Value* bits = builder_.CreatePtrToInt(valueOf(op.address), builder_.getInt64Ty());
      return builder_.CreateIntToPtr(builder_.CreateAnd(bits, op.mask), resultType());
    }
    llvm::CallInst* masked = builder_.CreateIntrinsic(
        resultType(), llvm::Intrinsic::ptrmask, {valueOf(op.address), builder_.getInt64(op.mask)});
    if (op.readableBytes > 0) {
      masked->addDereferenceableRetAttr(op.readableBytes);
      masked->addRetAttr(
          llvm::Attribute::getWithAlignment(context_, llvm::Align(lower::Pointer.bytes())));
    }
    return masked;
  }

  llvm::MDNode* rangeOf(lower::Access::Range range) {
    switch (range) {
      case lower::Access::Range::Any: return nullptr;
      case lower::Access::Range::NotNegative:
        return llvm::MDBuilder(context_).createRange(notNegative().getLower(),
                                                     notNegative().getUpper());
      case lower::Access::Range::ZeroOrOne:
        return llvm::MDBuilder(context_).createRange(llvm::APInt(8, 0), llvm::APInt(8, 2));
    }
    llvm_unreachable("every range is handled");
  }

  llvm::MDNode* nodeOf(uint64_t number) {
    return llvm::MDNode::get(context_, llvm::ConstantAsMetadata::get(builder_.getInt64(number)));
  }

  Value* translate(const lower::Load& op) {
    llvm::LoadInst* load = builder_.CreateAlignedLoad(resultType(), valueOf(op.address),
                                                      llvm::Align(op.access.alignment));
    load->setMetadata(LLVMContext::MD_tbaa, module_.tags.of(op.access.aliasClass));
    load->setMetadata(LLVMContext::MD_alias_scope, scopesOf(op.access.frozenIn));
    load->setMetadata(LLVMContext::MD_range, rangeOf(op.access.range));
    if (op.access.readableBytes > 0) {
      load->setMetadata(LLVMContext::MD_dereferenceable, nodeOf(op.access.readableBytes));
      load->setMetadata(LLVMContext::MD_align, nodeOf(op.access.targetAlignment));
    }
    return load;
  }

  Value* translate(const lower::Store& op) {
    llvm::StoreInst* store = builder_.CreateAlignedStore(valueOf(op.value), valueOf(op.address),
                                                         llvm::Align(op.access.alignment));
    store->setMetadata(LLVMContext::MD_tbaa, module_.tags.of(op.access.aliasClass));
    return sparingFrozenData(store);
  }

  Value* translate(const lower::CopyBytes& op) {
    return sparingFrozenData(builder_.CreateMemTransferInst(
        op.mayOverlap ? llvm::Intrinsic::memmove : llvm::Intrinsic::memcpy, valueOf(op.target),
        llvm::Align(op.targetAlignment), valueOf(op.source), llvm::Align(op.sourceAlignment),
        valueOf(op.count)));
  }

  Value* translate(const lower::ZeroBytes& op) {
    return sparingFrozenData(builder_.CreateMemSet(valueOf(op.target), builder_.getInt8(0),
                                                   valueOf(op.count), llvm::Align(op.alignment)));
  }

  Value* translate(const lower::GrowStack& op) {
    llvm::AllocaInst* memory = builder_.CreateAlloca(builder_.getInt8Ty(), valueOf(op.count));
    memory->setAlignment(llvm::Align(op.alignment));
    return memory;
  }

  Value* translate(const lower::OpenScope& op) {
    return builder_.CreateNoAliasScopeDeclaration(llvm::MDNode::get(context_, scopeOf(op.scope)));
  }

  Value* translate(const lower::Call& op) {
    const lower::Function& callee = module_.program.functions[op.callee];
    Value* target = op.pointer ? valueOf(op.pointer) : module_.functionOf(op.callee);
    llvm::FunctionType* type = callee.linkage == lower::Linkage::Internal
                                   ? llvm::cast<llvm::Function>(target)->getFunctionType()
                                   : typeOf(context_, callee);
    llvm::CallInst* call = builder_.CreateCall(type, target, valuesOf(op.arguments));
    if (callee.linkage == lower::Linkage::Foreign)
      call->setAttributes(attributesOf(context_, callee));
    if (!op.writes.empty()) call->setMetadata(WritesMetadata, module_.tags.of(op.writes));
    if (op.isOffHotPath)
      call->addFnAttr(llvm::Attribute::get(context_, "function-inline-threshold", "10"));
    // The function of a free list is inlined in the end, which the inliner must reckon with.
    if (callee.heapRole == lower::HeapRole::TakesCell ||
        callee.heapRole == lower::HeapRole::ReturnsCell)
      call->addFnAttr(llvm::Attribute::get(context_, "call-inline-cost", "60"));
    if (!op.frozenIn) return sparingFrozenData(call);
    call->setMetadata(LLVMContext::MD_alias_scope, scopesOf(op.frozenIn));
    return call;
  }

  Value* translate(const lower::CallResult& op) {
    return builder_.CreateExtractValue(valueOf(op.call), op.position);
  }

  Value* translate(const lower::DeclareVariable& op) {
    debug_->declare(op.variable, *valueOf(op.slot), *builder_.GetInsertBlock());
    return nullptr;
  }

  Value* translate(const lower::Label& op) {
    begin(blockOf(op.block));
    return nullptr;
  }

  Value* translate(const lower::Jump& op) { return builder_.CreateBr(blockOf(op.target)); }

  Value* translate(const lower::Branch& op) {
    llvm::MDNode* weights =
        op.isRarelyTrue ? llvm::MDBuilder(context_).createUnlikelyBranchWeights() : nullptr;
    return builder_.CreateCondBr(valueOf(op.condition), blockOf(op.ifTrue), blockOf(op.ifFalse),
                                 weights);
  }

  Value* translate(const lower::Switch& op) {
    llvm::SwitchInst* choice =
        builder_.CreateSwitch(valueOf(op.value), blockOf(op.otherwise), op.cases.size());
    for (lower::SwitchCase each : op.cases)
      choice->addCase(builder_.getInt32(each.value), blockOf(each.target));
    return choice;
  }

  /// The call whose results are exactly `values`, if there is one.
  lower::ValueId callThatGives(ArrayRef<lower::ValueId> values) {
    lower::ValueId call;
    for (auto [position, value] : llvm::enumerate(values)) {
      const auto* result =
          std::get_if<lower::CallResult>(&lowered_.body.instructions[value].operation);
      if (!result || result->position != position || (call && result->call != call)) return {};
      call = result->call;
    }
    return valueOf(call)->getType() == function_.getReturnType() ? call : lower::ValueId();
  }

  Value* translate(const lower::Return& op) {
    if (op.values.empty()) return builder_.CreateRetVoid();
    if (op.values.size() == 1) return builder_.CreateRet(valueOf(op.values.front()));
    // LLVM knows a tail call only if its result is returned in one piece.
    if (lower::ValueId call = callThatGives(op.values)) return builder_.CreateRet(valueOf(call));
    return builder_.CreateAggregateRet(valuesOf(op.values).data(), op.values.size());
  }

  Value* translate(const lower::Unreachable& /*op*/) { return builder_.CreateUnreachable(); }

  ModuleTranslator& module_;
  LLVMContext& context_;
  const lower::Function& lowered_;
  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  std::optional<DebugBody> debug_;
  IdVector<lower::ValueId, Value*> values_;
  IdVector<lower::BlockId, llvm::BasicBlock*> blocks_;
  IdVector<lower::ScopeListId, llvm::MDNode*> scopeLists_;
  DenseMap<lower::ScopeId, llvm::MDNode*> scopes_;
  const lower::Instruction* current_ = nullptr;
  llvm::AllocaInst* lastSlot_ = nullptr;
  size_t blockLength_ = 0;
};

} // namespace

void translateBody(ModuleTranslator& module, const lower::Function& lowered,
                   llvm::Function& function) {
  FunctionTranslator(module, lowered, function).run();
}

} // namespace glen::backend
