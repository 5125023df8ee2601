#include "tools/bind/bit_fields.h"

namespace glen::tools::bind {
namespace {

constexpr uint64_t WordBits = 64;

/// The part of a bit field that is in one byte.
struct Piece {
  std::string byte;
  /// The place of the byte's lowest bit in the field's value, which may be before its start.
  int64_t position = 0;
  uint8_t mask = 0;
};

SmallVector<Piece> piecesOf(const BitField& field) {
  SmallVector<Piece> pieces;
  for (uint64_t bit = field.firstBit; bit < field.firstBit + field.width; ++bit) {
    if (pieces.empty() || bit % CHAR_BIT == 0)
      pieces.push_back({format("self.{0}[{1}]", field.storage, bit / CHAR_BIT),
                        static_cast<int64_t>(llvm::alignDown(bit, CHAR_BIT) - field.firstBit)});
    pieces.back().mask |= 1U << (bit % CHAR_BIT);
  }
  return pieces;
}

/// A negative count shifts to the right.
std::string shiftLeft(const std::string& value, int64_t count) {
  if (count == 0) return value;
  return format("{0} {1} {2}", value, count > 0 ? "<<" : ">>", std::abs(count));
}

} // namespace

std::string writeGetter(const BitField& field, StringRef name) {
  auto terms = llvm::map_to_vector(piecesOf(field), [](const Piece& piece) {
    return shiftLeft(format("u64({0} & {1:X2})", piece.byte, piece.mask), piece.position);
  });
  std::string value = "bits";
  if (field.isSigned) value = format("i64(bits << {0}) >> {0}", WordBits - field.width);
  value = field.scalar == "bool" ? "bits != 0" : format("{0}({1})", field.scalar, value);
  return format("func {0}(self {1}) {2} {{\nbits = {3};\nreturn {4};\n}\n", name, field.record,
                field.type, llvm::join(terms, " | "), value);
}

std::string writeSetter(const BitField& field, StringRef name) {
  std::string body =
      field.scalar == "bool" ? "bits = if value { 1u64 } else { 0u64 };\n" : "bits = u64(value);\n";
  for (const Piece& piece : piecesOf(field))
    body +=
        format("set {0} = ({0} & {1:X2}) | (u8({2}) & {3:X2});\n", piece.byte,
               static_cast<uint8_t>(~piece.mask), shiftLeft("bits", -piece.position), piece.mask);
  return format("func {0}(self ref {1}, value {2}) {{\n{3}}\n", name, field.record, field.type,
                body);
}

} // namespace glen::tools::bind
