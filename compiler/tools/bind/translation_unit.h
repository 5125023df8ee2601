#pragma once

#include "tools/bind/libclang.h"
#include "tools/bind/request.h"

namespace glen::tools::bind {

/// The parsed headers of a request. Its cursors and types last as long as it does.
class TranslationUnit {
public:
  struct Error {
    Position position;
    std::string message;
  };

  /// `code` follows the headers, in the main file. Throws a `Refusal` if nothing can be parsed.
  explicit TranslationUnit(const Request& request, StringRef code = "");
  TranslationUnit(const TranslationUnit&) = delete;
  TranslationUnit& operator=(const TranslationUnit&) = delete;
  ~TranslationUnit();

  /// The declarations at file scope, and the preprocessor's directives.
  ArrayRef<CXCursor> topLevel() const { return topLevel_; }
  std::vector<Error> errors() const;
  /// Throws a `Refusal` that gives the first error, if there is one.
  void refuseErrors() const;

  /// The file that includes the headers.
  CXFile mainFile() const { return mainFile_; }
  StringRef textOf(CXFile file) const;
  size_t countTokens(CXCursor cursor) const;
  std::vector<CXSourceRange> commentsIn(CXFile file) const;

private:
  CXIndex index_ = nullptr;
  CXTranslationUnit unit_ = nullptr;
  CXFile mainFile_ = nullptr;
  std::vector<CXCursor> topLevel_;
};

} // namespace glen::tools::bind
