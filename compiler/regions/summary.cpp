// A function with no annotations is checked once, and each call applies what that found.
#include "regions/function_checker.h"
#include "regions/sendable.h"
#include "support/internal_error.h"

#include <set>

namespace glen::regions {

namespace {

/// Whether two summaries of one function ask the same of its callers. Variables are numbered as
/// they appear in the signature, so equal demands have equal numbers.
bool askTheSame(const Summary& a, const Summary& b) {
  auto demandOf = [](const Summary::Variable& variable) {
    bool writes = variable.write && variable.write->kind != Write::Kind::Create;
    return std::tuple(variable.name, variable.write.has_value(), writes, variable.isUndecided);
  };
  auto separationsOf = [](const Summary& summary) {
    return std::set(summary.separations.begin(), summary.separations.end());
  };
  return std::ranges::equal(a.variables, b.variables, {}, demandOf, demandOf) &&
         a.parameters == b.parameters && a.result == b.result &&
         std::ranges::is_permutation(a.boundCalls, b.boundCalls) &&
         separationsOf(a) == separationsOf(b) &&
         bool(a.impureBoundCall) == bool(b.impureBoundCall) && a.runsKeptBound == b.runsKeptBound;
}

} // namespace

/// A call into a cycle sees the summary so far, and at first one that asks nothing. Only the errors
/// of a function's last check count.
void ProgramChecker::summarizeAll() {
  DenseMap<ir::FunctionId, std::vector<Diagnostic>> errors;
  auto summarize = [&](ir::FunctionId id) {
    if (program.types.isFull()) return false;
    WorkingOn working(program.functions[id].location);
    size_t errorsBefore = diagnostics.count();
    table[id] = {};
    FunctionChecker checker(*this, id);
    checker.run();
    Summary summary = checker.summarize();
    errors.erase(id);
    if (diagnostics.count() > errorsBefore && !program.types.isFull())
      errors[id] = diagnostics.takeSince(errorsBefore);
    bool isNews = !summaries_[id] || !askTheSame(*summaries_[id], summary);
    if (isNews) summaries_[id] = std::move(summary);
    return isNews;
  };
  inference.forEachSummarized(summarize, [&](ArrayRef<ir::FunctionId> members) {
    for (ir::FunctionId id : members)
      for (Diagnostic& error : errors.lookup(id)) diagnostics.report(std::move(error));
  });
}

bool ProgramChecker::isSendable(ir::TypeId type) {
  auto [known, isNew] = sendable_.try_emplace(type);
  if (isNew) known->second = !whyNotSendable(program, type, {});
  return known->second;
}

/// The unnamed regions of the parameters and the result.
Regions FunctionChecker::signatureRegions() {
  Regions all;
  auto add = [&](const Shape& shape, ir::TypeId type) {
    if (shapes_.ownsData(type)) all.push_back(shape.home);
    all.append(shape.slots);
  };
  for (size_t index : llvm::seq(function_.signature.parameters.size()))
    add(locals_[ir::LocalId(index)], typeOf(ir::LocalId(index)));
  add(result_, function_.signature.result.id);
  llvm::erase_if(all, [&](Region region) { return solver_.nameOf(region); });
  return all;
}

/// The regions that only the calls of bounds mention become one for each position in each bound.
/// Otherwise their number could double with each caller, and grow for ever in a cycle.
void FunctionChecker::mergeInternalRegions() {
  DenseSet<Region> inSignature;
  for (Region region : signatureRegions()) inSignature.insert(solver_.find(region));
  DenseMap<std::pair<ir::BoundId, unsigned>, Region> first;
  for (const BoundCall& call : boundCalls_) {
    unsigned position = 0;
    auto merge = [&](Region region) {
      ++position;
      if (!region || solver_.nameOf(region) || inSignature.contains(solver_.find(region))) return;
      solver_.unify(first.try_emplace({call.bound, position}, region).first->second, region,
                    function_.location);
    };
    for (const Shape& shape : call.shapes) {
      merge(shape.home);
      llvm::for_each(shape.slots, merge);
    }
  }
}

Summary FunctionChecker::summarize() {
  Summary summary{.impureBoundCall = impureBoundCall_,
                  .runsKeptBound = runsKeptBound_,
                  .reportsInside = function_.isParallelBody || callsParallelBody_};
  if (!boundCalls_.empty()) mergeInternalRegions();
  llvm::SmallDenseMap<Region, Region, 8> variables;
  auto variableOf = [&](Region region) {
    if (!region) return region;
    auto [variable, isNew] = variables.try_emplace(solver_.find(region), summary.variables.size());
    const NamedRegion* name = solver_.nameOf(region);
    if (isNew)
      summary.variables.add(
          {name ? name->name : Symbol(), solver_.writeOf(region), solver_.isUndecided(region)});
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
  for (BoundCall& call : boundCalls_) {
    for (Shape& shape : call.shapes)
      shape = {variableOf(shape.home), llvm::map_to_vector<3>(shape.slots, variableOf)};
    if (!llvm::is_contained(summary.boundCalls, call))
      summary.boundCalls.push_back(std::move(call));
  }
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

Region FunctionChecker::regionFor(const Summary::Variable& variable) {
  if (variable.name) return named(variable.name);
  return variable.isUndecided ? solver_.undecided() : solver_.fresh();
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
    Region region = regions[regions.add(regionFor(variable))];
    if (!variable.write || region == Solver::own()) continue;
    Write write = *variable.write;
    if (!summary->reportsInside) {
      // An adapter is shared by many calls, so only a lambda's own lines are worth showing.
      Location inner =
          callee.kind == ir::FunctionKind::Lambda && !write.inner ? write.location : write.inner;
      bool keepsKind = write.kind == Write::Kind::Call || write.kind == Write::Kind::LibraryCall ||
                       write.kind == Write::Kind::InferredCall || write.kind == Write::Kind::Create;
      write.kind = keepsKind ? write.kind : Write::Kind::Nested;
      write.location = location;
      write.inner = inner;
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
        {Obligation::Kind::Separate,
         location,
         spelling(callee.name).contains('#') || callee.name == word::Call ? Symbol() : callee.name,
         regions[frozen],
         {regions[other]}});
  for (const BoundCall& call : summary->boundCalls)
    recordBoundCall({call.bound, llvm::map_to_vector<3>(call.shapes, translate)}, location);
  if (summary->impureBoundCall) {
    callImpureBound(summary->reportsInside ? summary->impureBoundCall : location,
                    callee.kind == ir::FunctionKind::Lambda ? summary->impureBoundCall
                                                            : Location());
  }
  runsKeptBound_ |= summary->runsKeptBound;
  if (summary->impureBoundCall || summary->runsKeptBound)
    written.push_back(named(word::TypeParametersRegion));
  return translate(summary->result);
}

} // namespace glen::regions
