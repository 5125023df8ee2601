// The `errno` that a program sees, which only its own calls of C change.
#include "runtime/abi.h"

#include <cerrno>

namespace {

constinit thread_local int32_t savedErrno = 0;

} // namespace

void glen_restore_errno() { errno = savedErrno; }

void glen_save_errno() { savedErrno = errno; }

int32_t* glen_saved_errno() { return &savedErrno; }
