// The outline of a file.
#include "tools/doc/comments.h"
#include "tools/lsp/requests.h"
#include "tools/tokens.h"

namespace glen::tools::lsp {
namespace {

using protocol::DocumentSymbol;
using protocol::SymbolKind;
using syntax::TokenKind;

void write(json::OStream& out, StringRef key, protocol::Position position) {
  out.attributeObject(key, [&] {
    out.attribute("line", position.line);
    out.attribute("character", position.character);
  });
}

void write(json::OStream& out, StringRef key, protocol::Range range) {
  out.attributeObject(key, [&] {
    write(out, "start", range.start);
    write(out, "end", range.end);
  });
}

/// Editors ask for the symbols after every change, and to build them as JSON values would take
/// longer than to check the program.
class SymbolWriter {
public:
  SymbolWriter(json::OStream& out, const Client& client, StringRef uri)
      : out_(out), client_(client), uri_(uri) {}

  /// Writes them in the order of the source.
  void writeAll(ArrayRef<DocumentSymbol> symbols, StringRef container = "") {
    auto ordered = llvm::to_vector(llvm::make_pointer_range(symbols));
    llvm::sort(ordered, [](auto* a, auto* b) { return a->range < b->range; });
    for (const DocumentSymbol* symbol : ordered)
      client_.takesNestedSymbols ? writeNested(*symbol) : writeFlat(*symbol, container);
  }

private:
  void writeNested(const DocumentSymbol& symbol) {
    out_.object([&] {
      writeNameAndKind(symbol);
      out_.attribute("detail", StringRef(symbol.detail));
      write(out_, "range", symbol.range);
      write(out_, "selectionRange", symbol.selectionRange);
      out_.attributeArray("children", [&] { writeAll(symbol.children); });
    });
  }

  void writeFlat(const DocumentSymbol& symbol, StringRef container) {
    out_.object([&] {
      writeNameAndKind(symbol);
      out_.attributeObject("location", [&] {
        out_.attribute("uri", uri_);
        write(out_, "range", symbol.range);
      });
      if (!container.empty()) out_.attribute("containerName", container);
    });
    writeAll(symbol.children, symbol.name);
  }

  void writeNameAndKind(const DocumentSymbol& symbol) {
    SymbolKind kind = symbol.kind;
    if (!client_.takesAnySymbolKind && kind > SymbolKind::Array)
      kind = kind == SymbolKind::Struct ? SymbolKind::Class : SymbolKind::Constant;
    out_.attribute("name", StringRef(symbol.name));
    out_.attribute("kind", static_cast<int>(kind));
  }

  json::OStream& out_;
  const Client& client_;
  StringRef uri_;
};

class Outliner {
public:
  Outliner(const Analysis& analysis, FileId file)
      : analysis_(analysis), file_(analysis.syntaxOf(file)),
        tokens_(tokensOf(analysis.sources()[file].text, analysis.sources()[file].start)) {}

  std::vector<DocumentSymbol> run() const {
    std::vector<DocumentSymbol> symbols;
    addAll(file_.constants, SymbolKind::Constant, symbols);
    addAll(file_.aliases, SymbolKind::Class, symbols);
    addAll(file_.functions, SymbolKind::Function, symbols);
    for (const syntax::TypeDeclaration& type : file_.types) symbols.push_back(outlineType(type));
    for (const syntax::FunctionDeclaration& test : file_.tests)
      symbols.push_back(outlineTest(test));
    return symbols;
  }

private:
  /// From the start of a heading to the `}` or `;` that ends its declaration.
  protocol::Range extentOf(const syntax::Heading& heading) const {
    const syntax::Token& next =
        *std::ranges::lower_bound(tokens_, heading.end, {}, &syntax::Token::location);
    Location end = next.kind == TokenKind::Semicolon ? next.end() : heading.end;
    if (next.kind == TokenKind::OpenBrace && next.closer != 0) end = tokens_[next.closer].end();
    return {analysis_.positionOf(heading.start), analysis_.positionOf(end)};
  }

  template <typename Declaration>
  DocumentSymbol outline(const Declaration& declaration, SymbolKind kind) const {
    StringRef name = spelling(declaration.name.symbol);
    DocumentSymbol symbol(name, kind, extentOf(declaration.heading),
                          analysis_.rangeOf(declaration.name.location, name.size()));
    symbol.detail = signatureText(analysis_.sources(), file_, declaration.heading);
    return symbol;
  }

  template <typename Declarations>
  void addAll(const Declarations& declarations, SymbolKind kind,
              std::vector<DocumentSymbol>& symbols) const {
    for (const auto& declaration : declarations) symbols.push_back(outline(declaration, kind));
  }

  DocumentSymbol outlineType(const syntax::TypeDeclaration& type) const {
    DocumentSymbol symbol = outline(type, SymbolKind::Struct);
    if (type.keyword == word::Struct) {
      addAll(type.variants.front().fields, SymbolKind::Field, symbol.children);
    } else if (type.keyword == word::Enum) {
      symbol.kind = SymbolKind::Enum;
      addAll(type.variants, SymbolKind::EnumMember, symbol.children);
    } else {
      symbol.kind = SymbolKind::Interface;
      addAll(type.methods, SymbolKind::Method, symbol.children);
    }
    return symbol;
  }

  DocumentSymbol outlineTest(const syntax::FunctionDeclaration& test) const {
    return {signatureText(analysis_.sources(), file_, test.heading), SymbolKind::Function,
            extentOf(test.heading), analysis_.rangeOfToken(test.name.location)};
  }

  const Analysis& analysis_;
  const syntax::File& file_;
  std::vector<syntax::Token> tokens_;
};

} // namespace

Answer documentSymbols(Workspace& workspace, const json::Value& params) {
  const Document& document = workspace.documents().namedBy(params);
  const Analysis& analysis = *workspace.analysisOf(workspace.programOf(document));
  std::vector<DocumentSymbol> symbols = Outliner(analysis, fileOf(document, analysis)).run();
  Answer answer;
  llvm::raw_string_ostream stream(answer.text);
  json::OStream out(stream);
  out.array([&] { SymbolWriter(out, workspace.client(), document.uri).writeAll(symbols); });
  return answer;
}

} // namespace glen::tools::lsp
