// The state of one program's lowering. The logic is in the free functions that take it.
#pragma once

#include "lower/alias_classes.h"
#include "lower/debug_types.h"
#include "lower/lower.h"

#include "lower/type_ids.h"
#include "llvm/ADT/StringMap.h"

namespace glen::lower {

struct Context {
  Context(mono::Module& source, const Sources& sources, const Options& options, Module& module)
      : source(source), sources(sources), options(options), types(source.types), module(module),
        placements(source.placements), layouts(source), representations(source, layouts),
        aliasClasses(module, types), typeIds(source, options.checksLeaks),
        debugTypes(source, layouts, typeIds, module) {}

  mono::Module& source;
  const Sources& sources;
  const Options& options;
  ir::Types& types;
  Module& module;
  mono::Placements& placements;
  Layouts layouts;
  Representations representations;
  AliasClasses aliasClasses;
  TypeIds typeIds;
  DebugTypes debugTypes;

  /// A function is declared when it is first needed, and its body waits here.
  std::deque<std::function<void()>> pendingBodies;
  DenseMap<ir::FunctionId, FunctionId> instances;
  /// Glue and the functions of free lists, by their kind and their type or size.
  DenseMap<std::pair<unsigned, uint64_t>, FunctionId> glue;
  DenseMap<std::pair<unsigned, uint64_t>, FunctionId> freeListFunctions;
  /// The functions that sever a type, inside an isolate or not.
  DenseMap<std::pair<unsigned, ir::TypeId>, FunctionId> severers;
  DenseMap<unsigned, FunctionId> runtimeFunctions;
  /// The C functions whose addresses are taken, each with what it calls. They are defined last.
  llvm::MapVector<ir::FunctionId, FunctionId> callbacks;
  /// The types whose drop can come to drop the same type. They are found when they are first
  /// needed.
  std::optional<DenseSet<ir::TypeId>> recursiveDrops;

  DenseMap<ir::GlobalId, DataId> globals;
  DataId noElements;
  /// Constant data, by its bytes and its links.
  llvm::StringMap<DataId> constants;
  DenseMap<Symbol, DataId> stringBuffers;
  DenseMap<std::pair<const void*, ir::TypeId>, DataId> tables;
};

} // namespace glen::lower
