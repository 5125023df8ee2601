// The overloads of the call that the cursor is in, and the parameter that it is at.
#include "tools/lsp/requests.h"

namespace glen::tools::lsp {
namespace {

using syntax::Token;
using syntax::TokenKind;

struct OpenCall {
  Token name;
  /// How many arguments come before the cursor's, inside the brackets.
  size_t argument = 0;
  /// The name that is written before the argument, if any.
  Symbol argumentName;
  /// A dot comes before the name, and so a receiver, a package or an enum.
  bool followsDot = false;
};

/// The index of the name that `tokens[last]` is, or that it ends the type arguments of.
std::optional<size_t> nameEndingAt(ArrayRef<Token> tokens, size_t last) {
  int depth = 0;
  for (size_t at : llvm::reverse(llvm::seq(last + 1))) {
    if (tokens[at].kind == TokenKind::Semicolon) break;
    if (tokens[at].kind == TokenKind::Greater) {
      ++depth;
    } else if (tokens[at].kind == TokenKind::Less && tokens[at].touchesPrevious) {
      --depth;
    } else if (depth <= 0) {
      bool isName = tokens[at].kind == TokenKind::Word && !word::isReserved(tokens[at].symbol);
      return depth == 0 && isName ? std::optional(at) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::optional<size_t> calleeOf(ArrayRef<Token> tokens, size_t bracket) {
  if (bracket == 0 || tokens[bracket].kind != TokenKind::OpenParen) return std::nullopt;
  return nameEndingAt(tokens, bracket - 1);
}

/// The commas that part the arguments between the bracket at `open` and the token at `cursor`.
SmallVector<size_t> findCommas(ArrayRef<Token> tokens, size_t open, size_t cursor) {
  SmallVector<size_t> commas;
  for (size_t at = open + 1; at < cursor; at = std::max<size_t>(at, tokens[at].closer) + 1) {
    if (tokens[at].kind == TokenKind::Comma) commas.push_back(at);
    // Those among the type arguments of an inner call do not count.
    if (std::optional<size_t> inner = calleeOf(tokens, at))
      llvm::erase_if(commas, [&](size_t comma) { return comma > *inner; });
  }
  return commas;
}

/// The innermost call whose brackets are around the place after the draft's cursor.
std::optional<OpenCall> findCall(const Draft& draft) {
  ArrayRef<Token> tokens = draft.tokens;
  size_t cursor = llvm::count_if(
      tokens, [&](const Token& token) { return token.location.index <= draft.cursor; });
  for (size_t open : llvm::reverse(llvm::seq(cursor))) {
    std::optional<size_t> name =
        tokens[open].closer >= cursor ? calleeOf(tokens, open) : std::nullopt;
    if (!name) continue;
    SmallVector<size_t> commas = findCommas(tokens, open, cursor);
    size_t first = (commas.empty() ? open : commas.back()) + 1;
    bool isNamed = first + 1 < cursor && tokens[first + 1].kind == TokenKind::Colon;
    return OpenCall{tokens[*name], commas.size(), isNamed ? tokens[first].symbol : Symbol(),
                    *name > 0 && tokens[*name - 1].kind == TokenKind::Dot};
  }
  return std::nullopt;
}

/// The position of the parameter that the cursor's argument is for. It may be past the last.
size_t parameterAt(const OpenCall& call, const ir::Signature& signature, const Analysis& analysis) {
  if (call.argumentName) {
    return std::ranges::find(signature.parameters, call.argumentName, &ir::Parameter::name) -
           signature.parameters.begin();
  }
  bool hasReceiver = call.followsDot && analysis.index().completions.receiver;
  return call.argument + hasReceiver;
}

protocol::SignatureInformation describe(const sema::Entity& entity, const Analysis& analysis,
                                        const Client& client) {
  const ir::Types& types = analysis.program().types;
  const ir::Signature& signature = analysis.program().functions[entity.function].signature;
  protocol::SignatureInformation described{.label = format("{0}(", entity.name)};
  std::string& label = described.label;
  auto column = [&] { return LineMap(label).positionOf(label.size()).character; };
  llvm::ListSeparator comma;
  for (const ir::Parameter& parameter : signature.parameters) {
    label += comma;
    std::string text = types.name(parameter.type.id);
    if (parameter.name) text = format("{0} {1}", parameter.name, text);
    int start = column();
    label += text;
    protocol::ParameterInformation& added = described.parameters.emplace_back();
    added.labelString = text;
    if (client.takesLabelOffsets) added.labelOffsets = std::pair(start, column());
  }
  label += ")";
  if (signature.result.id != ir::VoidType) label += " " + types.name(signature.result.id);
  if (std::optional<Documentation> documentation = analysis.documentationOf(entity))
    described.documentation = documentation->comment;
  return described;
}

} // namespace

Answer signatureHelp(Workspace& workspace, const json::Value& params) {
  const Document& document = workspace.documents().namedBy(params);
  std::string text = document.source();
  size_t offset = offsetIn(text, params);
  StringRef typed = StringRef(text).take_front(offset).rtrim();
  if (typed.empty()) return nullptr;
  Draft draft = mend(text, typed.size() - 1, offset);
  std::optional<OpenCall> call = findCall(draft);
  if (!call) return nullptr;
  auto [analysis, location] = workspace.probe(document, draft, call->name.location.index);
  const sema::Occurrence* chosen = analysis->occurrenceAt(location);

  protocol::SignatureHelp help;
  int bestFit = -1;
  for (const sema::Entity& entity : analysis->index().completions.entities) {
    if (entity.kind != sema::Entity::Kind::Function || entity.name != call->name.symbol) continue;
    help.signatures.push_back(describe(entity, *analysis, workspace.client()));
    size_t parameter =
        parameterAt(*call, analysis->program().functions[entity.function].signature, *analysis);
    bool hasRoom = parameter < help.signatures.back().parameters.size();
    // To have a parameter at the cursor counts for more than to be the checker's choice.
    int fit = 2 * hasRoom + (chosen && chosen->entity.function == entity.function);
    if (fit <= bestFit) continue;
    bestFit = fit;
    help.activeSignature = static_cast<int>(help.signatures.size() - 1);
    help.activeParameter = static_cast<int>(parameter);
  }
  if (help.signatures.empty()) return nullptr;
  return help;
}

} // namespace glen::tools::lsp
