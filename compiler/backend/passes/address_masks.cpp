#include "backend/passes/passes.h"
#include "runtime/abi.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace glen::backend {

void loadAddressMasks(llvm::Module& module) {
  using namespace llvm::PatternMatch;
  llvm::GlobalVariable* mask = nullptr;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!match(&instruction,
                 m_Intrinsic<llvm::Intrinsic::ptrmask>(m_Value(), m_SpecificInt(abi::AddressMask))))
        continue;
      llvm::IRBuilder<> builder(&instruction);
      if (!mask)
        mask = new llvm::GlobalVariable(module, builder.getInt64Ty(), /*isConstant=*/true,
                                        llvm::GlobalValue::PrivateLinkage,
                                        builder.getInt64(abi::AddressMask), "address_mask");
      instruction.setOperand(1, builder.CreateLoad(builder.getInt64Ty(), mask));
    }
  }
}

} // namespace glen::backend
