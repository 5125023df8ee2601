#include "tools/lsp/client.h"

#include "tools/lsp/uri.h"

namespace glen::tools::lsp {
namespace {

std::vector<std::string> foldersIn(const json::Value& params) {
  std::vector<std::string> folders;
  auto add = [&](const json::Value& holder, StringRef key) {
    if (std::optional path = pathOfUri(optionalMember<std::string>(holder, {key}).value_or("")))
      folders.push_back(*path);
  };
  const json::Value* listed = findMember(params, {"workspaceFolders"});
  if (listed && listed->getAsArray())
    for (const json::Value& folder : *listed->getAsArray()) add(folder, "uri");
  if (folders.empty()) add(params, "rootUri");
  return folders;
}

} // namespace

Client::Client(const json::Value& params) : folders(foldersIn(params)) {
  const json::Value* found = findMember(params, {"capabilities", "textDocument"});
  json::Value claims = found ? *found : nullptr;
  auto isSet = [&](ArrayRef<StringRef> path) {
    return optionalMember<bool>(claims, path).value_or(false);
  };
  auto isPresent = [&](ArrayRef<StringRef> path) {
    const json::Value* value = findMember(claims, path);
    return value && !value->getAsNull();
  };
  // Formats are listed in the order of preference.
  auto markupAt = [&](ArrayRef<StringRef> path) {
    auto formats = optionalMember<std::vector<std::string>>(claims, path);
    return formats && !formats->empty() && formats->front() == "markdown"
               ? protocol::MarkupKind::Markdown
               : protocol::MarkupKind::PlainText;
  };
  hoverMarkup = markupAt({"hover", "contentFormat"});
  completionMarkup = markupAt({"completion", "completionItem", "documentationFormat"});
  takesAnyCompletionKind = isPresent({"completion", "completionItemKind", "valueSet"});
  takesAnySymbolKind = isPresent({"documentSymbol", "symbolKind", "valueSet"});
  takesNestedSymbols = isSet({"documentSymbol", "hierarchicalDocumentSymbolSupport"});
  takesLabelOffsets = isSet(
      {"signatureHelp", "signatureInformation", "parameterInformation", "labelOffsetSupport"});
  takesRelatedInformation = isSet({"publishDiagnostics", "relatedInformation"});
  takesCodeActions = isPresent({"codeAction", "codeActionLiteralSupport"});
  preparesRenames = isSet({"rename", "prepareSupport"});
  watchesFiles = optionalMember<bool>(params, {"capabilities", "workspace", "didChangeWatchedFiles",
                                               "dynamicRegistration"})
                     .value_or(false);
}

} // namespace glen::tools::lsp
