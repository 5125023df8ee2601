// Warnings of names and writes that nothing uses.
#include "sema/tree/expr.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

class ReadFinder {
public:
  void search(Expr* expr) {
    // A temporary may stand in several parts of the tree.
    if (expr->kind == ExprKind::Temporary && expr->isSearchedForReads) return;
    expr->isSearchedForReads = true;
    if (expr->kind == ExprKind::Variable) expr->variable->isRead = true;
    if (expr->kind == ExprKind::Declare) declared.push_back(expr->variable);
    bool onlyWrites = expr->kind == ExprKind::Store && expr->op == ir::Op::Assign;
    if (onlyWrites) searchTarget(expr->operand());
    // `set n += 1` reads the very place that it sets, and that is no use of it.
    if (expr->is(ir::Op::Read) && expr->operand() == target_) return;
    llvm::SaveAndRestore target(target_, onlyWrites ? expr->operand() : target_);
    for (Expr* operand : expr->operands.drop_front(onlyWrites ? 1 : 0)) search(operand);
  }

  std::vector<Variable*> declared;

private:
  /// To set a variable, or a part that it has in place, is not to read it.
  void searchTarget(Expr* place) {
    bool isPart = place->kind == ExprKind::Field ||
                  (place->kind == ExprKind::Element && place->operand()->isPlace());
    if (!isPart) return place->kind == ExprKind::Variable ? void() : search(place);
    searchTarget(place->operand());
    for (Expr* index : place->operands.drop_front()) search(index);
  }

  Expr* target_ = nullptr;
};

bool mayRunDeclaredDrop(const Context& context, TypeId type) {
  llvm::SmallSetVector<NominalId, 8> owned;
  auto add = [&](TypeId whole) {
    context.types.mentions(whole, [&](TypeId inner) {
      if (NominalId id = context.types[inner].nominal()) owned.insert(id);
      return false;
    });
  };
  if (context.types.unborrowed(type) == type) add(type);
  for (size_t next = 0; next < owned.size(); ++next) {
    const ir::Nominal& nominal = context.types.nominals[owned[next]];
    if (nominal.declaredDrop) return true;
    owned.insert_range(context.implementers.lookup(owned[next]));
    for (const ir::Variant& variant : nominal.variants)
      for (const ir::Field& field : variant.fields) add(field.type.id);
  }
  return false;
}

/// Whether `source` is a call that is declared to give a `List<&T>`, for a `T` that is copied.
bool givesListOfCopies(const Context& context, const Expr* source) {
  if (!source->is(ir::Op::Call) || !source->detail.callee().function) return false;
  const ir::Types& types = context.types;
  const ir::Function& callee = context.program.functions[source->detail.callee().function];
  const ir::Type& declared = types[callee.signature.result.id];
  return declared.nominal() == context.library.list &&
         types.is(declared.element(), TypeKind::Borrow) &&
         !types.is(types[source->type].element(), TypeKind::Borrow);
}

/// The `ref` whose target `place` is or is a part of, if that is a variable.
const Variable* refBehind(const Expr* place) {
  while (place->kind == ExprKind::Field || place->kind == ExprKind::Element)
    place = place->operand();
  if (place->kind != ExprKind::Deref) return nullptr;
  const Expr* holder = place->operand();
  while (holder->is(ir::Op::Read) || holder->kind == ExprKind::Temporary)
    holder = holder->operand();
  return holder->kind == ExprKind::Variable ? holder->variable : nullptr;
}

void warnOfUnusedFunctions(Context& context) {
  for (FunctionId id : context.functionSources.ids()) {
    const FunctionSource& source = context.functionSources[id];
    const ir::Function& function = context.program.functions[id];
    bool mayBeUnused = source.syntax && function.isPrivate && !function.isExported &&
                       function.name != word::Main && !context.program.isLibrary(function);
    if (!mayBeUnused || source.isUsed || spelling(function.name).starts_with("_")) continue;
    context.diagnostics
        .warn(ErrorKind::UnusedFunction, function.location,
              format("`{0}` is private, and nothing uses it", function.name))
        .help("remove it");
  }
}

/// The packages that change a program by being in it: those that export a function to C, have a
/// test, or implement an interface for another package's struct.
DenseSet<ir::PackageId> findPackagesWithEffects(const Context& context) {
  DenseSet<ir::PackageId> packages;
  for (const ir::Function& function : context.program.functions)
    if (function.isExported || function.kind == ir::FunctionKind::Test)
      packages.insert(function.package);
  for (const auto& [type, impls] : context.program.impls) {
    for (const ir::Impl& impl : impls)
      if (impl.package != context.types.nominals[type].package) packages.insert(impl.package);
  }
  return packages;
}

void warnOfUnusedImports(Context& context) {
  std::optional<DenseSet<ir::PackageId>> withEffects;
  for (FileId id : context.input.files.ids()) {
    const ParsedFile& file = context.input.files[id];
    if (context.input.packages[file.package].isLibrary) continue;
    for (auto [import, package] : llvm::zip(file.syntax.imports, file.imports)) {
      if (!package || context.names.uses(id, package)) continue;
      if (!withEffects) withEffects = findPackagesWithEffects(context);
      if (withEffects->contains(package)) continue;
      context.diagnostics
          .warn(ErrorKind::UnusedImport, import.location,
                format("this file uses nothing of `{0}`", context.input.packages[package].name))
          .help("remove the import");
    }
  }
}

} // namespace

void warnOfUnusedLocals(Unit& unit) {
  ReadFinder finder;
  for (const TypedBody& body : unit.bodies) finder.search(body.root);
  // A pattern declares each of its names once more for its guard.
  DenseSet<Location> read;
  for (const Variable* variable : finder.declared)
    if (variable->isRead) read.insert(variable->location);
  for (const Variable* variable : finder.declared) {
    if (!read.insert(variable->location).second || !variable->name || !variable->location ||
        spelling(variable->name).starts_with("_"))
      continue;
    // A call of a function's name goes by its type alone, and reads nothing.
    if (unit.context.types.is(variable->type, TypeKind::FunctionName)) continue;
    // Such a value may be kept only for the sake of its drop.
    if (mayRunDeclaredDrop(unit.context, variable->type)) continue;
    unit.context.diagnostics
        .warn(ErrorKind::UnusedLocal, variable->location,
              format("`{0}` is never read", variable->name))
        .help(format("remove it, or name it `_{0}`", variable->name));
  }
}

void warnOfWriteToCopies(Context& context, const Expr* source, Location binding, Expr* loop) {
  if (!givesListOfCopies(context, source)) return;
  const Variable* written = nullptr;
  forEachExpr(loop, [&](Expr* expr) {
    const Variable* ref = writesPlace(context.types, expr) ? refBehind(expr->operand()) : nullptr;
    if (ref && ref->location == binding) written = ref;
  });
  if (!written) return;
  context.diagnostics
      .warn(ErrorKind::UnusedWrite, binding,
            format("a write to `{0}` changes only a copy, in a list that ends with the loop",
                   written->name))
      .note(source->location, "this gives a new list of copies")
      .help("loop over the list itself, and test each element with `if`; for a map, set "
            "`map[key]` or call `updateValues`");
}

void warnOfUnusedDeclarations(Context& context) {
  warnOfUnusedFunctions(context);
  warnOfUnusedImports(context);
}

} // namespace glen::sema
