// What a program has one of: its entry, and the tables that the runtime reads.
#include "lower/lower.h"

#include "lower/c_abi.h"
#include "lower/calls.h"
#include "lower/constants.h"
#include "lower/entries.h"
#include "lower/glue.h"
#include "lower/memory.h"
#include "lower/runtime_calls.h"
#include "lower/whole_program.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

/// Any thread may read a constant, a library's too, so none is ever counted or dropped.
void computeGlobals(Emitter& emitter) {
  const mono::Module& source = emitter.context.source;
  for (mono::Module::Global global : source.globals) {
    ir::TypeId type = source.program.globals[global.id].type;
    Value value = call(emitter, global.initializer, {}, {});
    makeConstant(emitter, value, type);
    store(emitter, value, {emitter.addressOf(globalOf(emitter.context, global.id)), type});
  }
}

ValueId checkLeaks(Emitter& emitter, ValueId status) {
  ArrayRef<ir::TypeId> types = emitter.context.typeIds.numbered();
  std::string names;
  for (ir::TypeId type : types) names.append(emitter.types.name(type)).push_back('\0');
  return callRuntime(
      emitter, Runtime::CheckLeaks,
      {status, emitter.addressOf(addText(emitter.context, names)), emitter.i32(types.size())});
}

/// With `hasEntry`, the constants are computed by whichever call comes first.
void addMain(Context& context, bool hasEntry) {
  Function function{.symbol = "glen_main", .linkage = Linkage::Exported, .results = {{I32}}};
  declare(context, std::move(function), [&context, hasEntry](FunctionId id) {
    Emitter emitter(context, id);
    if (hasEntry)
      callRuntime(emitter, Runtime::Enter, {});
    else
      computeGlobals(emitter);
    ValueId status = call(emitter, context.source.entry, {}, {}).front();
    emitter.returnValues(context.options.checksLeaks ? checkLeaks(emitter, status) : status);
  });
}

/// C may call an exported function before `main`, or before a library's constructor.
void addInitializer(Context& context) {
  declare(context, {.symbol = "glen_compute_constants", .linkage = Linkage::Exported},
          [&context](FunctionId id) {
            Emitter emitter(context, id);
            computeGlobals(emitter);
            emitter.returnValues();
          });
}

void definePendingBodies(Context& context) {
  for (; !context.pendingBodies.empty(); context.pendingBodies.pop_front())
    context.pendingBodies.front()();
}

/// Adds the functions that C calls. Without `hasEntry`, the constants are there before any call.
void addWaysIn(Context& context, ArrayRef<ir::FunctionId> exports, bool hasEntry) {
  DenseSet<FunctionId> needingEntry =
      hasEntry ? findFunctionsNeedingEntry(context) : DenseSet<FunctionId>();
  for (ir::FunctionId id : exports)
    addExport(context, id, needingEntry.contains(functionOf(context, id)));
  defineCallbacks(context, [&](FunctionId id) { return needingEntry.contains(id); });
  definePendingBodies(context);
}

/// Adds the `abi::Program`. Every site must be known.
void describeProgram(Context& context) {
  std::string fileNames;
  DenseMap<FileId, uint32_t> nameOffsets;
  Data sites{.name = "sites", .alignment = alignof(abi::Site)};
  for (auto [number, location] : context.module.sites) {
    Position position = context.sources.positionOf(location);
    auto [offset, isNew] = nameOffsets.try_emplace(position.file, fileNames.size());
    if (isNew) fileNames.append(context.sources[position.file].path).push_back('\0');
    sites.bytes += bytesOf(abi::Site{number, offset->second, position.line, position.column});
  }
  uint32_t flags = (context.options.countsChecks ? abi::CountChecksFlag : 0) |
                   (context.options.checksLeaks ? abi::CheckLeaksFlag : 0);
  std::string bytes(sizeof(abi::Program), 0);
  auto put = [&](size_t offset, uint32_t value) {
    bytes.replace(offset, sizeof(value), bytesOf(value));
  };
  put(offsetof(abi::Program, siteCount), context.module.sites.size());
  put(offsetof(abi::Program, flags), flags);
  context.module.data.add(
      {.kind = Data::Kind::ForRuntime,
       .name = "glen_program",
       .alignment = alignof(abi::Program),
       .size = sizeof(abi::Program),
       .bytes = bytes,
       .links = {{offsetof(abi::Program, sites), addConstant(context, std::move(sites))},
                 {offsetof(abi::Program, fileNames), addText(context, fileNames)}}});
}

} // namespace

std::unique_ptr<Module> lower(mono::Module& source, const Sources& sources,
                              const Options& options) {
  auto module = std::make_unique<Module>();
  Context context(source, sources, options, *module);
  for (ir::TypeId type : source.punnedTypes)
    context.aliasClasses.allowPunning(type, context.representations);

  auto exports = llvm::filter_to_vector(
      source.functions.ids(), [&](ir::FunctionId id) { return source.functions[id].isExported; });
  for (ir::FunctionId id : exports) functionOf(context, id);
  bool hasEntry = options.isLibrary || (!exports.empty() && !source.globals.empty());
  if (!options.isLibrary && source.entry) addMain(context, hasEntry);
  if (hasEntry) addInitializer(context);
  definePendingBodies(context);
  addWaysIn(context, exports, hasEntry);

  describeProgram(context);
  context.debugTypes.finish();
  if (options.optimizes) addWholeProgramFacts(*module);
  return module;
}

} // namespace glen::lower
