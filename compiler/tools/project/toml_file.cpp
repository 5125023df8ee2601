#define TOML_IMPLEMENTATION
#include "tools/project/toml_file.h"

#include "support/symbol.h"

namespace glen::tools::project {

TomlFile::TomlFile(std::string path, StringRef text) : path_(std::move(path)) {
  try {
    root_ = toml::parse(std::string_view(text));
  } catch (const toml::parse_error& error) {
    StringRef description = error.description();
    refuseAt(placeOf(error.source()),
             format("this is not TOML: {0}", isPlainText(description) ? description : "bad text"));
  }
  checkFormat();
}

/// This comes before any other check, since a later format may have other keys.
void TomlFile::checkFormat() const {
  const toml::node* node = root_.get("format");
  if (!node)
    refuseAt(placeOf(root_.source()),
             format("the file must start with `format = {0}`", FormatVersion));
  int64_t version = node->value_exact<int64_t>().value_or(0);
  if (version < 1)
    refuseAt(placeOf(node->source()), format("`format` is a number, such as {0}", FormatVersion));
  if (version > FormatVersion)
    refuseAt(placeOf(node->source()),
             format("format {0} needs a newer Glen; this one reads up to format {1}", version,
                    FormatVersion));
}

std::string TomlFile::placeOf(const toml::source_region& region) const {
  return format("{0}:{1}:{2}", path_, std::max(region.begin.line, 1U),
                std::max(region.begin.column, 1U));
}

Setting TomlFile::settingOf(std::string_view text, const toml::source_region& region) const {
  if (text.empty()) refuseAt(placeOf(region), "this cannot be empty");
  if (!isPlainText(text)) refuseAt(placeOf(region), "this cannot hold a control character");
  return {std::string(text), placeOf(region)};
}

Setting TomlFile::stringOf(const toml::node& node, StringRef key) const {
  if (!node.is_string())
    refuseAt(placeOf(node.source()), format("`{0}` needs a string here, in quotes", key));
  return settingOf(node.as_string()->get(), node.source());
}

void TomlFile::requireKnownKeys(const toml::table& table, ArrayRef<StringRef> known) const {
  for (const auto& [key, value] : table) {
    Setting name = settingOf(key.str(), key.source());
    if (llvm::is_contained(known, name.value)) continue;
    Symbol nearest = nearestSpelling(intern(name.value), llvm::map_to_vector(known, intern));
    refuseAt(name.place, format("there is no key `{0}` here; {1}", name.value,
                                nearest ? format("did you mean `{0}`?", nearest)
                                        : "there are " + llvm::join(known, ", ")));
  }
}

std::optional<Setting> TomlFile::stringAt(const toml::table& table, StringRef key) const {
  const toml::node* node = table.get(key);
  return node ? std::optional(stringOf(*node, key)) : std::nullopt;
}

Setting TomlFile::requiredStringAt(const toml::table& table, StringRef key) const {
  if (std::optional<Setting> setting = stringAt(table, key)) return *setting;
  refuseAt(placeOf(table.source()), format("the key `{0}` is missing", key));
}

std::vector<Setting> TomlFile::stringsAt(const toml::table& table, StringRef key) const {
  const toml::node* node = table.get(key);
  if (!node) return {};
  if (!node->is_array())
    refuseAt(placeOf(node->source()), format("`{0}` is a list of strings, in brackets", key));
  std::vector<Setting> settings;
  for (const toml::node& element : *node->as_array()) settings.push_back(stringOf(element, key));
  return settings;
}

std::vector<std::pair<Setting, const toml::table*>> TomlFile::dependencies() const {
  const toml::node* node = root_.get(DependenciesKey);
  if (!node) return {};
  if (!node->is_table())
    refuseAt(placeOf(node->source()), "`dependencies` is a table, headed `[dependencies]`");
  std::vector<std::pair<Setting, const toml::table*>> entries;
  for (const auto& [key, value] : *node->as_table()) {
    Setting name = settingOf(key.str(), key.source());
    if (!value.is_table())
      refuseAt(name.place, format(R"(`{0}` needs a table, such as `{{ git = "URL" }` or )"
                                  R"(`{{ path = "FOLDER" }`)",
                                  name.value));
    entries.emplace_back(name, value.as_table());
  }
  return entries;
}

} // namespace glen::tools::project
