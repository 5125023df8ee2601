#include "support/diagnostics.h"

#include "support/limits.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace glen {
namespace {

using Colour = llvm::raw_ostream::Colors;

/// `text` as it is safe to show: tabs are spaces, and controls and broken UTF-8 are `?`.
std::string displayed(StringRef text) {
  std::string shown;
  while (!text.empty()) {
    StringRef character = text.take_front(llvm::getNumBytesForUTF8(text.front()));
    if (text.front() == '\t') {
      shown += "    ";
    } else if (llvm::sys::unicode::columnWidthUTF8(character) >= 0) {
      shown += character;
    } else {
      shown += '?';
      character = text.take_front();
    }
    text = text.drop_front(character.size());
  }
  return shown;
}

/// A message may quote a name or a literal of any length.
std::string shortened(StringRef message) {
  if (message.size() <= limits::MessageBytes) return message.str();
  return displayed(message.take_front(limits::MessageBytes / 2)) + " ... " +
         displayed(message.take_back(limits::MessageBytes / 2));
}

class Printer {
public:
  Printer(const Sources& sources, llvm::raw_ostream& out) : sources_(sources), out_(out) {}

  void print(const Diagnostic& error) {
    printMessage(error.location,
                 format("{0}[{1}]", error.isWarning ? "warning" : "error", errorName(error.kind)),
                 error.isWarning ? Colour::YELLOW : Colour::RED, error.message);
    for (const Diagnostic::Note& note : error.notes)
      printMessage(note.location, "note", Colour::CYAN, note.message);
    if (!error.fix.empty()) printMessage({}, "help", Colour::GREEN, error.fix);
  }

private:
  void printMessage(Location location, StringRef label, Colour colour, StringRef message) {
    out_ << (location ? sources_.describe(location) + ": " : "  ");
    out_.changeColor(colour, /*Bold=*/true) << label << ':';
    out_.resetColor() << ' ' << shortened(message) << '\n';
    if (location) printExcerpt(sources_.positionOf(location), colour);
  }

  /// Prints the line, or the part of a long one that is near the caret.
  void printExcerpt(const Position& position, Colour colour) {
    constexpr size_t ContextBytes = 160;
    StringRef after = position.lineText.substr(position.textBefore.size());
    std::string before = position.textBefore.size() > ContextBytes ? "..." : "";
    before += displayed(position.textBefore.take_back(ContextBytes));
    std::string number = std::to_string(position.line);
    out_ << "  " << number << " | " << before << displayed(after.take_front(ContextBytes))
         << (after.size() > ContextBytes ? "...\n" : "\n");
    out_.indent(number.size() + 2) << " | ";
    out_.indent(llvm::sys::unicode::columnWidthUTF8(before));
    out_.changeColor(colour, /*Bold=*/true) << '^';
    out_.resetColor() << '\n';
  }

  const Sources& sources_;
  llvm::raw_ostream& out_;
};

} // namespace

StringRef errorName(ErrorKind kind) {
  static constexpr const char* names[] = {
#define GLEN_ERROR(Enumerator, name) name,
#include "support/errors.def"
  };
  return names[static_cast<size_t>(kind)];
}

void Diagnostics::denyWarnings() {
  if (!empty()) return;
  std::swap(errors_, warnings_);
  for (Diagnostic& error : errors_) error.isWarning = false;
}

std::vector<Diagnostic> Diagnostics::takeSince(size_t count) {
  auto first = errors_.begin() + static_cast<ptrdiff_t>(count);
  std::vector<Diagnostic> taken(std::make_move_iterator(first),
                                std::make_move_iterator(errors_.end()));
  errors_.erase(first, errors_.end());
  return taken;
}

std::vector<const Diagnostic*> Diagnostics::sorted() const {
  std::vector<const Diagnostic*> errors;
  for (const Diagnostic& error : empty() ? warnings_ : errors_) errors.push_back(&error);
  auto key = [](const Diagnostic* error) { return std::pair(error->location, error->kind); };
  std::ranges::sort(errors, {}, [&](const Diagnostic* error) {
    return std::pair(key(error), StringRef(error->message));
  });
  errors.erase(std::ranges::unique(errors, {}, key).begin(), errors.end());
  return errors;
}

void printDiagnostics(const Diagnostics& diagnostics, const Sources& sources,
                      llvm::raw_ostream& out) {
  std::vector<const Diagnostic*> errors = diagnostics.sorted();
  Printer printer(sources, out);
  for (const Diagnostic* error : ArrayRef(errors).take_front(limits::ErrorsShown))
    printer.print(*error);
  if (errors.size() > limits::ErrorsShown)
    out << errors.size() - limits::ErrorsShown << " more "
        << (diagnostics.empty() ? "warnings" : "errors") << " are not shown\n";
}

} // namespace glen
