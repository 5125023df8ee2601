#include "pipeline.h"
#include "support/limits.h"

namespace glen {
namespace {

std::string printed(const Diagnostics& diagnostics, const Sources& sources) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printDiagnostics(diagnostics, sources, out);
  return text;
}

TEST(Sources, ColumnsCountCodePoints) {
  Sources sources;
  const SourceFile& file = sources[sources.add("a.glen", "one\r\né = x;\r\n")];
  Location location = file.locationAt(file.text.find('x'));
  EXPECT_EQ(sources.describe(location), "a.glen:2:5");
  EXPECT_EQ(sources.positionOf(location).lineText.str(), "é = x;");
}

TEST(Sources, TheEndOfAFileIsNotTheStartOfTheNext) {
  Sources sources;
  FileId first = sources.add("a.glen", "abc");
  FileId second = sources.add("b.glen", "def");
  EXPECT_EQ(sources.describe(sources[first].locationAt(3)), "a.glen:1:4");
  EXPECT_EQ(sources.describe(sources[second].start), "b.glen:1:1");
}

TEST(Symbols, SuggestOnlyWhatIsClose) {
  std::array known{intern("width"), intern("length")};
  EXPECT_EQ(spelling(nearestSpelling(intern("lenght"), known)).str(), "length");
  EXPECT_FALSE(nearestSpelling(intern("colour"), known));
}

TEST(Diagnostics, ShowTheLineACaretNotesAndHelp) {
  Sources sources;
  const SourceFile& file = sources[sources.add("a.glen", "x = 1;\n\tx = 2;\n")];
  Diagnostics diagnostics;
  diagnostics.error(ErrorKind::NameRedeclared, file.locationAt(8), "again")
      .note(file.start, "first")
      .help("use `set`");
  EXPECT_EQ(printed(diagnostics, sources), R"(a.glen:2:2: error[name.redeclared]: again
  2 |     x = 2;
    |     ^
a.glen:1:1: note: first
  1 | x = 1;
    | ^
  help: use `set`
)");
}

TEST(Diagnostics, AreInSourceOrderWithoutRepeats) {
  Sources sources;
  const SourceFile& file = sources[sources.add("a.glen", "a\nb\n")];
  Diagnostics diagnostics;
  diagnostics.error(ErrorKind::TypeMismatch, file.locationAt(2), "late");
  diagnostics.error(ErrorKind::NameUnknown, file.locationAt(0), "early");
  diagnostics.error(ErrorKind::TypeMismatch, file.locationAt(2), "late again");
  EXPECT_EQ(listErrors(diagnostics, sources), (Strings{"1: name.unknown", "2: type.mismatch"}));
}

TEST(Diagnostics, PastTheLimitAreOnlyCounted) {
  Sources sources;
  const SourceFile& file =
      sources[sources.add("a.glen", std::string(limits::ErrorsShown + 3, 'x'))];
  Diagnostics diagnostics;
  for (size_t offset : llvm::seq(file.text.size()))
    diagnostics.error(ErrorKind::NameUnknown, file.locationAt(offset), "unknown");
  std::string text = printed(diagnostics, sources);
  EXPECT_EQ(StringRef(text).count("error["), limits::ErrorsShown);
  EXPECT_TRUE(text.ends_with("\n3 more errors are not shown\n"));
}

} // namespace
} // namespace glen
