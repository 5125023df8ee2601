#include "tools/lsp/links.h"

#include "sema/load/loader.h"
#include "tools/source_files.h"

#include <deque>
#include <set>

namespace glen::tools::lsp {

namespace fs = std::filesystem;

std::vector<std::string> findPathsThroughLinks(const std::string& file,
                                               ArrayRef<std::string> folders) {
  constexpr size_t MostEntries = 50'000;
  std::vector<std::string> paths;
  std::deque<fs::path> waiting;
  for (const std::string& folder : folders) waiting.emplace_back(sema::realPathOf(folder));
  std::set<fs::path> searched;
  for (size_t entries = 0; !waiting.empty() && entries < MostEntries; waiting.pop_front()) {
    if (!searched.insert(waiting.front()).second) continue;
    std::error_code error;
    for (fs::directory_iterator entry(waiting.front(), error), end; !error && entry != end;
         entry.increment(error), ++entries) {
      std::error_code ignored;
      if (entry->path().filename().native().starts_with('.')) continue;
      if (!entry->is_symlink(ignored)) {
        if (entry->is_directory(ignored)) waiting.push_back(entry->path());
      } else if (std::string target = sema::realPathOf(entry->path()); isWithin(file, target)) {
        paths.push_back(entry->path().native() + file.substr(target.size()));
      }
    }
  }
  return paths;
}

} // namespace glen::tools::lsp
