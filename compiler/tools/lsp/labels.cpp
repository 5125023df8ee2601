#include "tools/lsp/labels.h"

#include "tools/tokens.h"

namespace glen::tools::lsp {
namespace {

using syntax::Node;
using syntax::NodeKind;

class LabelFinder {
public:
  explicit LabelFinder(const SourceFile& source) : source_(source) {}

  void visit(Node node) {
    if (!node) return;
    bool isLoop = node.is(NodeKind::While) || node.is(NodeKind::Foreach);
    if (isLoop && node.symbol()) return visitLabelledLoop(node);
    if ((node.is(NodeKind::Break) || node.is(NodeKind::Continue)) && node.symbol()) noteExit(node);
    for (Node child : node.children()) visit(child);
  }

  std::vector<sema::Occurrence> found;

private:
  void visitLabelledLoop(Node loop) {
    // The label and its colon come before the keyword.
    Location label = std::prev(keywordOf(loop), 2)->location;
    enclosing_.push_back({sema::Entity::Kind::Label, loop.symbol(), label});
    found.push_back({label, enclosing_.back()});
    for (Node child : loop.children()) visit(child);
    enclosing_.pop_back();
  }

  void noteExit(Node exit) {
    auto outwards = llvm::reverse(enclosing_);
    auto label = std::ranges::find(outwards, exit.symbol(), &sema::Entity::name);
    if (label != outwards.end()) found.push_back({std::next(keywordOf(exit))->location, *label});
  }

  /// Few files have labels, so the tokens are made on demand.
  const syntax::Token* keywordOf(Node node) {
    if (tokens_.empty()) tokens_ = tokensOf(source_.text, source_.start);
    return &*std::ranges::lower_bound(tokens_, node.location(), {}, &syntax::Token::location);
  }

  const SourceFile& source_;
  std::vector<syntax::Token> tokens_;
  SmallVector<sema::Entity> enclosing_;
};

} // namespace

std::vector<sema::Occurrence> findLabels(const syntax::File& file, const SourceFile& source) {
  LabelFinder finder(source);
  for (const syntax::FunctionDeclaration& function :
       llvm::concat<const syntax::FunctionDeclaration>(file.functions, file.tests))
    finder.visit(function.body);
  return std::move(finder.found);
}

} // namespace glen::tools::lsp
