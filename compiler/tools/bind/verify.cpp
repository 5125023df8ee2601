#include "tools/bind/verify.h"

#include "lower/layout.h"
#include "sema/load/loader.h"
#include "tools/pipeline.h"

namespace glen::tools::bind {
namespace {

[[noreturn]] void refuse(StringRef reason) {
  throw Refusal(format("nothing is written, since {0}; leave that out with `--names`", reason));
}

bool agrees(const lower::Layout& ours, const RecordLayout& theirs) {
  return ours.size == theirs.size && ours.alignment == theirs.alignment &&
         llvm::equal(ours.offsets.front(),
                     llvm::map_range(theirs.members, std::mem_fn(&Member::offset)));
}

} // namespace

void verify(const Package& package, const std::string& path, StringRef text,
            const std::string& libraryFolder) {
  sema::ProgramPaths paths{.path = path, .libraryFolder = libraryFolder};
  paths.setUnsaved(path, text);
  Sources sources;
  Diagnostics diagnostics;
  sema::Loader loader(paths, sources, diagnostics);
  Pipeline pipeline(loader.load(), sources, diagnostics, {});
  if (!pipeline.runThrough(Stage::Instantiate))
    refuse(format("the package would have an error: {0}", diagnostics.sorted().front()->message));

  lower::Layouts layouts(*pipeline.instances);
  const ir::Program& program = *pipeline.program;
  for (const ir::Nominal& nominal : pipeline.instances->types.nominals) {
    auto expected = package.layouts.find(spelling(nominal.name).str());
    if (program.isLibrary(nominal) || expected == package.layouts.end()) continue;
    if (!agrees(layouts.of(nominal.self), expected->second))
      refuse(format("`{0}` would not have the layout that it has in C", nominal.name));
  }
}

} // namespace glen::tools::bind
