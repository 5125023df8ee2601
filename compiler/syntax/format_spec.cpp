#include "syntax/format_spec.h"

#include "llvm/Support/ConvertUTF.h"

namespace glen::syntax {
namespace {

char consumeOneOf(StringRef& text, StringRef choices) {
  if (text.empty() || !choices.contains(text.front())) return 0;
  char chosen = text.front();
  text = text.drop_front();
  return chosen;
}

std::optional<FormatSpec::Count> consumeCount(StringRef& text) {
  if (text.consume_front(StringRef(&FormatSpec::Inserted, 1))) return {{.isInserted = true}};
  int32_t value = 0;
  StringRef digits = text.take_while(llvm::isDigit);
  if (digits.getAsInteger(10, value)) return std::nullopt;
  text = text.drop_front(digits.size());
  return {{.value = value}};
}

} // namespace

std::optional<FormatSpec> parseFormatSpec(StringRef text) {
  constexpr StringRef Alignments = "<>^";
  FormatSpec spec;
  size_t fillBytes = text.empty() ? 0 : llvm::getNumBytesForUTF8(text.front());
  if (fillBytes < text.size() && Alignments.contains(text[fillBytes])) {
    if (text.front() == FormatSpec::Inserted) return std::nullopt;
    spec.fill = text.take_front(fillBytes);
    text = text.drop_front(fillBytes);
  }
  spec.alignment = consumeOneOf(text, Alignments);
  spec.showsPlus = text.consume_front("+");
  spec.padsWithZeros = text.consume_front("0");
  spec.width = consumeCount(text);
  if (text.consume_front(".")) {
    spec.precision = consumeCount(text);
    if (!spec.precision) return std::nullopt;
  }
  spec.notation = consumeOneOf(text, "xXboe");
  return text.empty() ? std::optional(spec) : std::nullopt;
}

} // namespace glen::syntax
