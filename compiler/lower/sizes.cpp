// The limits on sizes, which only a layout can be seen to break.
#include "lower/layout.h"
#include "lower/lower.h"
#include "support/limits.h"

namespace glen::lower {
namespace {

/// LLVM cannot address a frame of more than twice this, and it may keep two copies of a value.
constexpr uint64_t FrameBytes = 2 * limits::TypeBytes;

class SizeChecker {
public:
  SizeChecker(mono::Module& module, Diagnostics& diagnostics)
      : types_(module.types), layouts_(module), diagnostics_(diagnostics) {}

  /// Says whether all is within the limits.
  bool check(const mono::Instance& function) {
    if (function.kind == ir::FunctionKind::Builtin)
      return llvm::all_of(function.typeArguments,
                          [&](ir::TypeId type) { return checkType(type, function.usersCall); });
    if (!function.body) return true;
    auto blame = [&](const ir::Local& local) {
      return function.usersCall ? function.usersCall : local.location;
    };
    for (const ir::Local& local : function.body->locals)
      if (!checkType(local.type, blame(local))) return false;
    uint64_t bytes = 0;
    for (const ir::Local& local : function.body->locals) {
      bytes += *sizes_[local.type];
      if (bytes <= FrameBytes) continue;
      report(blame(local),
             format("with this, a function's values take more than {0} bytes", FrameBytes));
      return false;
    }
    return true;
  }

private:
  bool checkType(ir::TypeId type, Location location) {
    if (sizes_.grow(type)) return true;
    uint64_t size = layouts_.of(type).size;
    sizes_[type] = size;
    if (types_.is(type, ir::NominalKind::Object)) size = layouts_.cellOf(type).size;
    if (size <= limits::TypeBytes) return true;
    if (!types_.isFull())
      report(location,
             format("`{0}` takes more than {1} bytes", types_.name(type), limits::TypeBytes));
    return false;
  }

  void report(Location location, std::string message) {
    diagnostics_.error(ErrorKind::LimitSize, location, std::move(message))
        .help("keep large data in a `[]T` or a `List`");
  }

  ir::Types& types_;
  Layouts layouts_;
  Diagnostics& diagnostics_;
  IdVector<ir::TypeId, std::optional<uint64_t>> sizes_;
};

} // namespace

void checkSizes(mono::Module& module, Diagnostics& diagnostics) {
  SizeChecker checker(module, diagnostics);
  for (const mono::Instance& function : module.functions)
    if (!checker.check(function)) return;
}

} // namespace glen::lower
