#include "tests/unit/runtime/generated_code.h"

#include "runtime/library.h"
#include "runtime/text/strings.h"

#include <array>
#include <utility>

namespace {

constexpr std::array<glen::abi::Site, 2> Sites = {
    {{0, 0, 1, 1}, {glen::runtime::TestSite, 11, 12, 5}}};

} // namespace

const glen::abi::Program glen_program = {
    .sites = Sites.data(),
    .fileNames = "other.glen\0main.glen",
    .siteCount = Sites.size(),
    .flags = glen::abi::CountChecksFlag | glen::abi::CheckLeaksFlag,
};

namespace glen::runtime {

Text::Text(std::string_view bytes) : text_(copyString(bytes)) {}

Text::Text(Text&& other) noexcept : text_(std::exchange(other.text_, emptyString())) {}

Text& Text::operator=(Text&& other) noexcept {
  std::swap(text_, other.text_);
  return *this;
}

Text::~Text() { glen_drop_strings(&text_, 1); }

std::string Text::string() const { return std::string(viewOf(text_)); }

Text operator+(const Text& left, const Text& right) { return Text(glen_concatenate(left, right)); }

} // namespace glen::runtime
