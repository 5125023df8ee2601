#include "syntax/lexer.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <clocale>
#include <cwctype>

namespace glen::syntax {
namespace {

struct Punctuation {
  TokenKind kind;
  StringRef text;
};

constexpr Punctuation Punctuations[] = {
#define GLEN_PUNCTUATION(Name, text) {TokenKind::Name, text},
#include "syntax/punctuation.def"
};

/// For each byte, the index of the first punctuation that starts with it.
constexpr std::array<uint8_t, 256> FirstPunctuation = [] {
  std::array<uint8_t, 256> first{};
  first.fill(std::size(Punctuations));
  for (size_t index = std::size(Punctuations); index-- > 0;)
    first[static_cast<uint8_t>(*Punctuations[index].text.data())] = index;
  return first;
}();

struct CodePoint {
  llvm::UTF32 value = 0;
  size_t bytes = 0;
};

/// The first code point of `text`, which is valid UTF-8 and not empty.
CodePoint decode(StringRef text) {
  CodePoint point;
  const llvm::UTF8* cursor = text.bytes_begin();
  llvm::convertUTF8Sequence(&cursor, text.bytes_end(), &point.value, llvm::strictConversion);
  point.bytes = cursor - text.bytes_begin();
  return point;
}

bool isUnicodeLetter(llvm::UTF32 point) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return unicode && iswalpha_l(point, unicode);
}

std::string describeStray(llvm::UTF32 point) {
  switch (point) {
    case 0x2018:
    case 0x2019: return "a curly quote cannot stand here; write a straight `'`";
    case 0x201C:
    case 0x201D: return "a curly quote cannot stand here; write a straight `\"`";
    case 0xA0: return "a no-break space cannot stand here; write an ordinary space";
    default:
      if (point < 0x80 && llvm::isPrint(static_cast<char>(point)))
        return format("`{0}` cannot stand here", static_cast<char>(point));
      return format("the character U+{0:X-4} cannot stand here", point);
  }
}

class Lexer {
public:
  Lexer(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), text_(file.text), diagnostics_(diagnostics) {}

  Tokens run() {
    result_.tokens.reserve(text_.size() / 3);
    if (checkEncoding()) {
      while (at_ < text_.size()) lexNext();
      abandonStrings();
    }
    start_ = at_;
    add(TokenKind::End);
    return std::move(result_);
  }

private:
  bool checkEncoding() {
    bool isUtf16 = text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") ||
                   text_.take_front(2).contains('\0');
    if (!isUtf16 && llvm::json::isUTF8(text_, &start_)) return true;
    fail(ErrorKind::SyntaxEncoding,
         isUtf16 ? "this file is UTF-16" : "this file is not valid UTF-8")
        .help("save it as UTF-8");
    return false;
  }

  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  StringRef rest() const { return text_.substr(at_); }
  bool isLineEnd(size_t ahead = 0) const {
    return peek(ahead) == '\n' || (peek(ahead) == '\r' && peek(ahead + 1) == '\n');
  }

  /// Adds the token that runs from `start_` to `at_`.
  void add(TokenKind kind, Symbol symbol = {}) {
    Location location = file_.locationAt(start_);
    bool touches = !result_.tokens.empty() && result_.tokens.back().end() == location;
    result_.tokens.push_back({.kind = kind,
                              .touchesPrevious = touches,
                              .startsLine = std::exchange(isAtLineStart_, false),
                              .location = location,
                              .length = static_cast<uint32_t>(std::max(at_, start_) - start_),
                              .symbol = symbol});
  }

  Diagnostic& fail(ErrorKind kind, std::string message) {
    add(TokenKind::Error);
    return diagnostics_.error(kind, file_.locationAt(start_), std::move(message));
  }

  void lexNext() {
    if (isInString()) return lexStringPart();
    isInFormat() ? lexFormatPart() : lexCode();
  }

  void lexCode() {
    start_ = at_;
    char first = peek();
    if (first == ' ' || first == '\t' || first == '\r') {
      do ++at_;
      while (peek() == ' ');
    } else if (first == '\n') {
      lexNewline();
    } else if (llvm::isDigit(first)) {
      lexNumber();
    } else if (isAtRawString()) {
      lexRawString();
    } else if (llvm::isAlpha(first) || nameCharacterBytes() > 0) {
      lexWord();
    } else if (first == '/' && peek(1) == '/') {
      lexComment();
    } else if (first == '"') {
      at_ += rest().starts_with(R"(""")") ? 3 : 1;
      strings_.push_back(result_.tokens.size());
      open(TokenKind::StringOpen);
    } else if (first != '\'' || !lexCharacter()) {
      lexPunctuation();
    }
  }

  void lexNewline() {
    if (!strings_.empty() && !isTripleQuoted()) abandonStrings();
    ++at_;
    isAtLineStart_ = true;
  }

  void lexComment() {
    StringRef comment = rest().split('\n').first;
    result_.comments.push_back({file_.locationAt(at_), comment.rtrim('\r')});
    at_ += comment.size();
  }

  /// The size of the next character if it can be part of a name, and otherwise 0.
  size_t nameCharacterBytes() const {
    if (llvm::isASCII(peek())) return llvm::isAlnum(peek()) || peek() == '_' ? 1 : 0;
    CodePoint point = decode(rest());
    return isUnicodeLetter(point.value) ? point.bytes : 0;
  }

  void skipName() {
    at_ += rest().take_while([](char each) { return llvm::isAlnum(each) || each == '_'; }).size();
    if (llvm::isASCII(peek())) return;
    while (size_t bytes = nameCharacterBytes()) at_ += bytes;
  }

  void lexWord() {
    skipName();
    Symbol name = intern(text_.slice(start_, at_));
    bool isRegion = peek() == '\'' && !word::isReserved(name);
    if (isRegion) ++at_;
    add(isRegion ? TokenKind::Region : TokenKind::Word, name);
  }

  void skipDigits() {
    while (llvm::isDigit(peek()) || peek() == '_') ++at_;
  }

  /// Skips a fraction and an exponent, and says whether there was either.
  bool skipFloatParts() {
    size_t before = at_;
    if (peek() == '.' && llvm::isDigit(peek(1))) {
      ++at_;
      skipDigits();
    }
    size_t digit = peek(1) == '-' || peek(1) == '+' ? 2 : 1;
    if (llvm::toLower(peek()) == 'e' && llvm::isDigit(peek(digit))) {
      at_ += digit;
      skipDigits();
    }
    return at_ != before;
  }

  void lexNumber() {
    bool isMember = !result_.tokens.empty() && result_.tokens.back().kind == TokenKind::Dot;
    skipDigits();
    bool isFloat = !isMember && skipFloatParts();
    skipName();
    llvm::SmallString<32> digits(text_.slice(start_, at_));
    llvm::erase(digits, '_');
    add(isFloat ? TokenKind::Float : TokenKind::Integer, intern(digits));
  }

  /// Reads the escape at the cursor, or passes its backslash if it is not a valid one.
  std::optional<llvm::UTF32> readEscape() {
    constexpr StringRef Letters = "nrt0\\\"'{}";
    constexpr char Values[] = "\n\r\t\0\\\"'{}";
    ++at_;
    if (peek() == '/' && isVale(file_)) return text_[at_++];
    if (size_t index = Letters.find(peek()); index != StringRef::npos) {
      ++at_;
      return Values[index];
    }
    llvm::UTF32 point = 0;
    StringRef digits = rest().substr(1, 4);
    if (peek() != 'u' || digits.size() != 4 || digits.getAsInteger(16, point)) return std::nullopt;
    bool isSurrogate = point >= 0xD800 && point <= 0xDFFF;
    if (isSurrogate) return std::nullopt;
    at_ += 5;
    return point;
  }

  /// Lexes a character literal, if the quote at the cursor opens one.
  bool lexCharacter() {
    ++at_;
    std::optional<llvm::UTF32> value;
    if (peek() == '\\') {
      value = readEscape();
    } else if (at_ < text_.size() && !isLineEnd()) {
      CodePoint point = decode(rest());
      value = point.value;
      at_ += point.bytes;
    }
    if (!value || peek() != '\'') {
      at_ = start_;
      return false;
    }
    ++at_;
    add(TokenKind::Character, intern(std::to_string(*value)));
    return true;
  }

  void lexPunctuation() {
    size_t first = FirstPunctuation[static_cast<uint8_t>(peek())];
    for (const Punctuation& candidate : ArrayRef(Punctuations).drop_front(first)) {
      if (!rest().starts_with(candidate.text)) continue;
      at_ += candidate.text.size();
      addPunctuation(candidate.kind);
      return;
    }
    // The rest of the line would only repeat the error, as a closing curly quote does.
    CodePoint point = decode(rest());
    at_ += rest().split('\n').first.size();
    fail(ErrorKind::SyntaxCharacter, describeStray(point.value));
  }

  void addPunctuation(TokenKind kind) {
    switch (kind) {
      case TokenKind::OpenParen:
      case TokenKind::OpenBracket:
      case TokenKind::OpenBrace: open(kind); break;
      case TokenKind::CloseParen: close(TokenKind::OpenParen, kind); break;
      case TokenKind::CloseBracket: close(TokenKind::OpenBracket, kind); break;
      case TokenKind::CloseBrace: closeBrace(); break;
      case TokenKind::Colon:
        if (isInnermost(TokenKind::InsertionOpen)) formats_.insert(brackets_.back());
        add(kind);
        break;
      default: add(kind);
    }
  }

  bool isInnermost(TokenKind opener) const {
    return !brackets_.empty() && result_.tokens[brackets_.back()].kind == opener;
  }

  void open(TokenKind kind) {
    brackets_.push_back(result_.tokens.size());
    add(kind);
  }

  void close(TokenKind opener, TokenKind closer) {
    if (isInnermost(opener)) result_.tokens[brackets_.pop_back_val()].closer = tokenCount();
    add(closer);
  }

  /// A brace also ends the brackets that were left open inside it.
  void closeBrace() {
    while (isInnermost(TokenKind::OpenParen) || isInnermost(TokenKind::OpenBracket))
      brackets_.pop_back();
    if (isInnermost(TokenKind::InsertionOpen))
      close(TokenKind::InsertionOpen, TokenKind::InsertionClose);
    else
      close(TokenKind::OpenBrace, TokenKind::CloseBrace);
  }

  uint32_t tokenCount() const { return result_.tokens.size(); }
  bool isInString() const { return isInnermost(TokenKind::StringOpen); }
  bool isTripleQuoted() const { return result_.tokens[strings_.back()].length == 3; }
  StringRef closingQuote() const { return isTripleQuoted() ? R"(""")" : R"(")"; }
  bool isAtInsertion() const { return peek() == '{' && !isLineEnd(1); }

  /// Of four or more quotes in a row, the last three close the string.
  bool isAtClosingQuote() const {
    return rest().starts_with(closingQuote()) && !(isTripleQuoted() && peek(3) == '"');
  }

  void lexStringPart() {
    start_ = at_;
    if (isAtClosingQuote()) {
      at_ += closingQuote().size();
      strings_.pop_back();
      close(TokenKind::StringOpen, TokenKind::StringClose);
    } else if (isAtInsertion()) {
      ++at_;
      open(TokenKind::InsertionOpen);
    } else if (isLineEnd() && !isTripleQuoted()) {
      abandonStrings();
    } else {
      lexStringText();
    }
  }

  void lexStringText() {
    std::string decoded;
    while (at_ < text_.size() && !isAtClosingQuote() && !isAtInsertion()) {
      if (isLineEnd() && !isTripleQuoted()) break;
      if (isLineEnd() && peek() == '\r') ++at_;
      if (peek() != '\\') {
        decoded += text_[at_++];
      } else if (!appendEscape(decoded)) {
        return;
      }
    }
    add(TokenKind::StringText, intern(decoded));
  }

  bool isInFormat() const {
    return !formats_.empty() && !brackets_.empty() && formats_.contains(brackets_.back());
  }

  void lexFormatPart() {
    start_ = at_;
    if (peek() == '"' || isLineEnd()) return abandonStrings();
    if (peek() == '{' || peek() == '}') {
      text_[at_++] == '{' ? open(TokenKind::InsertionOpen) : closeBrace();
      return;
    }
    do ++at_;
    while (at_ < text_.size() && !isLineEnd() && !StringRef("{}\"").contains(peek()));
    add(TokenKind::FormatText, intern(text_.slice(start_, at_)));
  }

  /// After an operand on the same line, `r` is a function between its arguments.
  bool isAtRawString() const {
    if (peek() != 'r' || peek(1) != '"') return false;
    if (isAtLineStart_ || result_.tokens.empty()) return true;
    const Token& last = result_.tokens.back();
    if (last.kind == TokenKind::Word)
      return word::isKeyword(last.symbol) || last.symbol == word::Test;
    return !llvm::is_contained({TokenKind::Integer, TokenKind::Float, TokenKind::Character,
                                TokenKind::StringClose, TokenKind::CloseParen,
                                TokenKind::CloseBracket, TokenKind::Question},
                               last.kind);
  }

  void lexRawString() {
    StringRef quote = rest().starts_with(R"(r""")") ? R"(""")" : R"(")";
    StringRef inside = rest().drop_front(1 + quote.size());
    if (quote.size() == 1) inside = inside.take_front(inside.find_first_of("\"\n") + 1);
    size_t length = inside.find(quote);
    if (length == StringRef::npos) {
      at_ = quote.size() == 1 ? at_ + rest().split('\n').first.size() : text_.size();
      fail(ErrorKind::SyntaxString, "this string never ends")
          .help(R"(close it on this line, or use `r"""` for several lines)");
      return;
    }
    // Of four or more quotes in a row, the last three close the string.
    while (inside.drop_front(length + 1).starts_with(quote)) ++length;
    at_ += 1 + quote.size();
    open(TokenKind::StringOpen);
    start_ = std::exchange(at_, at_ + length);
    std::string text = llvm::join(llvm::split(inside.take_front(length), "\r\n"), "\n");
    if (!text.empty()) add(TokenKind::StringText, intern(text));
    start_ = std::exchange(at_, at_ + quote.size());
    close(TokenKind::StringOpen, TokenKind::StringClose);
  }

  bool appendEscape(std::string& decoded) {
    size_t backslash = at_;
    std::optional<llvm::UTF32> point = readEscape();
    if (!point) {
      start_ = backslash;
      fail(ErrorKind::SyntaxString, "unknown escape")
          .help(R"(the escapes are \n \r \t \0 \\ \" \' \{ \} and \uXXXX)");
      return false;
    }
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
    char* end = bytes.data();
    llvm::ConvertCodePointToUTF8(*point, end);
    decoded.append(bytes.data(), end);
    return true;
  }

  /// Reports the outermost open string, and turns the whole of it into one error token.
  void abandonStrings() {
    if (strings_.empty()) return;
    uint32_t first = strings_.front();
    auto opened = [&](uint32_t bracket) { return bracket >= first; };
    bool hasOpenInsertion = llvm::count_if(brackets_, opened) > 1;
    start_ = file_.offsetOf(result_.tokens[first].location);
    result_.tokens.resize(first);
    llvm::erase_if(brackets_, opened);
    strings_.clear();
    formats_.clear();
    fail(ErrorKind::SyntaxString, "this string never ends")
        .help(hasOpenInsertion ? R"(close the insertion with `}`, or write `\{` for a brace)"
                               : R"(close it on this line, or use `"""` for several lines)");
  }

  const SourceFile& file_;
  StringRef text_;
  Diagnostics& diagnostics_;
  Tokens result_;
  size_t start_ = 0;
  size_t at_ = 0;
  bool isAtLineStart_ = true;
  /// The tokens of the brackets, strings and insertions that are open, outermost first.
  SmallVector<uint32_t> brackets_;
  /// The strings among them.
  SmallVector<uint32_t> strings_;
  /// The insertions that have come to their `:`.
  DenseSet<uint32_t> formats_;
};

} // namespace

std::string describe(TokenKind kind) {
  for (const Punctuation& punctuation : Punctuations)
    if (punctuation.kind == kind) return format("`{0}`", punctuation.text);
  switch (kind) {
    case TokenKind::Word: return "a name";
    case TokenKind::Region: return "a region";
    case TokenKind::Integer:
    case TokenKind::Float: return "a number";
    case TokenKind::Character: return "a character";
    case TokenKind::InsertionClose: return "`}`";
    case TokenKind::End: return "the end of the file";
    default: return "a string";
  }
}

bool isVale(const SourceFile& file) { return StringRef(file.path).ends_with_insensitive(".vale"); }

Tokens lex(const SourceFile& file, Diagnostics& diagnostics) {
  return Lexer(file, diagnostics).run();
}

} // namespace glen::syntax
