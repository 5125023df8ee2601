#include "backend/check_report.h"

namespace glen::backend {
namespace {

StringRef describe(CheckKind kind, CheckFate fate, bool wasInLoop) {
  bool isBounds = kind == CheckKind::Bounds;
  switch (fate) {
    case CheckFate::Proved: return "proved";
    case CheckFate::InSlowCopy: return "cloned away: only the slow copy of its loop has it";
    case CheckFate::OutsideLoops:
      return wasInLoop ? "hoisted: it runs once, not in each iteration"
                       : "kept: nothing before it shows that it holds";
    case CheckFate::InOuterLoop: return "kept: it is in a loop around other loops";
    case CheckFate::IrregularIndex:
      return "kept: the index does not move by a fixed step for a known number of iterations";
    case CheckFate::MayChange:
      return isBounds ? "kept: the loop may change the length"
                      : "kept: the loop may free or shrink what it points to";
    case CheckFate::DependsOnData: break;
  }
  return isBounds ? "kept: the index or the array is loaded anew in each iteration"
                  : "kept: the reference is loaded anew in each iteration";
}

} // namespace

CheckReport::CheckReport(const mono::Module& module) {
  for (const mono::Instance& function : module.functions) {
    if (!function.body || function.usesCallerSite) continue;
    for (const ir::Block& block : function.body->blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        if (instruction.op != ir::Op::CheckIndex && instruction.op != ir::Op::CheckLive) continue;
        CheckKind kind =
            instruction.op == ir::Op::CheckIndex ? CheckKind::Bounds : CheckKind::Generation;
        entries_[{instruction.location, kind}].wasInLoop |= block.isInLoop;
      }
    }
  }
}

void CheckReport::addSurvivor(Location location, CheckKind kind, CheckFate fate) {
  Entry& entry = entries_[{location, kind}];
  entry.fate = std::max(entry.fate, fate);
}

std::vector<CheckReport::Kept> CheckReport::keptInLoops() const {
  std::vector<Kept> kept;
  for (const auto& [key, entry] : entries_)
    if (entry.fate >= CheckFate::InOuterLoop)
      kept.push_back({key.first, key.second, describe(key.second, entry.fate, entry.wasInLoop)});
  return kept;
}

void CheckReport::print(const Sources& sources, llvm::raw_ostream& out) const {
  for (const auto& [key, entry] : entries_) {
    auto [location, kind] = key;
    out << sources.describe(location) << (kind == CheckKind::Bounds ? ": bounds " : ": generation ")
        << describe(kind, entry.fate, entry.wasInLoop) << '\n';
  }
}

} // namespace glen::backend
