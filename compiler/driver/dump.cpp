#include "driver/dump.h"

#include "driver/options.h"
#include "ir/print.h"
#include "syntax/parse.h"

namespace glen::driver {

Dumper::Dumper(std::string only, llvm::raw_ostream& out) : only_(std::move(only)), out_(out) {
  if (only_.empty()) return;
  llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(only_);
  if (!pattern)
    throw Refusal(
        format("`{0}` is not a pattern: {1}", only_, llvm::toString(pattern.takeError())));
  pattern_ = std::move(*pattern);
}

bool Dumper::matches(StringRef symbol) const {
  StringRef path =
      symbol.take_until([](char character) { return character == '<' || character == '('; });
  return pattern_->match(symbol) || pattern_->match(path) ||
         pattern_->match(path.rsplit('.').second);
}

void Dumper::dumpSyntax(const sema::Input& input) {
  for (const sema::ParsedFile& file : input.files) {
    const ir::Package& package = input.packages[file.package];
    syntax::print(
        file.syntax,
        [&](StringRef name) {
          return isWanted(format("{0}.{1}", package.name, name), package.isLibrary);
        },
        out_);
  }
}

void Dumper::dumpGeneric(const ir::Program& program, const regions::RegionTable* regions) {
  for (ir::FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    if (!function.body || id == program.entry) continue;
    if (!isWanted(format("{0}.{1}", program.packages[function.package].name, function.name),
                  program.isLibrary(function)))
      continue;
    ir::PrintStyle style = ir::genericStyle(program, function);
    if (regions) {
      const regions::FunctionRegions& inferred = (*regions)[id];
      style.localType = [&](ir::LocalId local) { return inferred.localTypes[local]; };
      style.generics = inferred.parameters;
      style.resultType = inferred.resultType;
    }
    ir::print(program, function, id, style, out_);
  }
}

void Dumper::dumpInstances(const mono::Module& module) {
  for (ir::FunctionId id : module.functions.ids()) {
    const mono::Instance& instance = module.functions[id];
    if (!instance.body || id == module.entry ||
        !isWanted(instance.symbol, module.program.isLibrary(instance)))
      continue;
    ir::PrintStyle style = ir::genericStyle(module.program, instance);
    style.functionName = [&](ir::FunctionId callee) { return module.functions[callee].symbol; };
    ir::print(module.program, instance, id, style, out_);
  }
}

void Dumper::dumpLowered(const lower::Module& module) {
  for (const lower::Function& function : module.functions)
    if (function.hasBody() && isWanted(function.symbol, !function.isUsers))
      lower::print(module, function, out_);
}

} // namespace glen::driver
