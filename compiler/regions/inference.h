// Which functions have their regions inferred, and in what order.
#pragma once

#include "regions/shapes.h"

namespace glen::regions {

/// Whether a parameter, a bound or a `T local` mentions a function's default region, so that it is
/// not fresh.
bool isDefaultMentioned(const ir::Function& function, Shapes& shapes, ir::Types& types);

/// A function's callers see a summary of its body in place of its signature, if it has no region
/// annotation and all its writes can be seen.
class Inference {
public:
  Inference(ir::Program& program, Shapes& shapes);

  bool infers(ir::FunctionId id) const { return verdicts_[id].infers; }
  /// Whether a function has a summary, as every nested one does.
  bool summarizes(ir::FunctionId id) const {
    return infers(id) || program_.functions[id].isNested();
  }
  /// Null unless the function has no annotation and is not inferred all the same.
  const char* whyNotInferred(ir::FunctionId id) const { return verdicts_[id].reason; }

  /// Calls `summarize` on each function that has a body and a summary, after those that it uses.
  /// That says whether the summary has changed, and in a cycle it is called until none does. Then
  /// `settle` gets the members.
  void forEachSummarized(llvm::function_ref<bool(ir::FunctionId)> summarize,
                         llvm::function_ref<void(ArrayRef<ir::FunctionId>)> settle) const;

private:
  struct Verdict {
    bool infers = false;
    const char* reason = nullptr;
  };

  Verdict judgeSignature(const ir::Function& function, Shapes& shapes) const;
  const char* findHiddenWrite(const ir::Body& body) const;

  ir::Program& program_;
  ir::Types& types_;
  IdVector<ir::FunctionId, Verdict> verdicts_;
};

} // namespace glen::regions
