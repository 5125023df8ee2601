#include "support/source.h"

namespace glen {
namespace {

/// A carriage return with no line feed after it ends a line too, as it does on screen.
std::string withLineFeeds(StringRef text) {
  std::string result = text.str();
  for (size_t at = text.find('\r'); at != StringRef::npos; at = text.find('\r', at + 1))
    if (!text.substr(at).starts_with("\r\n")) result[at] = '\n';
  return result;
}

} // namespace

FileId Sources::add(std::string path, StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  Location start(nextStart_);
  // The end of a file is a location too.
  nextStart_ += text.size() + 1;
  lineStarts_.add({});
  return files_.add({.path = std::move(path), .text = withLineFeeds(text), .start = start});
}

FileId Sources::fileOf(Location location) const {
  auto after = std::ranges::upper_bound(files_, location, {}, &SourceFile::start);
  return FileId(after - files_.begin() - 1);
}

const std::vector<uint32_t>& Sources::lineStarts(FileId id) const {
  std::vector<uint32_t>& starts = lineStarts_[id];
  if (!starts.empty()) return starts;
  StringRef text = files_[id].text;
  starts.push_back(0);
  for (size_t end = text.find('\n'); end != StringRef::npos; end = text.find('\n', end + 1))
    starts.push_back(end + 1);
  return starts;
}

Position Sources::positionOf(Location location) const {
  FileId id = fileOf(location);
  StringRef text = files_[id].text;
  uint32_t offset = files_[id].offsetOf(location);
  const std::vector<uint32_t>& starts = lineStarts(id);
  auto line = static_cast<unsigned>(std::ranges::upper_bound(starts, offset) - starts.begin());
  StringRef before = text.slice(starts[line - 1], offset);
  auto startsCodePoint = [](char byte) { return (byte & 0xC0) != 0x80; };
  return {.file = id,
          .line = line,
          .column = static_cast<unsigned>(llvm::count_if(before, startsCodePoint)) + 1,
          .lineText = text.substr(starts[line - 1]).split('\n').first.rtrim('\r'),
          .textBefore = before};
}

std::string Sources::describe(Location location) const {
  Position position = positionOf(location);
  return format("{0}:{1}:{2}", files_[position.file].path, position.line, position.column);
}

} // namespace glen
