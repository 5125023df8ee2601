// The program's top-level names, and who can see them.
#pragma once

#include "sema/check.h"

namespace glen::sema {

/// How far away a declaration is. The nearest wins.
enum class Distance : uint8_t { Bound, File, Package, Import, Prelude };

enum class Namespace : uint8_t { Type, Function, Constant };

/// Where a name is looked up from.
struct Viewpoint {
  FileId file;
  /// Packages that count as the file's own.
  ArrayRef<ir::PackageId> alsoInside;
  /// For a qualified name, the one package that it may be in.
  ir::PackageId within;
};

class Names {
public:
  struct Entry {
    /// The index of the type, function or constant.
    uint32_t index = 0;
    FileId file;
    Location location;
    bool isPrivate = false;
    /// It is a `type`, and the index is that of an alias.
    bool isAlias = false;
  };

  Names(const Input& input, Diagnostics& diagnostics);

  /// A type or constant may be declared once in each package.
  void declare(Namespace space, Symbol name, Entry entry);
  /// Every declaration of a name, whether visible or not.
  ArrayRef<Entry> all(Namespace space, Symbol name) const;

  void forEach(Namespace space, llvm::function_ref<void(const Entry&)> visit) const;

  /// Nothing if `entry` is not visible.
  std::optional<Distance> distance(const Entry& entry, const Viewpoint& from) const;
  /// The nearest declaration, or null. Reports a tie.
  const Entry* nearest(Namespace space, syntax::Name name, const Viewpoint& from) const;
  /// The package that `name` stands for before a dot in `file`, if any. Reports a tie.
  ir::PackageId packageNamed(syntax::Name name, FileId file) const;
  /// Records that `file` names something of `package`, as `nearest` does by itself.
  void noteUse(FileId file, ir::PackageId package) const { used_.insert({file, package}); }
  bool uses(FileId file, ir::PackageId package) const { return used_.contains({file, package}); }

  /// Whether `from` may use what is private to `package`. The library shares all of its own.
  bool seesPrivate(FileId from, ir::PackageId package) const;
  bool isInLibrary(const Entry& entry) const;

  /// Whether the name may have been lost to an error that is already reported.
  bool mayBeLost(Symbol name) const { return input_.isIncomplete || broken_.contains(name); }
  /// The error for a name that is not visible. `what` says what it should have been.
  Diagnostic explainUnknown(ArrayRef<Namespace> spaces, syntax::Name name, const Viewpoint& from,
                            StringRef what, ArrayRef<Symbol> localNames = {}) const;

private:
  ir::PackageId packageOf(FileId file) const { return input_.files[file].package; }
  std::string suggest(ArrayRef<Namespace> spaces, Symbol name, const Viewpoint& from,
                      ArrayRef<Symbol> localNames) const;

  const Input& input_;
  Diagnostics& diagnostics_;
  std::array<DenseMap<Symbol, SmallVector<Entry, 1>>, 3> tables_;
  DenseSet<Symbol> broken_;
  mutable DenseSet<std::pair<FileId, ir::PackageId>> used_;
};

} // namespace glen::sema
