#pragma once

#include "backend/backend.h"

#include <future>

namespace glen::backend {

struct Part;

/// Most of a small build goes into setting LLVM up, and into its first use of its own code and
/// tables. So while the front end runs, another core, if there is one, makes the first part ready
/// and then takes a token function through LLVM.
class WarmUp {
public:
  explicit WarmUp(const Options& options);
  WarmUp(const WarmUp&) = delete;
  WarmUp& operator=(const WarmUp&) = delete;
  ~WarmUp();

  /// An empty part. The first one that optimizes as the options say has been made ahead.
  std::unique_ptr<Part> takePart(bool optimizes);
  /// This must come before anything is linked, since lld resets LLVM's options.
  void finish();

private:
  Options options_;
  std::future<std::unique_ptr<Part>> firstPart_;
  std::future<void> work_;
};

} // namespace glen::backend
