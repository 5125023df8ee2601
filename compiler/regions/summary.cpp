// A nested function has no annotations. It is checked once, and each call applies what it found.
#include "regions/function_checker.h"
#include <set>

namespace glen::regions {

namespace {

/// Whether two summaries of one function ask the same of its callers. Variables are numbered as
/// they appear in the signature, so equal demands have equal numbers.
bool askTheSame(const Summary& a, const Summary& b) {
  auto demandOf = [](const Summary::Variable& variable) {
    bool writes = variable.write && variable.write->kind != Write::Kind::Create;
    return std::tuple(variable.name, variable.write.has_value(), writes);
  };
  auto separationsOf = [](const Summary& summary) {
    return std::set(summary.separations.begin(), summary.separations.end());
  };
  return std::ranges::equal(a.variables, b.variables, {}, demandOf, demandOf) &&
         a.parameters == b.parameters && a.result == b.result &&
         separationsOf(a) == separationsOf(b) && bool(a.impureBoundCall) == bool(b.impureBoundCall);
}

} // namespace

/// Nested functions can reach themselves, as the derived `==` of a tree does. A call into such a
/// cycle sees the summary of the pass before, and the outermost request makes passes until no
/// summary changes. Only then does any count as known.
const Summary* ProgramChecker::summaryOf(ir::FunctionId id) {
  if (!program.functions[id].body || settled_.contains(id)) return latestSummaryOf(id);
  if (!inPass_.empty()) return summarizeInPass(id);
  size_t errorsBefore = diagnostics.count();
  do {
    diagnostics.takeSince(errorsBefore);
    inPass_.clear();
    isUnsettled_ = false;
    summarizeInPass(id);
  } while (isUnsettled_);
  settled_.insert_range(llvm::make_first_range(inPass_));
  inPass_.shrink_and_clear();
  return latestSummaryOf(id);
}

const Summary* ProgramChecker::latestSummaryOf(ir::FunctionId id) const {
  auto found = summaries_.find(id);
  return found == summaries_.end() ? nullptr : &found->second;
}

const Summary* ProgramChecker::summarizeInPass(ir::FunctionId id) {
  if (auto [progress, isNew] = inPass_.try_emplace(id, Progress::Started); !isNew) {
    if (progress->second == Progress::Started) progress->second = Progress::ReachedAgain;
    return latestSummaryOf(id);
  }
  table[id] = {};
  FunctionChecker checker(*this, id);
  checker.run();
  Summary summary = checker.summarize();
  if (std::exchange(inPass_[id], Progress::Finished) == Progress::ReachedAgain) {
    const Summary* assumed = latestSummaryOf(id);
    isUnsettled_ |= !assumed || !askTheSame(*assumed, summary);
  }
  return &(summaries_[id] = std::move(summary));
}

Summary FunctionChecker::summarize() {
  Summary summary{.impureBoundCall = impureBoundCall_,
                  .reportsInside = function_.isParallelBody || callsParallelBody_};
  DenseMap<Region, Region> variables;
  auto variableOf = [&](Region region) {
    if (!region) return region;
    auto [variable, isNew] = variables.try_emplace(solver_.find(region), summary.variables.size());
    const NamedRegion* name = solver_.nameOf(region);
    if (isNew) summary.variables.add({name ? name->name : Symbol(), solver_.writeOf(region)});
    return variable->second;
  };
  auto translate = [&](const Shape& shape, ir::TypeId type) {
    return Shape{shapes_.ownsData(type) ? variableOf(shape.home) : Region(),
                 llvm::map_to_vector<3>(shape.slots, variableOf)};
  };
  for (size_t index : llvm::seq(function_.signature.parameters.size()))
    summary.parameters.push_back(
        translate(locals_[ir::LocalId(index)], typeOf(ir::LocalId(index))));
  summary.result = translate(result_, function_.signature.result.id);
  for (auto [frozen, written] : separations_) {
    // What the function makes for itself overlaps nothing that it is given.
    auto isOwn = [&](Region region) {
      return !solver_.isInterface(region) && !solver_.nameOf(region);
    };
    if (!isOwn(frozen) && !isOwn(written))
      summary.separations.emplace_back(variableOf(frozen), variableOf(written));
  }
  return summary;
}

/// Gives the result's shape, and adds the caller's regions that the function writes to `written`.
Shape FunctionChecker::applySummary(ir::FunctionId id, ArrayRef<Shape> arguments, Location location,
                                    Regions& written) {
  const ir::Function& callee = program_.functions[id];
  const Summary* summary = whole_.summaryOf(id);
  // It has errors, or this is the first pass over a cycle, which assumes that it asks nothing.
  if (!summary) return freshShape(callee.signature.result.id);
  callsParallelBody_ |= summary->reportsInside && function_.kind == ir::FunctionKind::Adapter;

  IdVector<Region, Region> regions;
  for (const Summary::Variable& variable : summary->variables) {
    Region region = regions[regions.add(variable.name ? named(variable.name) : solver_.fresh())];
    if (!variable.write) continue;
    Write write = *variable.write;
    if (!summary->reportsInside) {
      // An adapter is shared by many calls, so only a lambda's own lines are worth showing.
      Location inner =
          callee.kind == ir::FunctionKind::Lambda && !write.inner ? write.location : write.inner;
      bool keepsKind = write.kind == Write::Kind::Call || write.kind == Write::Kind::LibraryCall ||
                       write.kind == Write::Kind::Create;
      write = {keepsKind ? write.kind : Write::Kind::Nested, location, write.name, inner};
    }
    solver_.demandWrite(region, write);
    if (write.kind != Write::Kind::Create) written.push_back(region);
  }
  auto translate = [&](const Shape& shape) {
    return Shape{shape.home ? regions[shape.home] : Region(),
                 llvm::map_to_vector<3>(shape.slots, [&](Region slot) { return regions[slot]; })};
  };
  // An error is placed at the later of a write and a mixing, and here it should be at the write.
  Location mixing = summary->reportsInside ? std::min(location, callee.location) : location;
  for (auto [argument, shape, parameter] :
       llvm::zip(arguments, summary->parameters, callee.signature.parameters))
    flow(argument, translate(shape), parameter.type.id, mixing);
  for (auto [frozen, other] : summary->separations)
    obligations_.push_back(
        {Obligation::Kind::Separate, location, callee.name, regions[frozen], {regions[other]}});
  if (summary->impureBoundCall) {
    callImpureBound(summary->reportsInside ? summary->impureBoundCall : location,
                    callee.kind == ir::FunctionKind::Lambda ? summary->impureBoundCall
                                                            : Location());
    written.push_back(named(word::TypeParametersRegion));
  }
  return translate(summary->result);
}

} // namespace glen::regions
