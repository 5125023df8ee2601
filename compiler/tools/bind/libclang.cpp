#include "tools/bind/libclang.h"

#include "support/refusal.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Process.h"

namespace glen::tools::bind {
namespace {

LibClang load() {
  std::string path = llvm::sys::Process::GetEnv("GLEN_LIBCLANG").value_or("");
  if (path.empty()) path = "libclang-22.so.22";
  auto refuse = [](StringRef reason) {
    throw Refusal(
        format("`glen bind` needs libclang 22; install the package libclang-22-dev, or set "
               "GLEN_LIBCLANG to the library's path ({0})",
               reason));
  };
  std::string error;
  auto library = llvm::sys::DynamicLibrary::getPermanentLibrary(path.c_str(), &error);
  if (!library.isValid()) refuse(error);
  auto find = [&](const char* symbol) {
    void* address = library.getAddressOfSymbol(symbol);
    if (!address) refuse(format("{0} has no {1}", path, symbol));
    return address;
  };
  LibClang functions;
#define GLEN_CLANG_FUNCTION(name)                                                                  \
  functions.name = reinterpret_cast<decltype(functions.name)>(find("clang_" #name));
#include "tools/bind/libclang.def"
  return functions;
}

} // namespace

const LibClang& clang() {
  static const LibClang functions = load();
  return functions;
}

std::string takeText(CXString text) {
  std::string copy = StringRef(clang().getCString(text)).str();
  clang().disposeString(text);
  return copy;
}

bool declarationHolds(CXCursor declaration, ArrayRef<StringRef> texts) {
  std::string printed = takeText(clang().getCursorPrettyPrinted(declaration, nullptr));
  return llvm::any_of(texts, [&](StringRef text) { return StringRef(printed).contains(text); });
}

std::string nameOf(CXCursor cursor) {
  std::string name = takeText(clang().getCursorSpelling(cursor));
  // libclang describes such a thing instead, as in `struct (unnamed at a.h:1:1)`.
  return name.find('(') == std::string::npos ? name : "";
}

std::vector<CXCursor> childrenOf(CXCursor parent) {
  std::vector<CXCursor> children;
  auto add = [](CXCursor child, CXCursor, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang().visitChildren(parent, add, &children);
  return children;
}

std::vector<CXCursor> fieldsOf(CXType record) {
  std::vector<CXCursor> fields;
  auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(field);
    return CXVisit_Continue;
  };
  clang().Type_visitFields(record, add, &fields);
  return fields;
}

Identity identityOf(CXCursor declaration) {
  return clang().getCanonicalCursor(declaration).data[0];
}

Position positionOf(CXSourceLocation location) {
  Position position;
  clang().getExpansionLocation(location, &position.file, &position.line, &position.column,
                               &position.offset);
  return position;
}

} // namespace glen::tools::bind
