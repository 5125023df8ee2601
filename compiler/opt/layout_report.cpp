#include "opt/layout_report.h"

#include <set>

namespace glen::opt {
namespace {

using mono::Obstacle;

StringRef describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::None: break;
    case Obstacle::OutlastingReference: return "a reference to one may outlast a move or a drop";
    case Obstacle::WeakReference: return "a weak reference to one is made";
    case Obstacle::RawPointer: return "unsafe code may keep an address in one";
    case Obstacle::Interface: return "it is converted to an interface";
    case Obstacle::Compared: return "two are compared by identity";
    case Obstacle::Measured: return "its size is asked for";
    case Obstacle::InFixedArray: return "it is kept in a fixed array";
    case Obstacle::Recursive: return "it contains its own type";
    case Obstacle::Large: return "it is too large to move cheaply";
  }
  llvm_unreachable("every struct in a cell has an obstacle");
}

/// The struct that `instruction` makes, by its constructor or a library function of the same name.
ir::TypeId structMadeBy(const mono::Module& module, const ir::Instruction& instruction,
                        const ir::Body& body) {
  if (instruction.op != ir::Op::Construct && instruction.op != ir::Op::Call) return {};
  ir::TypeId type = body.locals[instruction.result].type;
  if (!module.types.is(type, ir::NominalKind::Object) || module.types.nominalOf(type)->isClosure)
    return {};
  if (instruction.op == ir::Op::Construct) return type;
  const mono::Instance& callee = module.functions[instruction.detail.callee().function];
  bool isMaker = callee.usesCallerSite && callee.name == module.types.nominalOf(type)->name;
  return isMaker ? type : ir::TypeId();
}

} // namespace

std::string describePlacement(const mono::Module& module, const Sources& sources,
                              ir::TypeId object) {
  auto [placement, obstacle, location] = module.placements.choiceOf(object);
  if (module.placements.hasColumns(object)) return "is a value, which its lists keep in columns";
  if (placement == mono::Placement::Value) return "is a value, which lies in its owner";
  return format("has a cell{0}: {1}{2}",
                placement == mono::Placement::CheckedCell ? " and checked references" : "",
                describe(obstacle), location ? ", at " + sources.describe(location) : "");
}

void printLayoutReport(const mono::Module& module, const Sources& sources, llvm::raw_ostream& out) {
  const ir::Types& types = module.types;
  std::set<std::pair<Location, std::string>> lines;
  auto add = [&](Location location, StringRef article, ir::TypeId type) {
    lines.emplace(location, format("{0}`{1}` {2}", article, types.name(type),
                                   describePlacement(module, sources, type)));
  };
  for (auto [type, drop] : module.constructed)
    if (types.isObject(type) && !types.nominalOf(type)->isClosure &&
        !module.program.isLibrary(*types.nominalOf(type)))
      add(types.nominalOf(type)->location, "", type);
  for (const mono::Instance& function : module.functions) {
    if (!function.body || module.program.isLibrary(function)) continue;
    for (const ir::Block& block : function.body->blocks)
      for (const ir::Instruction& instruction : block.instructions)
        if (ir::TypeId type = structMadeBy(module, instruction, *function.body))
          add(instruction.location, "this ", type);
  }
  for (const auto& [location, text] : lines)
    out << sources.describe(location) << ": " << text << '\n';
}

} // namespace glen::opt
