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
  /// What the URI says, which may lead through symbolic links. Made up, if it names no source file.
  std::string openedPath;
  /// The real path, which identifies the file.
  std::string path;
  std::string text;
  int64_t version = 0;
};

/// Each `params` is that of a message about one document.
///
/// Through symbolic links, one file may be open as several documents. The one that was edited last,
/// or else opened first, stands in for the file.
class Documents {
public:
  /// Files under these folders get URIs that start as the client spells the folders.
  void setFolders(std::vector<std::string> folders) { folders_ = std::move(folders); }

  // Each of these gives the file's real path.
  std::string open(const json::Value& params);
  std::string change(const json::Value& params);
  std::string close(const json::Value& params);

  /// Throws a `RequestFailure` if the document is not open, or has another text than the one that
  /// stands in for its file.
  const Document& namedBy(const json::Value& params) const;
  /// The documents of the file at a real path. The first stands in for it.
  ArrayRef<Document> allOf(const std::string& path) const;
  /// The document that stands in for each open file.
  auto all() const {
    return llvm::map_range(byPath_,
                           [](const auto& file) -> const Document& { return file.second.front(); });
  }

  /// The URI of any file, open or not, from its real path.
  std::string uriOf(const std::string& path) const;
  /// What the protocol calls a location.
  json::Object place(const std::string& path, protocol::Range range) const {
    return json::Object{{"uri", uriOf(path)}, {"range", range}};
  }

private:
  /// Null if it is not open.
  const Document* find(StringRef uri) const;
  const Document& require(const json::Value& params) const;
  void remove(const Document& document);

  std::vector<std::string> folders_;
  /// No list is empty.
  std::map<std::string, std::vector<Document>> byPath_;
};

} // namespace glen::tools::lsp
