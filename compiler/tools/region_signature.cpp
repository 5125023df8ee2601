#include "tools/region_signature.h"

namespace glen::tools {

std::optional<std::string> signatureWithRegions(const ir::Function& function,
                                                const regions::FunctionRegions& regions) {
  ArrayRef<ir::Parameter> declared = function.signature.parameters;
  std::string parameters = commaList(llvm::seq(declared.size()), [&](size_t index) {
    Symbol name = declared[index].name ? declared[index].name : word::Underscore;
    return format("{0} {1}", name, regions.localTypes[ir::LocalId(index)]);
  });
  if (!mentionsRegion(parameters + regions.resultType)) return std::nullopt;
  std::string text = format("func {0}{1}({2})", function.name, regions.parameters, parameters);
  if (function.signature.result.id != ir::VoidType) text += " " + regions.resultType;
  return text;
}

} // namespace glen::tools
