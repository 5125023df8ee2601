// The functions that the standard library declares as `extern`. A `Str` parameter is lent and a
// `Str` result is owned. Where a result may be a failure, that is a negated `errno` value.
#pragma once

#include "runtime/abi.h"
#include <array>

namespace glen::runtime {

class Sink;

/// The room that the `glen_format_*` functions need.
inline constexpr int32_t LongestNumber = 32;

/// How `glen_open_file` opens a file. `stdlib/io/descriptors.glen` repeats the values.
enum class OpenMode : int32_t { Read = 0, Replace = 1, Append = 2 };

/// What `glen_path_kind` finds. `stdlib/io/paths.glen` repeats the values.
enum class PathKind : int32_t { Missing = 0, Directory = 1, Other = 2 };

/// How to lay out one insertion of a string.
struct Format {
  /// The bytes of one character, and then zeros.
  std::array<char, 4> fill;
  /// In characters. What is no greater than zero asks for nothing.
  int32_t width;
  /// The decimals of a float, or the most characters of a text. Negative if there is none.
  int32_t precision;
  /// `<`, `>` or `^`, or zero for the type's own.
  char alignment;
  /// `x`, `X`, `b`, `o` or `e`, or zero for the type's own.
  char notation;
  bool showsPlus;
  bool padsWithZeros;
};

} // namespace glen::runtime

extern "C" {

// Strings

/// A new string of `length` zeros, whose bytes the caller may write until it shares it.
glen::abi::Str glen_zeroed_string(int64_t length);
glen::abi::Str glen_copy_string(const char* bytes, int32_t length);
/// Appends in place where it can, so that to build a string piece by piece takes linear time.
glen::abi::Str glen_concatenate(glen::abi::Str left, glen::abi::Str right);
/// The position of the first `needle`, or -1.
int32_t glen_find_bytes(const char* bytes, int32_t length, const char* needle,
                        int32_t needleLength);

// Hashing

/// The same for equal bytes within one run, and different in the next.
uint64_t glen_hash_string(glen::abi::Str text);
/// Different on each call, and in each run.
uint64_t glen_random_seed();

// Numbers. Each `glen_format_*` gives the length of what it wrote.

int32_t glen_format_i64(char* target, int64_t value);
int32_t glen_format_u64(char* target, uint64_t value);
int32_t glen_format_f32(char* target, float value);
int32_t glen_format_f64(char* target, double value);
/// As C's `%.*f`. `decimals` is not negative.
glen::abi::Str glen_fixed(double value, int32_t decimals);
/// False unless all of `text` is a decimal number, `inf` or `nan`, with or without a sign.
bool glen_parse_f64(glen::abi::Str text, double* result);

// Interpolation. A thread calls nothing but `glen_append_*` between a begin and its finish.

glen::runtime::Sink* glen_begin_text();
glen::abi::Str glen_finish_text(glen::runtime::Sink* sink);
/// Holds standard output until `glen_finish_print`, so that what is appended stays together.
glen::runtime::Sink* glen_begin_print();
void glen_finish_print(glen::runtime::Sink* sink);
void glen_append_string(glen::runtime::Sink* sink, glen::abi::Str text);
void glen_append_bool(glen::runtime::Sink* sink, bool value);
void glen_append_i64(glen::runtime::Sink* sink, int64_t value);
void glen_append_u64(glen::runtime::Sink* sink, uint64_t value);
void glen_append_f32(glen::runtime::Sink* sink, float value);
void glen_append_f64(glen::runtime::Sink* sink, double value);
void glen_append_formatted_string(glen::runtime::Sink* sink, glen::abi::Str text,
                                  glen::runtime::Format format);
void glen_append_formatted_integer(glen::runtime::Sink* sink, uint64_t magnitude, bool isNegative,
                                   glen::runtime::Format format);
void glen_append_formatted_float(glen::runtime::Sink* sink, double value, bool isSingle,
                                 glen::runtime::Format format);

// The standard streams. A failure to read input or to write output ends the program.

void glen_print(glen::abi::Str text, bool endsLine);
void glen_print_bytes(const char* bytes, int32_t length);
void glen_print_error(glen::abi::Str text, bool endsLine);
void glen_flush();
/// The next byte, or -1 at the end of the input.
int32_t glen_read_input_byte();
/// The next line with its newline, if it has one; empty at the end of the input.
glen::abi::Str glen_read_input_line();
glen::abi::Str glen_read_all_input();

// Files

/// Gives a descriptor.
int32_t glen_open_file(glen::abi::Str path, glen::runtime::OpenMode mode);
int32_t glen_close_file(int32_t descriptor);
/// Gives the number of bytes read, which is zero at the end of the file.
int32_t glen_read_file(int32_t descriptor, char* target, int32_t capacity);
/// Reads to the end of the file, and sets `status` to zero or a failure.
glen::abi::Str glen_read_rest_of_file(int32_t descriptor, int32_t* status);
/// Writes every byte.
int32_t glen_write_file(int32_t descriptor, const char* bytes, int32_t length);
/// The system's words for a failure.
glen::abi::Str glen_describe_failure(int32_t failure);

// Paths

glen::runtime::PathKind glen_path_kind(glen::abi::Str path);
/// The names in a directory but for `.` and `..`, each followed by a NUL. Sets `status` to zero or
/// a failure.
glen::abi::Str glen_list_directory(glen::abi::Str path, int32_t* status);
int32_t glen_make_directory(glen::abi::Str path);
/// Removes a file or an empty directory.
int32_t glen_remove_path(glen::abi::Str path);
int32_t glen_rename_path(glen::abi::Str from, glen::abi::Str to);

// The process

/// Counts the program's name. A library has no arguments.
int32_t glen_argument_count();
glen::abi::Str glen_argument(int32_t index);
/// Stores every argument but the first.
void glen_copy_arguments(glen::abi::Str* target);
glen::abi::Str glen_environment_variable(glen::abi::Str name, bool* isSet);
[[noreturn]] void glen_exit(int32_t status);
[[noreturn]] void glen_trap_too_long();

// Time

int64_t glen_monotonic_nanoseconds();
int64_t glen_unix_nanoseconds();
void glen_sleep(int64_t nanoseconds);

} // extern "C"
