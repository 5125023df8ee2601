#include "tools/project/lock.h"

#include "tools/project/git.h"
#include "tools/project/toml_edit.h"
#include "tools/project/toml_file.h"

namespace glen::tools::project {
namespace {

Fields fieldsOf(const Pin& pin) {
  Fields fields{{"git", pin.origin.location}};
  if (!pin.origin.ref.empty()) fields.emplace_back("ref", pin.origin.ref);
  fields.emplace_back("commit", pin.commit);
  return fields;
}

} // namespace

std::string describeMoves(const Pins& before, const Pins& after) {
  std::string lines;
  for (const auto& [name, pin] : after) {
    if (before.contains(name) && before.at(name).commit != pin.commit)
      lines += format("moved `{0}` from {1} to {2}\n", name, before.at(name).shortCommit(),
                      pin.shortCommit());
  }
  return lines;
}

Pins parseLock(const std::string& path, StringRef text) {
  TomlFile file(path, text);
  file.requireKnownKeys(file.root(), {"format", DependenciesKey});
  Pins pins;
  for (const auto& [name, table] : file.dependencies()) {
    file.requireKnownKeys(*table, {"git", "ref", "commit"});
    Setting commit = file.requiredStringAt(*table, "commit");
    if (!isCommitId(commit.value))
      refuseAt(commit.place, format("`{0}` is not the full id of a commit", commit.value));
    pins[name.value] = {{Origin::Kind::Git, file.requiredStringAt(*table, "git").value,
                         file.stringAt(*table, "ref").value_or(Setting()).value},
                        commit.value};
  }
  return pins;
}

std::string newLockText() {
  return format("# The commit of each dependency. `glen update` moves them.\nformat = {0}\n",
                FormatVersion);
}

std::string withPins(const std::string& path, const std::string& text, const Pins& pins) {
  Pins old = parseLock(path, text);
  TomlEditor editor(path, text);
  for (const std::string& name : llvm::make_first_range(old))
    if (!pins.contains(name)) editor.remove(name);
  for (const auto& [name, pin] : pins) {
    if (!old.contains(name))
      editor.add(name, fieldsOf(pin));
    else if (old[name] != pin)
      editor.replace(name, fieldsOf(pin));
  }
  return editor.text();
}

} // namespace glen::tools::project
