#include "runtime/process/environment.h"

#include "runtime/library.h"
#include "runtime/text/c_string.h"

#include <cstdlib>

namespace glen::runtime {
namespace {

constinit std::span<char*> programArguments;

} // namespace

void setArguments(std::span<char*> arguments) { programArguments = arguments; }

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

int32_t glen_argument_count() { return static_cast<int32_t>(programArguments.size()); }

abi::Str glen_argument(int32_t index) { return copyString(programArguments[index]); }

void glen_copy_arguments(abi::Str* target) {
  for (size_t index = 1; index < programArguments.size(); ++index)
    target[index - 1] = copyString(programArguments[index]);
}

abi::Str glen_environment_variable(abi::Str name, bool* isSet) {
  const CString key(name);
  const char* value = key.failure() ? nullptr : std::getenv(key.get());
  *isSet = value != nullptr;
  return value ? copyString(value) : emptyString();
}
