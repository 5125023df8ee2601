#include "tools/bind/selection.h"

#include "support/refusal.h"

#include "llvm/ADT/StringSet.h"

namespace glen::tools::bind {
namespace {

constexpr size_t MostAlternatives = 1024;

/// Those of C and POSIX, and the common ones of glibc, that are in no folder.
constexpr StringRef StandardHeaders =
    "aio alloca assert byteswap complex cpio cpuid ctype dirent dlfcn endian errno fcntl features "
    "fenv float fmtmsg fnmatch ftw getopt glob grp iconv inttypes iso646 langinfo libgen libintl "
    "limits locale malloc math memory monetary mqueue netdb nl_types poll pthread pwd regex sched "
    "search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit stdbool stdckdint "
    "stddef stdint stdio stdlib stdnoreturn string strings syslog tar termios tgmath threads time "
    "uchar ulimit unistd utime utmpx wchar wctype wordexp";

/// `name` is as it is written in an `#include`.
bool isStandardHeader(StringRef name) {
  static const llvm::StringSet<> stems(llvm::from_range, llvm::split(StandardHeaders, ' '));
  if (name.contains('/'))
    return llvm::is_contained({"arpa", "net", "netinet", "sys"}, name.split('/').first);
  return name.consume_back(".h") &&
         (stems.contains(name) || name.ends_with("intrin") || name == "mm3dnow");
}

} // namespace

Selection::Selection(const Request& request, const TranslationUnit& unit) : request_(request) {
  for (const std::string& text : request.names) {
    llvm::Expected<llvm::GlobPattern> glob = llvm::GlobPattern::create(text, MostAlternatives);
    if (!glob) {
      llvm::consumeError(glob.takeError());
      throw Refusal(format("`{0}` is not a glob, such as `gz*` or `{{open,close}`", text));
    }
    globs_.push_back(std::move(*glob));
  }
  findOwnFiles(unit);
}

/// This follows the directives, since a header's guard lets only the first of them read it.
void Selection::findOwnFiles(const TranslationUnit& unit) {
  DenseMap<CXFile, SmallVector<CXFile>> included;
  DenseMap<CXFile, SmallVector<CXFile>> standardIncluded;
  DenseSet<CXFile> filesWithContent;
  for (CXCursor cursor : unit.topLevel()) {
    if (cursor.kind != CXCursor_InclusionDirective) {
      filesWithContent.insert(positionOf(cursor).file);
      continue;
    }
    std::string name = nameOf(cursor);
    CXSourceRange extent = clang().getCursorExtent(cursor);
    Position end = positionOf(clang().getRangeEnd(extent));
    bool isQuoted = end.file && unit.textOf(end.file).take_front(end.offset).ends_with("\"");
    bool isOwn = isQuoted || !isStandardHeader(name) || llvm::is_contained(request_.headers, name);
    (isOwn ? included : standardIncluded)[end.file].push_back(clang().getIncludedFile(cursor));
  }
  SmallVector<CXFile> pending = included.lookup(unit.mainFile());
  // A header that only forwards to standard ones, as <poll.h> does, stands for them.
  for (CXFile file : pending)
    if (!filesWithContent.contains(file)) included.try_emplace(file, standardIncluded.lookup(file));
  while (!pending.empty()) {
    CXFile file = pending.pop_back_val();
    if (ownFiles_.insert(file).second) pending.append(included.lookup(file));
  }
}

bool Selection::contains(CXCursor declaration) const {
  if (globs_.empty()) return isInOwnFile(declaration);
  std::string name = nameOf(declaration);
  return !name.empty() && positionOf(declaration).file &&
         llvm::any_of(globs_, [&](const llvm::GlobPattern& glob) { return glob.match(name); });
}

bool Selection::isInOwnFile(CXCursor declaration) const {
  return ownFiles_.contains(positionOf(declaration).file);
}

void Selection::refuseUnmatched(ArrayRef<CXCursor> declarations) const {
  for (auto [glob, text] : llvm::zip(globs_, request_.names)) {
    if (llvm::none_of(declarations, [&](CXCursor each) { return glob.match(nameOf(each)); }))
      throw Refusal(format("no name in the headers matches `{0}`", text));
  }
}

} // namespace glen::tools::bind
