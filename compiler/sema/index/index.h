// What each name in the source means, recorded for editors while sema checks it.
#pragma once

#include "ir/ids.h"
#include "support/source.h"
#include "support/symbol.h"

namespace glen::sema {

/// Something that a name can stand for.
struct Entity {
  enum class Kind : uint8_t { Local, Field, Function, Bound, Type, TypeParameter, Constant, Label };

  Kind kind = Kind::Local;
  Symbol name;
  /// Where its name is declared, which identifies it. A struct shares this with its constructor,
  /// and a variant is its constructor.
  Location declaration;
  /// The type of a value, the result of a call, or the type that is named, as it is at this use.
  ir::TypeId type;
  /// The function itself, or the one that declares a local.
  ir::FunctionId function;
};

/// A use of an entity, or its declaration if the two locations are equal.
struct Occurrence {
  Location location;
  Entity entity;
};

/// What the user may write in place of the name at `Index::cursor`.
struct Completions {
  /// The type before the `.`, if the name follows one.
  ir::TypeId receiver;
  /// After a `.`, the fields and the functions that take the receiver. Elsewhere, all in scope.
  std::vector<Entity> entities;
};

struct Index {
  /// Set by the caller, if it wants `completions`: where a name starts, known or not.
  Location cursor;

  /// In order of location, with one for each. Library bodies have none unless they are reached.
  std::vector<Occurrence> occurrences;
  /// The declarations of each interface's function and of one that overrides it.
  std::vector<std::pair<Location, Location>> overrides;
  Completions completions;
};

} // namespace glen::sema
