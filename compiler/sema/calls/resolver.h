// Finds and ranks the functions that a call could mean, and explains why none fits. It reports no
// error and changes nothing, so it can be asked as often as need be.
#pragma once

#include "sema/calls/call.h"

namespace glen::sema {

struct Rejection {
  Candidate candidate;
  Diagnostic reason;
};

class CallResolver : Converter {
public:
  /// For the calls in `function`, whose body is written in `file`.
  CallResolver(Unit& unit, FunctionId function, FileId file)
      : Converter(unit, function), file_(file) {}

  static constexpr size_t AnyArity = SIZE_MAX;

  // resolver.cpp
  FileId fileOf(const Call& call) const { return call.seenFrom ? call.seenFrom : file_; }
  SmallVector<Candidate, 4> findCandidates(const Call& call, size_t arity = AnyArity);
  SmallVector<Candidate, 4> rankCandidates(const Call& call);
  TypeId hintForNextArgument(const Call& call, size_t arity);
  const ir::Function* findPartialVariant(Symbol name);
  bool needsExpectedType(Symbol name);
  bool isCallable(Expr* callee);
  bool takesCallable(const Call& call);
  bool takesReceiver(const Call& call, Candidate candidate);

  // arrangement.cpp
  /// Matches `count` arguments with the candidate's parameters. `why` gets the reason for a no.
  static bool arrange(const Call& call, size_t count, Candidate& candidate,
                      Diagnostic* why = nullptr);

  // inference.cpp
  bool fit(const Call& call, Candidate& candidate, TypeId expected, Diagnostic* why = nullptr);
  std::optional<Diagnostic> checkBindings(const Call& call, const Candidate& candidate);
  bool isKnown(TypeId type, const Candidate& candidate) const;
  TypeId instantiate(TypeId type, const Candidate& candidate);

  // explain.cpp
  /// `localNames` are what a misspelt name could have been too.
  Diagnostic explainNoMatch(const Call& call, ArrayRef<Symbol> localNames);
  Diagnostic explainAmbiguity(const Call& call, const Candidate& first, const Candidate& second);
  Diagnostic explainUnknownTypeArgument(const Call& call, const Candidate& candidate,
                                        TypeId parameter);
  std::string describeArguments(const Call& call);
  Location locationOf(const Candidate& candidate) const;

private:
  void forEachCandidate(ArrayRef<Names::Entry> entries, const Call& call, size_t arity,
                        llvm::function_ref<bool(Candidate)> visit);
  ArrayRef<Names::Entry> plausibleOverloads(const Call& call, size_t arity,
                                            SmallVector<Names::Entry>& storage);
  bool suitsLambdas(const Candidate& candidate);
  SmallVector<ir::PackageId> homePackagesOf(const Call& call) const;

  void deduceFromArguments(const Call& call, Candidate& candidate, TypeId expected);
  void deduceFromArgument(const Argument& argument, TypeId parameter, Candidate& candidate);
  void deduceFromLiterals(const Call& call, Candidate& candidate);
  bool fitArgument(const Argument& argument, const ir::Parameter& parameter, Candidate& candidate,
                   Diagnostic* why);
  bool fitDeferred(Node node, TypeId parameter, Candidate& candidate);

  Diagnostic explainOverloads(const Call& call, std::vector<Rejection> rejections);
  std::optional<Diagnostic> explainMissingBound(const Call& call);
  Diagnostic explainUnknownFunction(const Call& call, ArrayRef<Symbol> localNames);
  Diagnostic explainCandidates(const Call& call, ArrayRef<Symbol> localNames);
  Diagnostic explainNotCallable(const Call& call);
  std::string suggestHiddenOverload(const Call& call);
  std::string describe(const Candidate& candidate) const;

  FileId file_;
};

} // namespace glen::sema
