// Writes a reference as Markdown: a table of the packages, and then a section for each.
#include "tools/doc/reference.h"

namespace glen::tools {
namespace {

std::string asCode(StringRef text) {
  std::string ticks = "`";
  while (text.contains(ticks)) ticks += '`';
  return format(ticks.size() == 1 ? "{0}{1}{0}" : "{0} {1} {0}", ticks, text);
}

/// The name by which a link finds a heading.
std::string anchorOf(StringRef heading) {
  std::string anchor = heading.lower();
  std::erase(anchor, '.');
  return anchor;
}

/// The first sentence of a package's introduction, fit for a cell of a table.
std::string summaryOf(const DocPackage& package) {
  if (package.introduction.empty()) return "";
  StringRef paragraph = StringRef(package.introduction.front()).split("\n\n").first;
  std::string line = llvm::join(llvm::split(paragraph, '\n'), " ");
  return llvm::join(llvm::split(StringRef(line).split(". ").first.rtrim('.'), '|'), "\\|");
}

void printEntries(ArrayRef<DocEntry> entries, unsigned indent, llvm::raw_ostream& out) {
  for (const DocEntry& entry : entries) {
    StringRef comment = StringRef(entry.comment).trim('\n');
    // A backslash ends a line inside a paragraph, and shows as itself before any other block.
    bool startsParagraph = !comment.empty() && !comment.starts_with("```") &&
                           !StringRef("-*#|").contains(comment.front());
    out.indent(indent) << "- " << asCode(entry.signature) << (startsParagraph ? "\\\n" : "\n");
    if (!comment.empty())
      for (StringRef line : llvm::split(comment, '\n'))
        out.indent(line.empty() ? 0 : indent + 2) << line << '\n';
    if (!entry.inferredSignature.empty())
      out.indent(indent + 2) << "- Inferred: " << asCode(entry.inferredSignature) << '\n';
    printEntries(entry.members, indent + 2, out);
  }
}

/// Types come first, then constants, and then functions.
int rankOf(const DocTopic& topic) {
  if (!topic.types.empty()) return 0;
  return topic.constants.empty() ? 2 : 1;
}

void printContents(const DocPackage& package, StringRef headingMark, llvm::raw_ostream& out) {
  auto topics = llvm::to_vector(llvm::make_pointer_range(package.topics));
  std::ranges::sort(topics, {}, [](const auto* named) {
    return std::pair(rankOf(named->second), StringRef(named->first));
  });
  for (const auto& [name, topic] : llvm::make_pointee_range(topics)) {
    out << '\n' << headingMark << ' ' << asCode(name) << "\n\n";
    for (const auto* entries : {&topic.types, &topic.constants, &topic.functions})
      printEntries(*entries, 0, out);
  }
}

void printIntroduction(const DocPackage& package, llvm::raw_ostream& out) {
  for (const std::string& comment : package.introduction) out << '\n' << comment << '\n';
}

void printTable(const Reference& reference, llvm::raw_ostream& out) {
  out << "\n| Package | Needs an import | Holds |\n|---|---|---|\n";
  for (const auto& [name, package] : reference.packages)
    out << format("| [{0}](#{1}) | {2} | {3} |\n", name, anchorOf(name),
                  package.needsImport ? "yes" : "no", summaryOf(package));
}

} // namespace

void printMarkdown(const Reference& reference, llvm::raw_ostream& out) {
  out << "# " << reference.title << '\n';
  printIntroduction(reference.top, out);
  if (!reference.packages.empty()) printTable(reference, out);
  printContents(reference.top, "##", out);
  for (const auto& [name, package] : reference.packages) {
    out << "\n## " << name << "\n\n"
        << (package.needsImport ? format("Needs `import {0}.*;`.\n", name) : "Needs no import.\n");
    printIntroduction(package, out);
    printContents(package, "###", out);
  }
}

} // namespace glen::tools
