#include "tools/bind/translation_unit.h"

#include "support/refusal.h"

#include "llvm/Support/FileSystem.h"

namespace glen::tools::bind {
namespace {

namespace fs = llvm::sys::fs;

/// It is never on the disk. Paths in it start from the current folder.
constexpr const char* MainFileName = "glen-bind.c";

std::string includeLine(StringRef header) {
  if (fs::exists(header) && !fs::is_regular_file(header))
    throw Refusal(format("`{0}` is not a regular file", header));
  bool isPath = fs::exists(header);
  if (header.empty() || header.find_first_of(isPath ? "\"\r\n" : ">\r\n") != StringRef::npos)
    throw Refusal("C cannot include a header with that name; it is empty, or has a quote, a `>` "
                  "or a line break in it");
  return format(isPath ? "#include \"{0}\"\n" : "#include <{0}>\n", header);
}

std::vector<std::string> argumentsFor(const Request& request) {
  std::vector<std::string> arguments{"-xc", "-w", "-ferror-limit=0", "-fno-spell-checking"};
  // gcc swaps the bytes of such a struct's fields, and clang would ignore that. This is an error.
  for (StringRef attribute : {"scalar_storage_order", "__scalar_storage_order__"})
    arguments.push_back(format("-D{0}(order)=aligned(no_scalar_storage_order)", attribute));
  for (const std::string& folder : request.includeFolders) {
    if (!fs::is_directory(folder)) throw Refusal(format("there is no folder `{0}`", folder));
    arguments.insert(arguments.end(), {"-I", folder});
  }
  for (const std::string& definition : request.definitions) {
    if (definition.empty()) throw Refusal("write `-D NAME`, or `-D NAME=VALUE`");
    arguments.push_back("-D" + definition);
  }
  return arguments;
}

const char* adviceFor(StringRef message) {
  if (message.contains("file not found")) return "; give its folder with `-I`";
  if (message.contains("no_scalar_storage_order"))
    return "; a struct with a byte order of its own cannot be bound";
  if (message.contains("unknown type name"))
    return "; if another header declares it, name that one first. C++ cannot be bound";
  return "";
}

} // namespace

TranslationUnit::TranslationUnit(const Request& request, StringRef code) {
  std::string text;
  for (const std::string& header : request.headers) text += includeLine(header);
  text += code;
  std::vector<std::string> arguments = argumentsFor(request);
  auto words = llvm::map_to_vector(arguments, [](const std::string& word) { return word.c_str(); });
  CXUnsavedFile main{MainFileName, text.data(), text.size()};
  index_ = clang().createIndex(/*excludeDeclarationsFromPCH=*/0, /*displayDiagnostics=*/0);
  unsigned options =
      CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies;
  if (clang().parseTranslationUnit2(index_, MainFileName, words.data(), words.size(), &main, 1,
                                    options, &unit_) != CXError_Success) {
    clang().disposeIndex(index_);
    throw Refusal(format("libclang could not parse `{0}`", llvm::join(request.headers, "`, `")));
  }
  mainFile_ = clang().getFile(unit_, MainFileName);
  topLevel_ = childrenOf(clang().getTranslationUnitCursor(unit_));
}

TranslationUnit::~TranslationUnit() {
  clang().disposeTranslationUnit(unit_);
  clang().disposeIndex(index_);
}

std::vector<TranslationUnit::Error> TranslationUnit::errors() const {
  std::vector<Error> errors;
  for (unsigned index : llvm::seq(clang().getNumDiagnostics(unit_))) {
    CXDiagnostic diagnostic = clang().getDiagnostic(unit_, index);
    if (clang().getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      errors.push_back({positionOf(clang().getDiagnosticLocation(diagnostic)),
                        takeText(clang().getDiagnosticSpelling(diagnostic))});
    clang().disposeDiagnostic(diagnostic);
  }
  return errors;
}

void TranslationUnit::refuseErrors() const {
  std::vector<Error> all = errors();
  if (all.empty()) return;
  const auto& [position, message] = all.front();
  std::string place;
  if (position.file && position.file != mainFile_) {
    std::string path = takeText(clang().getFileName(position.file));
    StringRef shown = path;
    shown.consume_front("./");
    place = format("{0}:{1}:{2}: ", shown, position.line, position.column);
  }
  throw Refusal(place + message + adviceFor(message));
}

StringRef TranslationUnit::textOf(CXFile file) const {
  size_t size = 0;
  const char* text = clang().getFileContents(unit_, file, &size);
  return {text, size};
}

size_t TranslationUnit::countTokens(CXCursor cursor) const {
  CXToken* tokens = nullptr;
  unsigned count = 0;
  clang().tokenize(unit_, clang().getCursorExtent(cursor), &tokens, &count);
  clang().disposeTokens(unit_, tokens, count);
  return count;
}

std::vector<CXSourceRange> TranslationUnit::commentsIn(CXFile file) const {
  CXSourceRange whole =
      clang().getRange(clang().getLocationForOffset(unit_, file, 0),
                       clang().getLocationForOffset(unit_, file, textOf(file).size()));
  CXToken* tokens = nullptr;
  unsigned count = 0;
  clang().tokenize(unit_, whole, &tokens, &count);
  std::vector<CXSourceRange> comments;
  for (CXToken token : ArrayRef(tokens, count))
    if (clang().getTokenKind(token) == CXToken_Comment)
      comments.push_back(clang().getTokenExtent(unit_, token));
  clang().disposeTokens(unit_, tokens, count);
  return comments;
}

} // namespace glen::tools::bind
