#include "tools/explain/catalog.h"

namespace glen::tools {
namespace {

/// Each class with the whole of its page. cmake/ErrorPages.cmake writes the list.
constexpr Topic Pages[] = {
#include "error_pages.inc"
};

/// Parts a section into its heading, which is the first line, and the rest.
Topic readSection(StringRef section) {
  auto [heading, body] = section.split('\n');
  return {heading, body.trim()};
}

ErrorClass readPage(const Topic& page) {
  SmallVector<StringRef> sections;
  page.markdown.split(sections, "\n## ");
  ErrorClass errorClass{{page.name, readSection(sections.front()).markdown}, {}};
  for (StringRef section : llvm::drop_begin(sections))
    errorClass.entries.push_back(readSection(section));
  return errorClass;
}

} // namespace

ArrayRef<ErrorClass> catalog() {
  static const auto classes = llvm::map_to_vector<0>(Pages, readPage);
  return classes;
}

} // namespace glen::tools
