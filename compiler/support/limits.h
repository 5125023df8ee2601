// The limits past which the compiler answers with `error[limit]`. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glen::limits {

inline constexpr size_t FileBytes = size_t{256} << 20;
inline constexpr size_t ProgramBytes = size_t{2} << 30;
/// Brackets, blocks, types, strings and prefix operators inside one another.
inline constexpr unsigned Nesting = 1000;
/// The height of an expression's tree, which a chain of operators or calls adds to.
inline constexpr unsigned ExpressionHeight = 10'000;
/// The number of names in a type, written out in full.
inline constexpr uint32_t TypeParts = 4000;
/// The variables that a lambda captures, with those of the lambdas among them.
inline constexpr size_t Captures = 4000;
/// How often one function's lambdas are checked again, for another overload.
inline constexpr unsigned LambdaTrials = 10'000;
inline constexpr uint64_t TypeBytes = uint64_t{1} << 30;
/// Bounds that are met by functions with bounds of their own, and constants that wait for others.
inline constexpr unsigned ResolutionDepth = 2000;
/// How often one chain of instantiations may come back to the same generic function.
inline constexpr unsigned InstantiationRepeats = 64;
/// The instances of generic functions in one program.
inline constexpr size_t Instances = 200'000;
/// The different types in one program.
inline constexpr size_t Types = 1'000'000;
/// The drops in one function, where each early exit has its own for every owner in scope.
inline constexpr size_t DropsInFunction = 1'000'000;
inline constexpr size_t ErrorsShown = 100;
inline constexpr size_t MessageBytes = 1000;
/// The stack that the compiler runs on, which the limits above keep it within.
inline constexpr unsigned StackBytes = 512U << 20;
/// The threads that generate code, which recurse over types but not over source.
inline constexpr unsigned CompilerThreads = 16;
inline constexpr unsigned HelperStackBytes = 64U << 20;

/// The parameters of a function type. The library has an interface for each count.
inline constexpr size_t FunctionTypeParameters = 8;

/// The most that `#!Align` can ask for, which is what the heap can give an array's elements.
inline constexpr uint32_t Alignment = 64;

/// The cache of compiled parts drops what is least recently used to stay within these.
inline constexpr uint64_t CacheBytes = uint64_t{1} << 30;
inline constexpr uint64_t CacheEntries = 20'000;
inline constexpr unsigned CacheDays = 30;

} // namespace glen::limits
