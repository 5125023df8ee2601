#include "tools/explain/explain.h"

#include "support/refusal.h"
#include "support/symbol.h"
#include "tools/explain/catalog.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

namespace glen::tools {
namespace {

/// `mismatch` for `type.mismatch`.
StringRef shortName(const Topic& entry) { return entry.name.split('.').second; }

/// The name in the brackets of a pasted message, or else all of the query.
std::string nameIn(StringRef query) {
  SmallVector<StringRef> groups;
  bool isPasted = llvm::Regex(R"((error|warning|trap)\[([^]]+)\])").match(query, &groups);
  if (isPasted && groups[1] == "trap") return "trap." + groups[2].lower();
  return (isPasted ? groups[2] : query).trim("[]: ").lower();
}

void printList(const ErrorClass& errorClass, llvm::raw_ostream& out) {
  constexpr unsigned NameWidth = 23;
  out << errorClass.name << ": " << errorClass.summary() << '\n';
  for (const Topic& entry : errorClass.entries)
    out << "  " << llvm::left_justify(entry.name, NameWidth) << ' ' << entry.summary() << '\n';
}

/// Markdown reads well as it is, but for fences: code is indented in their place.
void printEntry(const Topic& entry, llvm::raw_ostream& out) {
  out << entry.name << ": ";
  bool isCode = false;
  for (StringRef line : llvm::split(entry.markdown, '\n')) {
    if (line.starts_with("```"))
      isCode = !isCode;
    else
      out << (isCode && !line.empty() ? "    " : "") << line << '\n';
  }
}

/// The full name of the class or entry that `name` is most likely a misspelling of, if any.
StringRef suggestionFor(StringRef name) {
  llvm::MapVector<Symbol, StringRef> meanings;
  for (const ErrorClass& errorClass : catalog()) {
    meanings[intern(errorClass.name)] = errorClass.name;
    for (const Topic& entry : errorClass.entries) {
      if (shortName(entry) == name.split('.').second) return entry.name; // Only the class is wrong.
      meanings[intern(entry.name)] = entry.name;
      meanings[intern(shortName(entry))] = entry.name;
    }
  }
  return meanings.lookup(nearestSpelling(intern(name), llvm::to_vector(meanings.keys())));
}

Refusal unknownName(StringRef name) {
  StringRef suggestion = suggestionFor(name);
  std::string advice =
      suggestion.empty() ? "`glen explain` lists them" : format("did you mean `{0}`?", suggestion);
  return Refusal(format("no error or trap is named `{0}`; {1}", name, advice));
}

/// Several classes may have an entry of one short name.
SmallVector<const Topic*> findEntries(StringRef name) {
  SmallVector<const Topic*> found;
  for (const ErrorClass& errorClass : catalog())
    for (const Topic& entry : errorClass.entries)
      if (name == entry.name || name == shortName(entry)) found.push_back(&entry);
  return found;
}

} // namespace

void printExplanation(StringRef query, llvm::raw_ostream& out) {
  std::string name = nameIn(query);
  // `stale` is both a trap and a class of warnings.
  SmallVector<const Topic*> entries = findEntries(name);
  llvm::interleave(entries, out, [&](const Topic* entry) { printEntry(*entry, out); }, "\n");
  auto listed = llvm::make_filter_range(catalog(), [&](const ErrorClass& errorClass) {
    return name.empty() || name == errorClass.name;
  });
  if (entries.empty() && listed.empty()) throw unknownName(name);
  if (!entries.empty() && !listed.empty()) out << '\n';
  llvm::interleave(
      listed, out, [&](const ErrorClass& errorClass) { printList(errorClass, out); }, "\n");
}

} // namespace glen::tools
