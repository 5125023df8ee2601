// What a library does when it is loaded.
#include "runtime/abi.h"

#include <dlfcn.h>
#include <link.h>

namespace glen::runtime {
namespace {

/// Keeps `dlclose` from unmapping code that workers, the ends of threads and `fork` still run.
/// `-z nodelete` would not serve a static library, which its user may link into a shared one.
void stayLoaded() {
  Dl_info symbol = {};
  link_map* object = nullptr;
  const bool isFound = dladdr1(reinterpret_cast<void*>(stayLoaded), &symbol,
                               reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0;
  // The executable has no name here.
  if (!isFound || *object->l_name == '\0') return;
  // To name `dlopen` itself would draw a warning wherever a host is linked with `-static`.
  if (auto* reopen = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_DEFAULT, "dlopen")))
    reopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

} // namespace
} // namespace glen::runtime

/// The linker is asked for this name, and so takes this file.
extern "C" [[gnu::constructor]] void glen_load_library() {
  glen::runtime::stayLoaded();
  glen_enter();
}
