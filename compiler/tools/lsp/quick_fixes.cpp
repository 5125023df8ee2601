// Offers the code in an error's help as an edit. A help is written for people and does not say
// where its code goes, so each likely place is tried, and an edit is offered only if it mends the
// error.
#include "tools/lsp/edits.h"
#include "tools/lsp/requests.h"
#include "tools/tokens.h"

namespace glen::tools::lsp {
namespace {

using syntax::Token;
using syntax::TokenKind;

/// Each trial checks the whole program, while the client waits.
constexpr unsigned MostTrials = 8;

/// The pieces of a help that stand between backquotes.
SmallVector<StringRef> codeIn(StringRef help) {
  SmallVector<StringRef> pieces;
  for (StringRef rest = help.split('`').second; rest.contains('`');) {
    auto [code, after] = rest.split('`');
    if (!code.empty()) pieces.push_back(code);
    rest = after.split('`').second;
  }
  return pieces;
}

/// The text on each side of a placeholder.
struct Frame {
  std::string before;
  std::string after;
};

/// The frame of the first placeholder in `code`, if it has one. Where there are more, the source is
/// taken to have the rest already.
std::optional<Frame> frameOf(StringRef code) {
  if (code.consume_back("{ }")) return Frame{code.str() + "{ ", " }"};
  for (StringRef placeholder : {"..", "place"}) {
    auto [before, after] = code.split(placeholder);
    if (before.size() == code.size()) continue;
    bool hasMore = after.contains("..") || after.contains("value");
    return Frame{before.str(), hasMore ? "" : after.rtrim(';').str()};
  }
  return std::nullopt;
}

bool isBracket(const Token& token) {
  return token.kind >= TokenKind::OpenParen && token.kind <= TokenKind::CloseBrace;
}

/// Lists the edits that could put a help's code into a document.
class Proposer {
public:
  Proposer(const Document& document, const Analysis& analysis, FileId file)
      : imports_(document), file_(analysis.sources()[file]), syntax_(analysis.syntaxOf(file)),
        tokens_(tokensOf(file_.text)) {}

  /// The likeliest come first.
  std::vector<Edit> editsFor(StringRef code, const Diagnostic& error) const {
    if (code.starts_with("import ")) return {imports_.insert(code)};
    if (code.starts_with("where ")) return addBound(code, error.location);
    std::vector<Edit> edits;
    addEditsAt(error.location, code, edits);
    for (const Diagnostic::Note& note : error.notes) addEditsAt(note.location, code, edits);
    return edits;
  }

private:
  /// The positions of the first and the last of some tokens.
  struct Run {
    size_t first = 0;
    size_t last = 0;
  };

  std::vector<Edit> addBound(StringRef clause, Location use) const {
    for (const syntax::FunctionDeclaration& function : syntax_.functions) {
      if (use < function.heading.start || function.end < use) continue;
      size_t end = file_.offsetOf(function.heading.end);
      const syntax::Generics& generics = function.generics;
      bool isFirst = generics.functions.empty() && generics.interfaces.empty();
      return {{end, end, isFirst ? " " + clause.str() : ", " + clause.split(' ').second.str()}};
    }
    return {};
  }

  void addEditsAt(Location location, StringRef code, std::vector<Edit>& edits) const {
    auto token = llvm::find_if(tokens_, [&](const Token& token) {
      return token.kind != TokenKind::End && file_.locationAt(token.location.index) == location;
    });
    if (token == tokens_.end()) return;
    size_t at = token - tokens_.begin();
    // The error of an assignment is at its `=`, behind the place.
    Run operand = operandAround(token->kind == TokenKind::Assign && at > 0 ? at - 1 : at);
    if (std::optional<Frame> frame = frameOf(code)) edits.push_back(wrap(operand, *frame));
    if (isBracket(*token)) return;
    if (std::optional<Run> restated = restatedBy(code, at)) {
      edits.push_back(replace(*restated, code.str()));
    } else if (llvm::is_contained({"&", "ref"}, code)) {
      edits.push_back(wrap(operand, {code == "&" ? "&" : "ref "}));
    } else if (tokensOf(code.substr(0, code.find("()"))).size() == 2) {
      // One name or operator stands in for another.
      edits.push_back(replace({at, at}, code.str()));
    }
  }

  /// The longest run around a token whose tokens all stand in `code`, in order, as those of `ship`
  /// do in `&ship`. It has no brackets, so to replace it loses nothing.
  std::optional<Run> restatedBy(StringRef code, size_t at) const {
    auto isRestated = [&](Run run) {
      StringRef rest = code;
      return llvm::all_of(llvm::seq_inclusive(run.first, run.last), [&](size_t index) {
        StringRef text = textOf({index, index});
        size_t found = rest.find(text);
        rest = rest.substr(found).substr(text.size());
        return found != StringRef::npos && !text.empty() && !isBracket(tokens_[index]);
      });
    };
    Run run{at, at};
    if (!isRestated(run)) return std::nullopt;
    while (run.first > 0 && isRestated({run.first - 1, run.last})) --run.first;
    while (isRestated({run.first, run.last + 1})) ++run.last;
    return run;
  }

  /// Extends a token over the fields, calls and indices that it is joined to.
  Run operandAround(size_t at) const {
    Run run{at, std::max<size_t>(at, tokens_[at].closer)};
    while (run.first >= 2 && tokens_[run.first - 1].kind == TokenKind::Dot &&
           tokens_[run.first - 2].kind == TokenKind::Word)
      run.first -= 2;
    while (true) {
      const Token& next = tokens_[run.last + 1];
      bool opens = next.kind == TokenKind::OpenParen || next.kind == TokenKind::OpenBracket;
      if (opens && next.closer != 0)
        run.last = next.closer;
      else if (next.kind == TokenKind::Dot && tokens_[run.last + 2].kind == TokenKind::Word)
        run.last += 2;
      else
        return run;
    }
  }

  /// In `set n = ..`, the source has the `n =` already.
  Edit wrap(Run operand, const Frame& frame) const {
    StringRef text = textOf(operand);
    StringRef before = frame.before;
    before.consume_back(format("{0} = ", text));
    return replace(operand, format("{0}{1}{2}", before, text, frame.after));
  }

  /// Keeps words apart, as when `not` takes the place of `!`.
  Edit replace(Run run, std::string code) const {
    Edit edit{tokens_[run.first].location.index, tokens_[run.last].end().index, std::move(code)};
    bool isWordOperator = tokens_[run.first].kind != TokenKind::Word && isWord(edit.text);
    if (isWordOperator && tokens_[run.last + 1].touchesPrevious) edit.text += ' ';
    if (isWordOperator && edit.start > 0 && llvm::isAlnum(file_.text[edit.start - 1]))
      edit.text.insert(0, " ");
    return edit;
  }

  StringRef textOf(Run run) const {
    return StringRef(file_.text)
        .slice(tokens_[run.first].location.index, tokens_[run.last].end().index);
  }

  ImportInserter imports_;
  const SourceFile& file_;
  const syntax::File& syntax_;
  /// Their locations are offsets into the text.
  std::vector<Token> tokens_;
};

/// Tries edits out on the document's program.
class Judge {
public:
  Judge(Workspace& workspace, const Document& document, const Analysis& before)
      : workspace_(workspace), document_(document), before_(before) {}

  /// Whether the error is gone after the edit, and its line and the edited one have no new one.
  bool mends(const Edit& edit, const Diagnostic& error) {
    if (trials_++ >= MostTrials) return false;
    std::string text = document_.source().replace(edit.start, edit.end - edit.start, edit.text);
    std::shared_ptr<Analysis> after =
        workspace_.load(workspace_.programOf(document_), {{document_.path, text}});
    after->checkAll();
    // A new syntax error would hide the others in its function.
    if (countSyntaxErrors(*after) > countSyntaxErrors(before_)) return false;

    const SourceFile& file = before_.sources()[fileOf(document_, before_)];
    size_t offset = file.offsetOf(error.location);
    size_t moved = offset < edit.end ? offset : offset + text.size() - file.text.size();
    size_t known = countErrorsOnLinesOf(before_, offset, edit.start);
    size_t left = countErrorsOnLinesOf(*after, moved, edit.start);
    if (!error.isWarning) return left < known;
    return after->diagnostics().empty() &&
           after->diagnostics().sorted().size() < before_.diagnostics().sorted().size();
  }

private:
  static size_t countSyntaxErrors(const Analysis& analysis) {
    return llvm::count_if(analysis.diagnostics().sorted(), [](const Diagnostic* error) {
      return errorName(error->kind).starts_with("syntax.");
    });
  }

  size_t countErrorsOnLinesOf(const Analysis& analysis, size_t one, size_t other) const {
    FileId file = fileOf(document_, analysis);
    auto lineAt = [&](size_t offset) {
      return analysis.positionOf(analysis.sources()[file].locationAt(offset)).line;
    };
    return llvm::count_if(analysis.diagnostics().sorted(), [&](const Diagnostic* error) {
      if (error->isWarning || !analysis.isIn(file, error->location)) return false;
      int line = analysis.positionOf(error->location).line;
      return line == lineAt(one) || line == lineAt(other);
    });
  }

  Workspace& workspace_;
  const Document& document_;
  const Analysis& before_;
  unsigned trials_ = 0;
};

json::Object quickFix(const Edit& edit, const Document& document) {
  protocol::WorkspaceEdit change;
  change.changes[document.uri].push_back(toProtocol(edit, document));
  StringRef verb = edit.start == edit.end ? "Add" : "Write";
  return json::Object{
      {"title", asUtf8(format("{0} `{1}`", verb, StringRef(edit.text).trim(" ,\r\n")))},
      {"kind", "quickfix"},
      {"edit", change}};
}

} // namespace

Answer quickFixes(Workspace& workspace, const json::Value& params) {
  const Document& document = workspace.documents().namedBy(params);
  auto range = member<protocol::Range>(params, {"range"});
  json::Array fixes;
  auto kinds = optionalMember<std::vector<std::string>>(params, {"context", "only"});
  if (kinds && !llvm::is_contained(*kinds, "quickfix")) return fixes;

  std::shared_ptr<const Analysis> analysis = workspace.analysisOf(workspace.programOf(document));
  FileId file = fileOf(document, *analysis);
  Judge judge(workspace, document, *analysis);
  std::optional<Proposer> proposer;
  for (const Diagnostic* error : analysis->diagnostics().sorted()) {
    if (!analysis->isIn(file, error->location)) continue;
    int line = analysis->positionOf(error->location).line;
    if (line < range.start.line || line > range.end.line) continue;
    if (!proposer) proposer.emplace(document, *analysis, file);
    for (StringRef code : codeIn(error->fix)) {
      std::vector<Edit> edits = proposer->editsFor(code, *error);
      auto edit = llvm::find_if(edits, [&](const Edit& edit) { return judge.mends(edit, *error); });
      if (edit == edits.end()) continue;
      if (json::Value fix = quickFix(*edit, document); !llvm::is_contained(fixes, fix))
        fixes.push_back(std::move(fix));
    }
  }
  return fixes;
}

} // namespace glen::tools::lsp
