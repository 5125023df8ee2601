// What the user sees if the compiler itself fails.
#pragma once

#include "support/source.h"

#include "llvm/Support/PrettyStackTrace.h"

namespace glen {

/// Makes a crash, a failed assertion or a fatal error of LLVM's end in a request for a report.
void reportInternalErrors();

/// While this exists, such a request names `location` as the place that was being worked on.
class WorkingOn final : llvm::PrettyStackTraceEntry {
public:
  explicit WorkingOn(Location location);
  WorkingOn(const WorkingOn&) = delete;
  WorkingOn& operator=(const WorkingOn&) = delete;
  ~WorkingOn() override;

  /// The place that this thread is working on, or else the start of the program.
  static Location innermost();

  /// Says what locations refer to. `sources` must last as long as any of these.
  static void setSources(const Sources* sources);

private:
  void print(llvm::raw_ostream& out) const override;

  Location location_;
  Location outer_;
};

} // namespace glen
