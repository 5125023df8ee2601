#include "tools/format/format.h"

#include "tools/format/layout.h"

namespace glen::tools {
namespace {

/// Reads `text` back, and gives the first piece of `script` that it does not say as it was.
const Piece* findDamage(const Script& script, StringRef text) {
  Sources sources;
  Diagnostics ignored;
  std::optional<Script> reread = readScript(sources, sources.add("", text), ignored);
  return reread ? findDifference(script, *reread) : &script.pieces.front();
}

} // namespace

std::optional<std::string> formatSource(const Sources& sources, FileId file,
                                        Diagnostics& diagnostics) {
  std::optional<Script> script = readScript(sources, file, diagnostics);
  if (!script) return std::nullopt;
  std::string text = printLayout(*script, planLayout(*script));
  if (text == sources[file].text) return text;
  if (const Piece* damaged = findDamage(*script, text)) {
    diagnostics.error(ErrorKind::SyntaxMisplaced, damaged->location,
                      "this file cannot be formatted, as its spacing decides how it is read");
    return std::nullopt;
  }
  return text;
}

} // namespace glen::tools
