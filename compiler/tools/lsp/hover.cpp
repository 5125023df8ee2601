// What the name under the cursor is, and where it is declared.
#include "ir/print.h"
#include "opt/layout_report.h"
#include "tools/lsp/requests.h"
#include "tools/region_signature.h"

#include <set>

namespace glen::tools::lsp {
namespace {

using Kind = sema::Entity::Kind;

/// As `Workspace::cursorAt`, but it also sees into a function that does not parse.
Cursor findName(Workspace& workspace, const json::Value& params) {
  Cursor cursor = workspace.cursorAt(params);
  if (cursor.analysis->occurrenceAt(cursor.location) || cursor.analysis->diagnostics().empty())
    return cursor;
  const Document& document = workspace.documents().namedBy(params);
  std::string text = document.source();
  size_t offset = offsetIn(text, params);
  Draft draft = mend(text, offset, std::min(text.find_first_of("\r\n", offset), text.size()));
  return draft.text == text ? cursor : workspace.probe(document, draft, draft.cursor);
}

/// Writes the paragraphs of a hover.
class Describer {
public:
  Describer(const Analysis& analysis, const sema::Entity& entity, protocol::MarkupKind markup)
      : analysis_(analysis), program_(analysis.program()), entity_(entity), markup_(markup),
        regions_(analysis.regionsOf(entity.function)) {}

  std::string run() {
    std::optional<Documentation> documentation = analysis_.documentationOf(entity_);
    if (documentation) {
      paragraphs_.push_back(codeBlock(documentation->signature));
      if (!documentation->comment.empty()) paragraphs_.push_back(documentation->comment);
      addTypeHere(documentation->signature);
      addRegionsOfFunction();
    } else if (entity_.kind == Kind::Local) {
      addLocal();
    } else if (entity_.kind == Kind::Label) {
      paragraphs_ = {codeBlock(format("{0}:", entity_.name)), "The label of a loop."};
    } else if (entity_.kind == Kind::Bound) {
      addBound();
    } else {
      paragraphs_ = {codeBlock(spelling(entity_.name)), "A type parameter."};
    }
    return llvm::join(paragraphs_, "\n\n");
  }

private:
  std::string codeBlock(StringRef code) const {
    return markup_ == protocol::MarkupKind::Markdown ? format("```glen\n{0}\n```", code)
                                                     : code.str();
  }

  std::string typeName() const { return program_.types.name(entity_.type); }
  const ir::Function& function() const { return program_.functions[entity_.function]; }

  /// A declaration may leave a type out, or give it in terms of type parameters.
  void addTypeHere(StringRef signature) {
    bool hasType = entity_.kind != Kind::Type && entity_.type && entity_.type != ir::VoidType &&
                   !program_.types[entity_.type].hasError;
    if (!hasType || signature.contains(" " + typeName())) return;
    paragraphs_.push_back(
        format("{0} `{1}`.", entity_.function ? "Here it gives" : "Its type is", typeName()));
  }

  void addRegionsOfFunction() {
    if (!regions_) return;
    if (std::optional<std::string> signature = signatureWithRegions(function(), *regions_))
      paragraphs_.push_back(format("With its {0}regions:\n{1}",
                                   regions_->isInferred ? "inferred " : "", codeBlock(*signature)));
  }

  void addLocal() {
    std::optional<std::string> inferred = typeWithRegions();
    paragraphs_.push_back(
        codeBlock(format("{0} {1}", entity_.name, inferred.value_or(typeName()))));
    if (inferred && mentionsRegion(*inferred) && !function().isNested())
      paragraphs_.push_back(format("In `{0}{1}`.", function().name, regions_->parameters));
  }

  /// A local that a lambda shares is held in a type of the compiler's, which is not shown.
  std::optional<std::string> typeWithRegions() const {
    if (!regions_) return std::nullopt;
    for (ir::LocalId id : regions_->localTypes.ids()) {
      const ir::Local& local = regions_->locals[id];
      if (local.location == entity_.declaration && local.name == entity_.name &&
          local.type == entity_.type)
        return regions_->localTypes[id];
    }
    return std::nullopt;
  }

  void addBound() {
    for (const ir::Generics& generics : program_.generics) {
      auto bound = llvm::find_if(generics.bounds, [&](const ir::Bound& bound) {
        return bound.location == entity_.declaration;
      });
      if (bound == generics.bounds.end()) continue;
      paragraphs_.push_back(codeBlock(
          "where func " + ir::describeSignature(program_.types, bound->name, bound->signature)));
      return;
    }
  }

  const Analysis& analysis_;
  const ir::Program& program_;
  const sema::Entity& entity_;
  protocol::MarkupKind markup_;
  /// Those of the function that the entity is, or is a local of.
  const regions::FunctionRegions* regions_;
  std::vector<std::string> paragraphs_;
};

/// Gives an object with what `--explain-layout` says of each struct, under the place of its name. A
/// generic struct has a line for each instance.
json::Value findLayouts(Analysis& analysis, const Documents& /*documents*/) {
  json::Object byPlace;
  if (!analysis.pipeline().runThrough(Stage::Optimize)) return byPlace;
  const mono::Module& module = *analysis.pipeline().instances;
  std::map<Location, std::set<std::string>> lines;
  for (auto [type, drop] : module.constructed) {
    if (!module.types.is(type, ir::NominalKind::Object)) continue;
    lines[module.types.nominalOf(type)->location].insert(
        format("`{0}` {1}.", module.types.name(type),
               opt::describePlacement(module, analysis.sources(), type)));
  }
  for (const auto& [location, sentences] : lines)
    byPlace[analysis.sources().describe(location)] = llvm::join(sentences, "\n\n");
  return byPlace;
}

/// Whether the entity is a struct of the user's, or its constructor, and the program has no error.
bool hasLayout(const sema::Entity& entity, const Analysis& analysis) {
  if (!entity.type || !analysis.diagnostics().empty()) return false;
  const ir::Types& types = analysis.program().types;
  return types.is(entity.type, ir::NominalKind::Object) &&
         types.nominalOf(entity.type)->location == entity.declaration &&
         !analysis.isInLibrary(entity.declaration);
}

} // namespace

std::variant<Answer, SlowRequest> hover(Workspace& workspace, const json::Value& params) {
  auto [analysis, location] = findName(workspace, params);
  const sema::Occurrence* name = analysis->occurrenceAt(location);
  if (!name) return Answer(nullptr);
  protocol::Hover result(analysis->rangeOf(name->location, spelling(name->entity.name).size()));
  protocol::MarkupKind markup = workspace.client().hoverMarkup;
  result.contents = {markup, Describer(*analysis, name->entity, markup).run()};
  if (!hasLayout(name->entity, *analysis)) return Answer(result);

  auto addLayout = [result, place = analysis->sources().describe(name->entity.declaration)](
                       const json::Value& byPlace) {
    protocol::Hover whole = result;
    if (std::optional layout = optionalMember<std::string>(byPlace, {place}))
      whole.contents.value += "\n\n" + *layout;
    return whole;
  };
  const Document& document = workspace.documents().namedBy(params);
  return SlowRequest{workspace.programOf(document), document.path, findLayouts, addLayout,
                     /*isUrgent=*/true};
}

Answer definition(Workspace& workspace, const json::Value& params) {
  auto [analysis, location] = findName(workspace, params);
  const sema::Occurrence* name = analysis->occurrenceAt(location);
  if (!name || !name->entity.declaration) return nullptr;
  Location declaration = name->entity.declaration;
  return workspace.documents().place(
      analysis->pathOf(analysis->sources().fileOf(declaration)),
      analysis->rangeOf(declaration, spelling(name->entity.name).size()));
}

} // namespace glen::tools::lsp
