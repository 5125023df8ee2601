#include "runtime/library.h"
#include "tests/unit/runtime/generated_code.h"

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <gtest/gtest.h>
#include <optional>
#include <random>

namespace glen::runtime {
namespace {

template <typename Number>
std::string format(int32_t (*formatter)(char*, Number), std::type_identity_t<Number> value) {
  std::array<char, LongestNumber> text;
  return {text.data(), static_cast<size_t>(formatter(text.data(), value))};
}

std::string fixed(double value, int decimals) { return Text(glen_fixed(value, decimals)).string(); }

std::string fixedByLibrary(double value, int decimals) {
  std::array<char, 4000> text;
  std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
  return text.data();
}

std::optional<double> parse(std::string_view text) {
  double value = 0;
  return glen_parse_f64(Text(text), &value) ? std::optional(value) : std::nullopt;
}

TEST(Numbers, FormatsIntegers) {
  EXPECT_EQ(format(glen_format_i64, 0), "0");
  EXPECT_EQ(format(glen_format_i64, -4294967296), "-4294967296");
  EXPECT_EQ(format(glen_format_i64, INT64_MIN), "-9223372036854775808");
  EXPECT_EQ(format(glen_format_u64, UINT64_MAX), "18446744073709551615");
}

TEST(Numbers, FormatsFloats) {
  const std::pair<double, const char*> cases[] = {
      {0.0, "0.0"},
      {-0.0, "-0.0"},
      {100.0, "100.0"},
      {-12.25, "-12.25"},
      {0.1 + 0.2, "0.30000000000000004"},
      {1e-4, "0.0001"},
      {9.5e-5, "9.5e-5"},
      {9999999999999998.0, "9999999999999998.0"},
      {1e16, "1e16"},
      {-DBL_MIN, "-2.2250738585072014e-308"},
      {-NAN, "nan"},
      {-INFINITY, "-inf"},
  };
  for (const auto& [value, text] : cases) EXPECT_EQ(format(glen_format_f64, value), text);
  EXPECT_EQ(format(glen_format_f32, 0.1F), "0.1");
  EXPECT_EQ(format(glen_format_f32, FLT_MAX), "3.4028235e38");
}

TEST(Numbers, FloatsReadBackExactly) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 100'000; ++round) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnan(value)) ASSERT_EQ(parse(format(glen_format_f64, value)), value);
  }
}

TEST(Numbers, FixedAgreesWithTheCLibrary) {
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 200'000; ++round) {
    // Short significands make exact ties common.
    const auto significand = static_cast<int64_t>(random()) >> (random() % 64);
    const double value = std::ldexp(significand, static_cast<int>(random() % 160) - 140);
    const auto decimals = static_cast<int>(random() % 23);
    ASSERT_EQ(fixed(value, decimals), fixedByLibrary(value, decimals));
  }
  for (const double value : {-0.0, 0.5, 2.5, -DBL_MAX, DBL_TRUE_MIN, -HUGE_VAL})
    for (const int decimals : {0, 3, 2000})
      EXPECT_EQ(fixed(value, decimals), fixedByLibrary(value, decimals));
  EXPECT_EQ(fixed(-NAN, 2), "nan");
}

TEST(Numbers, ParsesOnlyWholeNumbers) {
  EXPECT_EQ(parse("+1.5"), 1.5);
  EXPECT_EQ(parse("-12E2"), -1200.0);
  EXPECT_EQ(parse(".5"), 0.5);
  EXPECT_EQ(parse("1e999"), INFINITY);
  EXPECT_EQ(parse("-inf"), -INFINITY);
  for (const char* text :
       {"", "+", "-", ".", "+-1", "++1", " 1", "1 ", "1.2.3", "1e", "0x1", "nan(1)"})
    EXPECT_EQ(parse(text), std::nullopt) << text;
}

} // namespace
} // namespace glen::runtime
