#include "tools/doc/inferred_regions.h"

#include "tools/pipeline.h"
#include "tools/project/inputs.h"
#include "tools/region_signature.h"
#include "tools/survey.h"

#include "llvm/Support/FileSystem.h"

namespace glen::tools {

void InferredRegions::addPrograms(sema::ProgramPaths paths) {
  try {
    if (std::optional project = project::Project::around(paths.path))
      paths.roots = inputsOf(*project, project::Fetching::Forbidden).roots;
    if (!llvm::sys::fs::is_directory(paths.path)) return addProgram(paths);
    for (const SurveyedProgram& found : survey(paths, Wanted::Everything)) {
      if (found.isProject)
        addPrograms(found.locate(paths));
      else
        addProgram(found.locate(paths));
    }
  } catch (const Refusal&) {
    return;
  }
}

void InferredRegions::addProgram(const sema::ProgramPaths& paths) {
  Sources sources;
  Diagnostics diagnostics;
  sema::Loader loader(paths, sources, diagnostics);
  Pipeline pipeline(loader.load(), sources, diagnostics, {.spellsOutRegions = true});
  if (!pipeline.runThrough(Stage::Regions)) return;
  const ir::Program& program = *pipeline.program;
  for (ir::FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    if (!pipeline.regions[id].isInferred || program.isLibrary(function)) continue;
    if (std::optional<std::string> signature = signatureWithRegions(function, pipeline.regions[id]))
      signatures_.try_emplace(placeOf(sources, function.location), *signature);
  }
}

std::string InferredRegions::signatureAt(const Sources& sources, Location name) const {
  auto found = signatures_.find(placeOf(sources, name));
  return found == signatures_.end() ? "" : found->second;
}

InferredRegions::Place InferredRegions::placeOf(const Sources& sources, Location location) {
  const SourceFile& file = sources[sources.fileOf(location)];
  return {sema::realPathOf(file.path), file.offsetOf(location)};
}

} // namespace glen::tools
