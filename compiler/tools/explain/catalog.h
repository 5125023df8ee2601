// The explanations of errors and traps: the pages of docs/errors/, which the build embeds.
#pragma once

#include "support/common.h"

namespace glen::tools {

/// One explained thing. The first paragraph of its text is a summary, on one line.
struct Topic {
  StringRef summary() const { return markdown.split('\n').first; }

  /// `CLASS`, or `CLASS.name`. Traps are the class `trap`.
  StringRef name;
  StringRef markdown;
};

/// A page. Its introduction describes the class, and each `##` section is an entry.
struct ErrorClass : Topic {
  std::vector<Topic> entries;
};

ArrayRef<ErrorClass> catalog();

} // namespace glen::tools
