#include "sema/load/unsafe_uses.h"

namespace glen::sema {
namespace {

void addModifiers(ArrayRef<syntax::FunctionDeclaration> functions,
                  std::vector<syntax::Name>& uses) {
  for (const syntax::FunctionDeclaration& function : functions) {
    for (syntax::Name modifier : function.modifiers.words) {
      bool exports = modifier.symbol == word::Exported && function.name.symbol != word::Main;
      if (exports || modifier.symbol == word::Unsafe || modifier.symbol == word::Extern)
        uses.push_back(modifier);
    }
  }
}

} // namespace

void rejectUnsafeUses(const syntax::File& file, StringRef dependency, Diagnostics& diagnostics) {
  std::vector<syntax::Name> uses;
  for (Location block : file.tree->locationsOf(syntax::NodeKind::UnsafeBlock))
    uses.push_back({word::Unsafe, block});
  addModifiers(file.functions, uses);
  for (const syntax::TypeDeclaration& type : file.types) addModifiers(type.methods, uses);
  if (uses.empty()) return;
  syntax::Name first = std::ranges::min(uses, {}, &syntax::Name::location);
  diagnostics
      .error(ErrorKind::UnsafeDependency, first.location,
             format("the dependency `{0}` is not allowed to use `{1}`", dependency, first.symbol))
      .help(howToAllowUnsafe(dependency));
}

std::string howToAllowUnsafe(StringRef dependency) {
  return format(
      R"(if you trust it, list it at the top of your glen.toml: `allow-unsafe = ["{0}"]`)",
      dependency);
}

} // namespace glen::sema
