// A call on its way from its syntax to its callee.
#pragma once

#include "sema/declare/qualifiers.h"
#include "sema/tree/converter.h"
#include <map>

namespace glen::sema {

struct Call {
  /// The number of arguments that have no name, of `count` in all.
  size_t positionalCount(size_t count) const { return count - argumentNames.size(); }

  Symbol name;
  Location location;
  /// Where the name is written, if it is.
  Location nameLocation;
  SmallVector<Argument, 4> arguments;
  /// Those of the last arguments. They are all here before any of those is.
  SmallVector<syntax::Name, 0> argumentNames;
  SmallVector<TypeId, 2> typeArguments;
  SmallVector<ir::RegionAnnotation, 0> typeArgumentRegions;
  /// The type that the context would like, if any.
  TypeId expected;
  /// Only the functions of this package, or the variants of this enum, are candidates.
  Qualifier qualifier;
  /// Only the library's functions are candidates, private ones included.
  bool isInLibrary = false;
  /// The call looks for an override, so virtual functions are not candidates.
  bool skipsVirtual = false;
  /// The file whose names it sees, if that is not the one of the body.
  FileId seenFrom;
  /// It also sees the packages that declare its arguments' types.
  bool looksInHomePackages = false;
};

/// How well arguments fit a candidate. The least wins.
struct Rank {
  auto key() const {
    return std::tuple(cost.lastResorts, usesDefaults, cost.conversions, isGeneric, distance,
                      cost.penalty, generality);
  }
  bool operator==(const Rank& other) const { return key() == other.key(); }
  auto operator<=>(const Rank& other) const { return key() <=> other.key(); }

  Cost cost;
  bool usesDefaults = false;
  bool isGeneric = false;
  Distance distance = Distance::Bound;
  /// The number of bounds, negated: of two that are met, the one that asks more is more specific.
  int generality = 0;
};

/// How a call that names or omits arguments meets a signature.
struct Arrangement {
  const ir::Signature* declared = nullptr;
  /// With the parameters that are given, in the order of their arguments.
  ir::Signature written;
  /// For each of those, its position among the declared ones.
  SmallVector<size_t, 4> positions;
};

/// A function or a bound, with what a call has decided about it so far.
struct Candidate {
  FunctionId function;
  ir::BoundId bound;
  /// Its parameters correspond to the arguments.
  const ir::Signature* signature = nullptr;
  const ir::Generics* generics = nullptr;
  /// For each type parameter; absent while unknown.
  SmallVector<TypeId, 4> bindings;
  SmallVector<FunctionId, 2> witnesses;
  Rank rank;
  /// Null if every parameter is given by position.
  std::shared_ptr<const Arrangement> arrangement;
  /// The arguments that have become closures, by position.
  std::map<size_t, Expr*> closures;
};

/// An expression, or why there is none. With neither, the cause has been reported.
struct Resolution {
  Expr* expr = nullptr;
  std::optional<Diagnostic> failure;
};

} // namespace glen::sema
