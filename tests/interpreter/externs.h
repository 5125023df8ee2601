// The functions that the standard library declares as `extern`, as runtime/library.h states them.
#pragma once

#include "tests/interpreter/machine.h"

#include "llvm/ADT/StringMap.h"

namespace glen::interpreter {

/// Ends the run as unsupported for any function that is not the standard library's.
Value callExtern(Machine& machine, const mono::Instance& callee, ArrayRef<Value> arguments);

/// The arguments of one call. A span is one argument here, though it is two in C.
class ExternCall {
public:
  ExternCall(Machine& machine, ArrayRef<Value> arguments)
      : machine(machine), arguments_(arguments) {}

  const Value& argument(size_t index) const { return arguments_[index]; }
  Pointer pointer(size_t index) const { return arguments_[index].front().pointer(); }
  int64_t integer(size_t index) const { return arguments_[index].front().integer(); }
  uint64_t bits(size_t index) const { return arguments_[index].front().bits(); }
  double f64(size_t index) const;
  float f32(size_t index) const;
  /// The bytes of a string or a span.
  std::string text(size_t index) const;

  Machine& machine;

private:
  ArrayRef<Value> arguments_;
};

/// By C name.
using ExternTable = llvm::StringMap<Value (*)(const ExternCall&)>;

/// Strings, the formatting of numbers, and interpolation.
void addTextExterns(ExternTable& table);
/// The standard streams, files, the process and time.
void addSystemExterns(ExternTable& table);
/// Tasks, channels, mutexes and handles.
void addTaskExterns(ExternTable& table);

} // namespace glen::interpreter
