#include "link/c_names.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/UnicodeCharRanges.h"

namespace glen::link {
namespace {

/// The keywords of C23, C++26 and their GNU dialects, and the plain names that compilers predefine.
constexpr StringRef ReservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t "
    "char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue contract_assert decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int linux long mutable namespace "
    "new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert "
    "static_cast std struct switch template this thread_local throw true try typedef typeid "
    "typename typeof typeof_unqual union unix unsigned using va_copy va_end va_start virtual void "
    "volatile wchar_t while xor xor_eq";

/// The types and macros of <stdint.h>, which every header includes.
constexpr StringRef IntegerNames =
    "^(u?int(ptr|max|(_least|_fast)?[0-9]+)_t|"
    "(U?INT(PTR|MAX|(_LEAST|_FAST)?[0-9]+)|PTRDIFF|SIG_ATOMIC|SIZE|WCHAR|WINT)_(MIN|MAX|WIDTH|C))$";

bool isReserved(StringRef name) {
  static const llvm::StringSet<> words(llvm::from_range, llvm::split(ReservedWords, ' '));
  static const llvm::Regex integerNames(IntegerNames);
  return words.contains(name) || integerNames.match(name);
}

/// Any such name may be a keyword or a macro of some compiler, whatever is put after it.
bool belongsToImplementation(StringRef name) {
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || llvm::isUpper(name[1]));
}

/// Compilers differ over which of Unicode's letters may be in a name. They agree on the basic ones
/// of these scripts: Latin, Greek, Cyrillic, Hebrew, Arabic, kana, Han and Hangul.
bool isPortableLetter(llvm::UTF32 point) {
  static constexpr llvm::sys::UnicodeCharRange Ranges[] = {
      {0x00C0, 0x024F}, {0x0388, 0x0481}, {0x048A, 0x052F}, {0x05D0, 0x05EA},
      {0x0620, 0x064A}, {0x1E00, 0x1EFF}, {0x3041, 0x3096}, {0x30A1, 0x30FA},
      {0x30FC, 0x30FC}, {0x4E00, 0x9FFF}, {0xAC00, 0xD7A3}};
  return llvm::sys::UnicodeCharSet(Ranges).contains(point);
}

/// Punctuation, as in a type's name, becomes an underscore between words.
std::string spellForC(StringRef text) {
  std::string name;
  bool needsSeparator = false;
  while (!text.empty()) {
    StringRef character = text.take_front(llvm::getNumBytesForUTF8(text.front()));
    text = text.drop_front(character.size());
    llvm::UTF32 point = 0;
    const llvm::UTF8* bytes = character.bytes_begin();
    llvm::convertUTF8Sequence(&bytes, character.bytes_end(), &point, llvm::strictConversion);
    bool isAscii = character.size() == 1;
    if (isAscii && !llvm::isAlnum(character.front()) && character != "_") {
      needsSeparator = !name.empty() && name.back() != '_';
      continue;
    }
    if (std::exchange(needsSeparator, false)) name += '_';
    name += isAscii || isPortableLetter(point) ? character.str() : format("u{0:X-4}", point);
  }
  return belongsToImplementation(name) ? "glen" + name : name;
}

} // namespace

std::string CScope::claim(StringRef wanted) {
  std::string stem = spellForC(wanted);
  std::string name = stem;
  for (unsigned attempt = 1; !taken_.insert(name).second || isReserved(name); ++attempt)
    name = attempt == 1 ? stem + "_" : format("{0}_{1}", stem, attempt);
  return name;
}

std::vector<std::string> CScope::claimAll(ArrayRef<std::string> wanted) {
  std::vector<std::string> names(wanted.size());
  for (auto [name, wish] : llvm::zip(names, wanted))
    if (wish == spellForC(wish) && !isReserved(wish) && taken_.insert(wish).second) name = wish;
  for (auto [name, wish] : llvm::zip(names, wanted))
    if (name.empty()) name = claim(wish);
  return names;
}

} // namespace glen::link
