// The texts that the editor has open, which stand in for their files.
#pragma once

#include "tools/lsp/protocol.h"

#include <map>

namespace glen::tools::lsp {

struct Document {
  /// The text for the compiler. A byte-order mark is a space here, so that it keeps its column.
  std::string source() const;

  /// As the client spells it.
  std::string uri;
  /// Made up, if the URI does not name a source file.
  std::string path;
  std::string text;
  int64_t version = 0;
};

/// Each `params` is that of a message about one document.
class Documents {
public:
  void open(const json::Value& params);
  void change(const json::Value& params);
  void close(const json::Value& params);

  /// Throws a `RequestFailure` if the document is not open.
  const Document& namedBy(const json::Value& params) const;
  /// Null if the file is not open.
  const Document* find(const std::string& path) const;
  auto all() const { return llvm::make_second_range(byPath_); }

  /// The URI of any file, open or not.
  std::string uriOf(const std::string& path) const;
  /// What the protocol calls a location.
  json::Object place(const std::string& path, protocol::Range range) const {
    return json::Object{{"uri", uriOf(path)}, {"range", range}};
  }

private:
  std::map<std::string, Document> byPath_;
};

} // namespace glen::tools::lsp
