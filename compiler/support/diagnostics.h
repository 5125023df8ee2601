// Compile errors: how stages report them, and how people see them.
#pragma once

#include "support/source.h"

namespace glen {

enum class ErrorKind : uint8_t {
#define GLEN_ERROR(Enumerator, name) Enumerator,
#include "support/errors.def"
};

/// `CLASS.name`.
StringRef errorName(ErrorKind kind);

struct Diagnostic {
  struct Note {
    /// May be absent.
    Location location;
    std::string message;
  };

  /// Adds another place that is involved.
  Diagnostic& note(Location where, std::string text) {
    notes.push_back({where, std::move(text)});
    return *this;
  }

  /// Sets the change that would mend the error.
  Diagnostic& help(std::string text) {
    fix = std::move(text);
    return *this;
  }

  ErrorKind kind;
  Location location;
  std::string message;
  std::vector<Note> notes;
  std::string fix;
  bool isWarning = false;
};

class Diagnostics {
public:
  /// Reports an error. The result is there to add notes and help to.
  Diagnostic& error(ErrorKind kind, Location location, std::string message) {
    return report({.kind = kind, .location = location, .message = std::move(message)});
  }
  Diagnostic& report(Diagnostic diagnostic) { return errors_.emplace_back(std::move(diagnostic)); }

  /// Reports something that is legal, but is probably a mistake.
  Diagnostic& warn(ErrorKind kind, Location location, std::string message) {
    return warnings_.emplace_back(Diagnostic{
        .kind = kind, .location = location, .message = std::move(message), .isWarning = true});
  }
  /// Turns the warnings into errors, unless there are errors already.
  void denyWarnings();
  void discardWarningsIf(llvm::function_ref<bool(const Diagnostic&)> isUnwanted) {
    std::erase_if(warnings_, isUnwanted);
  }

  // These are about the errors alone.
  size_t count() const { return errors_.size(); }
  bool empty() const { return errors_.empty(); }

  /// Removes and returns the errors that came after the first `count`.
  std::vector<Diagnostic> takeSince(size_t count);

  /// What to show, in source order, with one of each kind for each place: the errors, or else the
  /// warnings. Code with errors is not all checked, so more of it would seem to be unused.
  std::vector<const Diagnostic*> sorted() const;

private:
  std::deque<Diagnostic> errors_;
  std::deque<Diagnostic> warnings_;
};

/// Prints each error with its source lines, in colour if `out` has colours enabled.
void printDiagnostics(const Diagnostics& diagnostics, const Sources& sources,
                      llvm::raw_ostream& out);

} // namespace glen
