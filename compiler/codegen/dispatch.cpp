// Virtual functions. The whole program is known, so each is a choice among direct calls, which can
// be inlined.
#include "codegen/emitter.h"

namespace glen::codegen {

void defineDispatch(ModuleEmitter& module, const mono::Instance& method, llvm::Function& function) {
  Emitter emitter(module, function);
  auto& builder = emitter.builder;
  llvm::Argument* self =
      function.arg_begin() + (module.returnsInMemory(method.signature.result.id) ? 1 : 0);
  for (const ir::Parameter& parameter :
       ArrayRef(method.signature.parameters).take_front(method.virtualParameter))
    emitter.takeParameter(self, parameter.type.id);

  SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(function.args()));
  llvm::BasicBlock* never = emitter.addBlock("never");
  llvm::SwitchInst* choice =
      builder.CreateSwitch(emitter.loadHidden(emitter.cellOf(self), Hidden::TypeId), never);
  for (auto [type, override] : method.targets) {
    if (!module.source.constructed.contains(type)) continue;
    builder.SetInsertPoint(emitter.addBlock("override"));
    choice->addCase(emitter.typeIdOf(type), builder.GetInsertBlock());
    llvm::Value* result = builder.CreateCall(module.functionOf(override), arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }
  builder.SetInsertPoint(never);
  builder.CreateUnreachable();
}

} // namespace glen::codegen
