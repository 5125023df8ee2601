#include "support/internal_error.h"

#include "llvm/Support/ErrorHandling.h"

namespace glen {
namespace {

const Sources* currentSources = nullptr;
thread_local Location innermostLocation(0);

[[noreturn]] void exitForLackOfMemory() {
  llvm::errs() << "glen: out of memory\n";
  std::_Exit(1);
}

[[noreturn]] void exitForLackOfThreads() {
  llvm::errs() << "glen: cannot start a thread; the limit on address space (`ulimit -v`) or on "
                  "processes is too low\n";
  std::_Exit(1);
}

} // namespace

void reportInternalErrors() {
  llvm::setBugReportMsg("glen: internal error. Please report it, with the program and this:\n");
  llvm::EnablePrettyStackTrace();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    if (StringRef(reason).starts_with("pthread_create failed")) exitForLackOfThreads();
    llvm::errs() << "glen: " << reason << '\n';
    std::abort();
  });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { exitForLackOfMemory(); });
  std::set_new_handler(exitForLackOfMemory);
}

WorkingOn::WorkingOn(Location location) : location_(location), outer_(innermostLocation) {
  if (location) innermostLocation = location;
}

WorkingOn::~WorkingOn() { innermostLocation = outer_; }

Location WorkingOn::innermost() { return innermostLocation; }

void WorkingOn::setSources(const Sources* sources) { currentSources = sources; }

void WorkingOn::print(llvm::raw_ostream& out) const {
  if (currentSources && location_)
    out << "while compiling " << currentSources->describe(location_) << '\n';
}

} // namespace glen
