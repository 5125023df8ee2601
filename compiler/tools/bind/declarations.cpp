#include "tools/bind/declarations.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace glen::tools::bind {
namespace {

class Lister {
public:
  void add(CXCursor cursor) {
    if (isTag(cursor)) return addTag(cursor);
    if (cursor.kind == CXCursor_MacroDefinition) macros_[nameOf(cursor)] = cursor;
    // A later declaration has the attributes of those before it, and may add an `asm` label.
    if (cursor.kind == CXCursor_FunctionDecl) declarations_[identityOf(cursor)] = cursor;
    if (llvm::is_contained({CXCursor_TypedefDecl, CXCursor_VarDecl, CXCursor_EnumConstantDecl},
                           cursor.kind))
      declarations_.try_emplace(identityOf(cursor), cursor);
  }

  std::vector<CXCursor> take() {
    std::vector<CXCursor> all;
    llvm::append_range(all, llvm::make_second_range(macros_));
    llvm::append_range(all, llvm::make_second_range(declarations_));
    return all;
  }

private:
  void addTag(CXCursor tag) {
    CXCursor definition = clang().getCursorDefinition(tag);
    if (!clang().Cursor_isNull(definition)) tag = definition;
    if (!declarations_.try_emplace(identityOf(tag), tag).second) return;
    for (CXCursor child : childrenOf(tag)) add(child);
  }

  llvm::MapVector<std::string, CXCursor, llvm::StringMap<unsigned>> macros_;
  llvm::MapVector<Identity, CXCursor> declarations_;
};

} // namespace

std::vector<CXCursor> listDeclarations(const TranslationUnit& unit) {
  Lister lister;
  for (CXCursor cursor : unit.topLevel()) lister.add(cursor);
  return lister.take();
}

} // namespace glen::tools::bind
