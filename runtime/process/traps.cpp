#include "runtime/process/traps.h"

#include "runtime/io/output.h"
#include "runtime/text/strings.h"
#include <span>

namespace glen::runtime {
namespace {

[[noreturn]] void finish(ErrorMessage& message) {
  if (appendCallStack) appendCallStack(message);
  message.exitWith(abi::TrapStatus);
}

template <typename... Parts>
[[noreturn]] void trap(const Parts&... parts) {
  ErrorMessage message;
  finish((message << ... << parts));
}

void writeSite(ErrorMessage& message, uint32_t number) {
  for (const abi::Site& site : std::span(glen_program.sites, glen_program.siteCount))
    if (site.number == number)
      message << glen_program.fileNames + site.fileNameOffset << ":" << site.line << ":"
              << site.column << ": ";
}

void writeHeading(ErrorMessage& message, uint32_t site, std::string_view kind) {
  writeSite(message, site);
  message << "trap[" << kind << "]: ";
}

template <typename... Parts>
[[noreturn]] void trapAt(uint32_t site, std::string_view kind, const Parts&... parts) {
  ErrorMessage message;
  writeHeading(message, site, kind);
  finish((message << ... << parts));
}

} // namespace

void trapOutOfMemory() { trap("trap[memory]: out of memory"); }

void trapStackOverflow() { trap("trap[stack]: stack overflow"); }

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_trap_bounds(int64_t index, int32_t length, uint32_t site) {
  trapAt(site, "bounds", "index ", index, " is out of bounds for length ", length);
}

void glen_trap_bounds_unsigned(uint64_t index, int32_t length, uint32_t site) {
  trapAt(site, "bounds", "index ", index, " is out of bounds for length ", length);
}

void glen_trap_slice(int64_t start, int64_t count, int32_t length, uint32_t site) {
  trapAt(site, "bounds", "a slice of length ", count, " at index ", start,
         " is out of bounds for length ", length);
}

void glen_trap_full(int32_t capacity, uint32_t site) {
  trapAt(site, "bounds", "cannot push onto a full array of capacity ", capacity);
}

void glen_trap_empty(uint32_t site) { trapAt(site, "bounds", "there is no element to pop"); }

void glen_trap_not_empty(int32_t length, uint32_t site) {
  trapAt(site, "bounds", "the pattern `[]` needs an empty array, and this one has length ", length);
}

void glen_trap_negative_size(int32_t size, uint32_t site) {
  trapAt(site, "bounds", "the size ", size, " is negative");
}

void glen_trap_missing_key(uint32_t site) { trapAt(site, "bounds", "the map has no such key"); }

void glen_trap_stale(const char* what, const void* reference, uint32_t site) {
  ErrorMessage message;
  writeHeading(message, site, "stale");
  message << what << " no longer exists";
  if (const std::optional<uint32_t> drop = findDropSite ? findDropSite(reference) : std::nullopt) {
    writeSite(message << "\n", *drop);
    message << "note: it was dropped here";
  }
  finish(message);
}

void glen_trap_cast(uint64_t bytes, uint64_t elementSize, uint32_t site) {
  if (elementSize != 0 && bytes % elementSize == 0)
    trapAt(site, "bounds", "a span cannot have ", bytes / elementSize, " elements");
  trapAt(site, "bounds", bytes, " bytes are not a whole number of elements of size ", elementSize);
}

void glen_trap_lent(uint32_t site) {
  trapAt(site, "overlap",
         "a parallel loop is writing this array, so its iterations have no other way to it");
}

void glen_trap_as(abi::Str kind, abi::Str message, uint32_t site) {
  trapAt(site, viewOf(kind), viewOf(message));
}

void glen_trap_division(uint32_t site) { trapAt(site, "division", "division by zero"); }

void glen_trap_panic(abi::Str message, uint32_t site) { trapAt(site, "panic", viewOf(message)); }

void glen_trap_too_long() { trap("trap[memory]: a length cannot exceed ", INT32_MAX); }
