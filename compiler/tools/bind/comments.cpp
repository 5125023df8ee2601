#include "tools/bind/comments.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

namespace glen::tools::bind {
namespace {

Position startOf(CXCursor cursor) {
  return positionOf(clang().getRangeStart(clang().getCursorExtent(cursor)));
}

/// A declaration that ends in a macro's argument ends where that is written.
Position endOf(CXCursor cursor) {
  Position end;
  clang().getFileLocation(clang().getRangeEnd(clang().getCursorExtent(cursor)), &end.file,
                          &end.line, &end.column, &end.offset);
  return end;
}

/// Takes off `/*`, `*/`, `//`, Doxygen's marks, and the stars down the side.
StringRef withoutMarks(StringRef line, bool isLineComment) {
  StringRef rest = line.ltrim();
  if (isLineComment) return rest.ltrim("/!<").rtrim();
  bool isLast = rest.consume_back("*/");
  if (isLast) rest = rest.rtrim('*');
  if (rest.consume_front("/*") || rest.starts_with("*")) return rest.ltrim("*!<").rtrim();
  if (isLast && rest == "/") return "";
  return rest.empty() ? rest : line.take_front(rest.end() - line.begin()).rtrim();
}

std::string toDocComment(StringRef text) {
  std::vector<std::string> lines;
  for (StringRef line : llvm::split(text, '\n')) {
    std::string clean = printable(line);
    lines.emplace_back(withoutMarks(StringRef(clean).rtrim(), text.starts_with("//")));
  }
  auto hasText = [](const std::string& line) { return !line.empty(); };
  ArrayRef<std::string> kept = ArrayRef(lines).drop_until(hasText);
  while (!kept.empty() && kept.back().empty()) kept = kept.drop_back();
  // The first line may follow the opening mark, so its indentation says nothing about the others.
  size_t margin = StringRef::npos;
  for (const std::string& line : llvm::drop_begin(lines))
    margin = std::min(margin, line.find_first_not_of(' '));
  std::string comment;
  for (const std::string& line : kept) {
    StringRef shown =
        &line == &lines.front() ? StringRef(line).ltrim() : StringRef(line).substr(margin);
    comment += shown.empty() ? "///\n" : format("/// {0}\n", shown);
  }
  return comment;
}

} // namespace

std::string printable(StringRef text) {
  std::string valid = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::string result;
  for (StringRef rest = valid; !rest.empty();) {
    StringRef character = rest.take_front(llvm::getNumBytesForUTF8(rest.front()));
    rest = rest.drop_front(character.size());
    llvm::UTF32 point = 0;
    const llvm::UTF8* bytes = character.bytes_begin();
    llvm::convertUTF8Sequence(&bytes, character.bytes_end(), &point, llvm::strictConversion);
    result += llvm::sys::unicode::isPrintable(static_cast<int>(point)) ? character : " ";
  }
  return result;
}

const std::vector<Comments::Block>& Comments::blocksIn(CXFile file) {
  auto [entry, isNew] = blocks_.try_emplace(file);
  std::vector<Block>& blocks = entry->second;
  if (!isNew) return blocks;
  StringRef text = unit_.textOf(file);
  auto isLineComment = [&](const Block& block) {
    return text.substr(block.start.offset).starts_with("//");
  };
  for (CXSourceRange range : unit_.commentsIn(file)) {
    Block block{positionOf(clang().getRangeStart(range)), positionOf(clang().getRangeEnd(range))};
    StringRef before = text.take_front(block.start.offset).rtrim(" \t");
    block.followsCode = !before.empty() && !before.ends_with("\n") && before != "\xEF\xBB\xBF";
    StringRef nextLine = text.substr(block.end.offset).split('\n').second.split('\n').first;
    block.precedesBlankLine = nextLine.trim().empty();
    bool continuesRun =
        !blocks.empty() && !block.followsCode && isLineComment(block) &&
        isLineComment(blocks.back()) && blocks.back().end.line + 1 == block.start.line &&
        (!blocks.back().followsCode || blocks.back().start.column == block.start.column);
    if (continuesRun) {
      blocks.back().end = block.end;
      blocks.back().precedesBlankLine = block.precedesBlankLine;
    } else {
      blocks.push_back(block);
    }
  }
  return blocks;
}

const Comments::Block* Comments::find(Position start, Position end, bool looksBelow) {
  ArrayRef<Block> blocks = blocksIn(start.file);
  auto firstFrom = [&](unsigned offset) {
    return llvm::partition_point(blocks,
                                 [&](const Block& block) { return block.start.offset < offset; });
  };
  const Block* next = end.file == start.file ? firstFrom(end.offset) : blocks.end();
  if (next != blocks.end() && next->start.line == end.line) return next;
  if (const Block* after = firstFrom(start.offset); after != blocks.begin()) {
    const Block* previous = std::prev(after);
    if (!previous->followsCode && previous->end.line + 1 >= start.line) return previous;
  }
  bool isBelow = looksBelow && next != blocks.end() && next->start.line == end.line + 1 &&
                 !next->followsCode && next->precedesBlankLine;
  return isBelow ? next : nullptr;
}

std::string Comments::of(CXCursor declaration) {
  Position start = startOf(declaration);
  if (!start.file) return "";
  const Block* block = find(start, endOf(declaration), declaration.kind == CXCursor_FunctionDecl);
  if (!block) return "";
  return toDocComment(unit_.textOf(start.file).slice(block->start.offset, block->end.offset));
}

std::string Comments::ofMember(CXCursor member, CXCursor parent) {
  return startOf(member).line == startOf(parent).line ? "" : of(member);
}

} // namespace glen::tools::bind
