#include "tools/project/toml_edit.h"

#include "tools/project/toml_file.h"

#include "llvm/Support/ConvertUTF.h"

#include <set>

namespace glen::tools::project {
namespace {

constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";

std::string quoted(StringRef text) {
  std::string result = "\"";
  for (char byte : text) {
    if (byte == '"' || byte == '\\') result += '\\';
    result += byte;
  }
  return result + '"';
}

std::string inlineTableText(const Fields& fields) {
  auto assignment = [](const auto& field) {
    return format("{0} = {1}", field.first, quoted(field.second));
  };
  return format("{{ {0} }", commaList(fields, assignment));
}

std::string entryText(StringRef name, const Fields& fields) {
  return format("{0} = {1}", llvm::isASCII(name) ? name.str() : quoted(name),
                inlineTableText(fields));
}

toml::table tableOf(const Fields& fields) {
  toml::table table;
  for (const auto& [key, value] : fields) table.insert(std::string_view(key), value);
  return table;
}

/// Lines count from 1. One that is past the last starts at the end of the text.
size_t startOfLine(StringRef text, unsigned line) {
  StringRef rest = text;
  rest.consume_front(ByteOrderMark);
  for (; line > 1 && !rest.empty(); --line) rest = rest.split('\n').second;
  return text.size() - rest.size();
}

/// toml++ counts columns in code points, from 1.
size_t offsetOf(StringRef text, toml::source_position position) {
  size_t offset = startOfLine(text, position.line);
  for (unsigned column = 1; column < position.column && offset < text.size(); ++column)
    offset += llvm::getNumBytesForUTF8(text[offset]);
  return std::min(offset, text.size());
}

std::string withNodeReplaced(std::string text, const toml::node& node, StringRef replacement) {
  size_t start = offsetOf(text, node.source().begin);
  size_t end = offsetOf(text, node.source().end);
  return text.replace(start, end - start, replacement);
}

/// The lines that a node and all that is in it stand on. For a table, that includes its header.
void addLinesOf(const toml::node& node, std::set<unsigned>& lines) {
  const toml::table* table = node.as_table();
  if (table && !table->is_inline()) {
    lines.insert(node.source().begin.line);
    for (const auto& [key, value] : *table) addLinesOf(value, lines);
    return;
  }
  for (unsigned line = node.source().begin.line; line <= node.source().end.line; ++line)
    lines.insert(line);
}

/// Puts `lines` at `offset`, which is at the start of a line or the end of the text, and ends each
/// as the text's first line ends.
std::string withLines(StringRef text, size_t offset, ArrayRef<std::string> lines) {
  StringRef ending = text.split('\n').first.ends_with('\r') ? "\r\n" : "\n";
  std::string result = text.take_front(offset).str();
  if (!result.ends_with('\n')) result += ending;
  for (const std::string& line : lines) result.append(line).append(ending);
  return result.append(text.substr(offset));
}

/// The ways to add an entry to `table`, best first. `table` is null if there is none yet.
std::vector<std::string> waysToAdd(StringRef text, const toml::table* table,
                                   const std::string& entry) {
  if (table && table->is_inline()) {
    size_t afterBrace = offsetOf(text, table->source().begin) + 1;
    return {text.str().insert(afterBrace, format(table->empty() ? " {0} " : " {0},", entry))};
  }
  std::vector<std::string> ways;
  if (table) {
    std::set<unsigned> lines;
    addLinesOf(*table, lines);
    // The last line may be under the header of an entry, where the first cannot be.
    for (unsigned line : {*lines.rbegin(), *lines.begin()}) {
      size_t next = startOfLine(text, line + 1);
      ways.push_back(withLines(text, next, entry));
      ways.push_back(withLines(text, next, format("{0}.{1}", DependenciesKey, entry)));
    }
  }
  ways.push_back(withLines(text, text.size(), {"", format("[{0}]", DependenciesKey), entry}));
  return ways;
}

/// To have no table of dependencies is the same as to have an empty one.
toml::table& dependenciesOf(toml::table& root) {
  return *root.emplace<toml::table>(DependenciesKey).first->second.as_table();
}

/// Changes those of the fields that the entry `name` has already.
std::string withStringsReplaced(std::string text, StringRef name, const Fields& fields) {
  for (const auto& [key, value] : fields) {
    toml::table root = toml::parse(text);
    const toml::node* old = dependenciesOf(root).at(name).as_table()->get(key);
    if (old && old->value<std::string>() != value)
      text = withNodeReplaced(text, *old, quoted(value));
  }
  return text;
}

bool parsesTo(const std::string& text, const toml::table& expected) {
  try {
    toml::table parsed = toml::parse(text);
    dependenciesOf(parsed);
    return parsed == expected;
  } catch (const toml::parse_error&) {
    return false;
  }
}

std::string firstCorrect(ArrayRef<std::string> texts, const toml::table& expected, StringRef path) {
  for (const std::string& text : texts)
    if (parsesTo(text, expected)) return text;
  throw Refusal(format("cannot edit `{0}` and keep its layout; give each dependency a line of its "
                       "own, under `[dependencies]`",
                       path));
}

} // namespace

void TomlEditor::add(StringRef name, const Fields& fields) {
  toml::table root = toml::parse(text_);
  std::vector<std::string> ways =
      waysToAdd(text_, root[DependenciesKey].as_table(), entryText(name, fields));
  dependenciesOf(root).insert(std::string_view(name), tableOf(fields));
  text_ = firstCorrect(ways, root, path_);
}

void TomlEditor::remove(StringRef name) {
  toml::table root = toml::parse(text_);
  std::set<unsigned> lines;
  addLinesOf(dependenciesOf(root).at(name), lines);
  std::string edited = text_;
  for (unsigned line : llvm::reverse(lines)) {
    size_t start = startOfLine(edited, line);
    edited.erase(start, startOfLine(edited, line + 1) - start);
  }
  dependenciesOf(root).erase(std::string_view(name));
  text_ = firstCorrect(edited, root, path_);
}

void TomlEditor::replace(StringRef name, const Fields& fields) {
  toml::table root = toml::parse(text_);
  toml::table& entry = *dependenciesOf(root).at(name).as_table();
  std::vector<std::string> ways{withStringsReplaced(text_, name, fields)};
  if (entry.is_inline()) ways.push_back(withNodeReplaced(text_, entry, inlineTableText(fields)));
  entry = tableOf(fields);
  text_ = firstCorrect(ways, root, path_);
}

} // namespace glen::tools::project
