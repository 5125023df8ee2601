// Changes one entry under `dependencies` in the text of a TOML file, and nothing around it.
#pragma once

#include "support/common.h"

namespace glen::tools::project {

/// The keys of an entry and their strings, in the order in which to write them.
using Fields = std::vector<std::pair<StringRef, std::string>>;

/// toml++ keeps no comments or layout, so these edit the text itself. TOML has several ways to
/// write a table, so an edit counts only if the result parses to what it should.
class TomlEditor {
public:
  /// `text` must be valid. `path` is for messages.
  TomlEditor(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  // Each throws a `Refusal` if the file is laid out in a way that it cannot edit.
  void add(StringRef name, const Fields& fields);
  void remove(StringRef name);
  void replace(StringRef name, const Fields& fields);

  const std::string& text() const { return text_; }

private:
  std::string path_;
  std::string text_;
};

} // namespace glen::tools::project
