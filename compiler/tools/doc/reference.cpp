// Gathers a file's public declarations.
#include "tools/doc/reference.h"

#include "tools/doc/comments.h"

namespace glen::tools {
namespace {

/// A constant that is longer than this is shown without its value.
constexpr size_t LongestConstant = 100;

template <typename Declaration>
bool isPublic(const Declaration& declaration) {
  return !declaration.modifiers.has(word::Priv);
}

/// A `#!Derive` adds to what a type offers, so it is shown, unlike other attributes.
std::string derivedFunctionsOf(const syntax::TypeDeclaration& type) {
  std::string text;
  for (const syntax::Attribute& attribute : type.modifiers.attributes) {
    if (spelling(attribute.name.symbol) != "Derive") continue;
    text += format("#!Derive({0}) ", commaList(attribute.arguments, [](syntax::Name name) {
                     return spelling(name.symbol);
                   }));
  }
  return text;
}

class Describer {
public:
  Describer(const Sources& sources, const syntax::File& file) : sources_(sources), file_(file) {}

  DocEntry describe(const syntax::Heading& heading) const {
    return {signatureText(sources_, file_, heading), docComment(sources_, file_, heading)};
  }

  DocEntry describe(const syntax::ConstDeclaration& constant) const {
    DocEntry entry = describe(constant.heading);
    StringRef text = entry.signature;
    // A string of several lines would show another value when put on one.
    if (text.size() > LongestConstant || text.contains(R"(""")"))
      entry.signature = text.split('=').first.rtrim().str();
    return entry;
  }

  DocEntry describe(const syntax::TypeDeclaration& type) const {
    DocEntry entry = describe(type.heading);
    entry.signature.insert(0, derivedFunctionsOf(type));
    if (type.keyword == word::Struct) {
      entry.members = describeFields(type.variants.front());
      return entry;
    }
    for (const syntax::Variant& variant : type.variants) {
      DocEntry& member = entry.members.emplace_back(describe(variant.heading));
      // A variant's signature shows its fields, so they are listed only for their comments.
      member.members = describeFields(variant);
      std::erase_if(member.members, [](const DocEntry& field) { return field.comment.empty(); });
    }
    for (const syntax::FunctionDeclaration& method : type.methods)
      if (isPublic(method)) entry.members.push_back(describe(method.heading));
    return entry;
  }

private:
  std::vector<DocEntry> describeFields(const syntax::Variant& variant) const {
    std::vector<DocEntry> fields;
    for (const syntax::Field& field : variant.fields)
      if (!field.isPrivate) fields.push_back(describe(field.heading));
    return fields;
  }

  const Sources& sources_;
  const syntax::File& file_;
};

} // namespace

void DocPackage::add(const Sources& sources, const syntax::File& file,
                     const InferredRegions& inferred) {
  if (std::string comment = fileComment(sources, file); !comment.empty())
    introduction.push_back(std::move(comment));
  Describer describer(sources, file);
  auto topicOf = [&](syntax::Name name) -> DocTopic& {
    return topics[spelling(name.symbol).str()];
  };
  for (const syntax::TypeDeclaration& type : file.types)
    if (isPublic(type)) topicOf(type.name).types.push_back(describer.describe(type));
  for (const syntax::AliasDeclaration& alias : file.aliases)
    if (isPublic(alias)) topicOf(alias.name).types.push_back(describer.describe(alias.heading));
  for (const syntax::ConstDeclaration& constant : file.constants)
    if (isPublic(constant))
      topicOf(constant.name).constants.push_back(describer.describe(constant));
  for (const syntax::FunctionDeclaration& function : file.functions) {
    if (!isPublic(function)) continue;
    DocEntry entry = describer.describe(function.heading);
    entry.inferredSignature = inferred.signatureAt(sources, function.name.location);
    topicOf(function.name).functions.push_back(std::move(entry));
  }
}

} // namespace glen::tools
