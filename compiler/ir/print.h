// The text form of the IR, for `--emit` and for error messages.
#pragma once

#include "ir/program.h"

namespace glen::ir {

/// `name<T>(a A, b B) R`.
std::string describeSignature(const Types& types, Symbol name, const Signature& signature,
                              const Generics* generics = nullptr);

/// What differs between the dumps of different stages.
struct PrintStyle {
  std::function<std::string(FunctionId)> functionName;
  std::function<std::string(LocalId)> localType;
  /// Stands between the function's name and its parameters.
  std::string generics;
  std::string resultType;
};

/// The style that shows a generic function as it is, without regions.
PrintStyle genericStyle(const Program& program, const Function& function);

/// Prints a function that has a body.
void print(const Program& program, const Function& function, FunctionId id, const PrintStyle& style,
           llvm::raw_ostream& out);

} // namespace glen::ir
