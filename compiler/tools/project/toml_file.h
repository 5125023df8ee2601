// What the manifest and the lock have in common: TOML with a format version, read strictly.
#pragma once

#include "tools/project/setting.h"

// The library is compiled once, in toml_file.cpp. Some of its assertions fail on malformed text,
// just before it would report that text.
#define TOML_HEADER_ONLY 0
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

namespace glen::tools::project {

/// The value of `format` in the files that this version writes, and the latest that it reads.
inline constexpr int64_t FormatVersion = 1;
inline constexpr std::string_view DependenciesKey = "dependencies";

/// Each function throws a `Refusal` that names the line and column of a mistake.
class TomlFile {
public:
  /// `path` is for messages.
  TomlFile(std::string path, StringRef text);

  const toml::table& root() const { return root_; }
  void requireKnownKeys(const toml::table& table, ArrayRef<StringRef> known) const;

  /// Absent if the table lacks the key. No string is empty, or has a control character.
  std::optional<Setting> stringAt(const toml::table& table, StringRef key) const;
  Setting requiredStringAt(const toml::table& table, StringRef key) const;
  std::vector<Setting> stringsAt(const toml::table& table, StringRef key) const;
  /// The name and the table of each entry under `dependencies`, in the order of their names.
  std::vector<std::pair<Setting, const toml::table*>> dependencies() const;

private:
  void checkFormat() const;
  std::string placeOf(const toml::source_region& region) const;
  Setting settingOf(std::string_view text, const toml::source_region& region) const;
  Setting stringOf(const toml::node& node, StringRef key) const;

  std::string path_;
  toml::table root_;
};

} // namespace glen::tools::project
