// Reading floats, correctly rounded and whatever the locale.
#include "runtime/library.h"
#include "runtime/text/strings.h"

#include <fast_float/fast_float.h>

using namespace glen;
using namespace glen::runtime;

bool glen_parse_f64(abi::Str text, double* result) {
  std::string_view number = viewOf(text);
  // The library takes no plus sign, and takes a NaN with a payload in brackets.
  if (number.starts_with('+') && !number.starts_with("+-")) number.remove_prefix(1);
  if (number.ends_with(')')) return false;
  const char* end = number.data() + number.size();
  const auto [stop, error] = fast_float::from_chars(number.data(), end, *result);
  // A number that is out of range has become an infinity or a zero, as it would in arithmetic.
  return error != std::errc::invalid_argument && stop == end;
}
