#include "tools/doc/comments.h"

namespace glen::tools {
namespace {

using syntax::Comment;
using syntax::Heading;

constexpr StringRef Blanks = " \t\r";

template <typename Declarations>
const Heading* findAmong(const Declarations& declarations, Location name) {
  for (const auto& declaration : declarations)
    if (declaration.name.location == name) return &declaration.heading;
  return nullptr;
}

const Heading* findInside(const syntax::TypeDeclaration& type, Location name) {
  for (const syntax::Variant& variant : type.variants)
    if (const Heading* heading = findAmong(variant.fields, name)) return heading;
  if (const Heading* heading = findAmong(type.variants, name)) return heading;
  return findAmong(type.methods, name);
}

StringRef textBetween(const SourceFile& source, Location from, Location to) {
  return StringRef(source.text).slice(source.offsetOf(from), source.offsetOf(to));
}

Location endOf(const Comment& comment) {
  return Location(comment.location.index + comment.text.size());
}

ArrayRef<Comment> commentsBetween(const syntax::File& file, Location from, Location to) {
  auto first = std::ranges::lower_bound(file.comments, from, {}, &Comment::location);
  auto last = std::ranges::lower_bound(file.comments, to, {}, &Comment::location);
  return ArrayRef(file.comments).slice(first - file.comments.begin(), last - first);
}

/// Whether `comment` has a line to itself, and `next` starts the line below.
bool standsAbove(const SourceFile& source, const Comment& comment, Location next) {
  StringRef before = textBetween(source, source.start, comment.location).rtrim(Blanks);
  return (before.empty() || before.ends_with("\n")) &&
         textBetween(source, endOf(comment), next).trim(Blanks) == "\n";
}

std::string documentationIn(ArrayRef<Comment> comments) {
  SmallVector<StringRef> lines;
  for (const Comment& comment : comments) {
    StringRef line = comment.text;
    // Four slashes or more are a rule, not documentation.
    if (!line.consume_front("///") || line.starts_with("/")) continue;
    line.consume_front(" ");
    lines.push_back(line.rtrim());
  }
  return llvm::join(lines, "\n");
}

/// Joins the lines of `text` with spaces, but for those just inside brackets.
std::string onOneLine(StringRef text) {
  std::string joined;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim(Blanks);
    if (line.empty()) continue;
    bool closes = StringRef(")]").contains(line.front());
    if (closes && joined.ends_with(',')) joined.pop_back();
    if (!closes && !joined.empty() && !StringRef("([").contains(joined.back())) joined += ' ';
    joined += line;
  }
  return joined;
}

} // namespace

const Heading* findHeading(const syntax::File& file, Location name) {
  if (const Heading* heading = findAmong(file.functions, name)) return heading;
  if (const Heading* heading = findAmong(file.constants, name)) return heading;
  if (const Heading* heading = findAmong(file.types, name)) return heading;
  if (const Heading* heading = findAmong(file.aliases, name)) return heading;
  for (const syntax::TypeDeclaration& type : file.types)
    if (const Heading* heading = findInside(type, name)) return heading;
  return nullptr;
}

std::string docComment(const Sources& sources, const syntax::File& file, const Heading& heading) {
  const SourceFile& source = sources[file.source];
  Location top = heading.start;
  for (const Comment& comment : llvm::reverse(commentsBetween(file, source.start, top))) {
    if (!standsAbove(source, comment, top)) break;
    top = comment.location;
  }
  return documentationIn(commentsBetween(file, top, heading.signature));
}

std::string fileComment(const Sources& sources, const syntax::File& file) {
  const SourceFile& source = sources[file.source];
  StringRef rest = StringRef(source.text).ltrim();
  while (rest.starts_with("//")) rest = rest.split('\n').second.ltrim(Blanks);
  if (!rest.empty() && !rest.starts_with("\n")) return "";
  Location end = source.locationAt(source.text.size() - rest.size());
  return documentationIn(commentsBetween(file, source.start, end));
}

std::string signatureText(const Sources& sources, const syntax::File& file,
                          const Heading& heading) {
  const SourceFile& source = sources[file.source];
  std::string text;
  Location from = heading.signature;
  for (const Comment& comment : commentsBetween(file, heading.signature, heading.end)) {
    text += textBetween(source, from, comment.location);
    from = endOf(comment);
  }
  text += textBetween(source, from, heading.end);
  return onOneLine(text);
}

} // namespace glen::tools
