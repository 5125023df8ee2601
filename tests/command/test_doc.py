"""`glen doc`, and the reference of the standard library that it makes."""
import re
import textwrap

from command.fixture import HELLO, CommandTest
from harness.layout import PROJECT

SHAPES = """\
    /// Flat shapes. They have areas.

    /// The most corners.
    const MOST int = 8;
    priv const SECRET = 1;

    /// A place.
    ///
    /// It has two parts.
    #!DeriveStructDrop
    inl struct Point {
      /// Across.
      x! float; /// Not about `y`.
      y float;
      priv id int;
    }

    /// The origin.
    func Point() Point { Point(0.0, 0.0, 0) }

    /// A way to paint.
    enum Paint { Solid { shade int; } Clear; }

    interface Shape {
      /// Its size.
      pure func area(virtual self &Shape) float;
      priv func tag(virtual self &Shape) int;
    }

    /// Not about what follows.

    // Nor is this.
    func scale(x float) float { x }

    /// Grows each.
    #!Inline
    func scale<T>(
        items Span<T>, // all of them
        by float,
    )
        where func *(T, float) T { }

    /// Hidden.
    priv func helper() { }
    test "area" { }
    """

SHAPES_REFERENCE = """\
    # shapes

    Flat shapes. They have areas.

    ## `Paint`

    - `enum Paint`\\
      A way to paint.
      - `Solid { shade int; }`
      - `Clear`

    ## `Point`

    - `inl struct Point`\\
      A place.

      It has two parts.
      - `x! float`\\
        Across.
      - `y float`
    - `func Point() Point`\\
      The origin.

    ## `Shape`

    - `interface Shape`
      - `pure func area(virtual self &Shape) float`\\
        Its size.

    ## `MOST`

    - `const MOST int = 8`\\
      The most corners.

    ## `scale`

    - `func scale(x float) float`
    - `func scale<T>(items Span<T>, by float) where func *(T, float) T`\\
      Grows each.
    """


class DocTest(CommandTest):
    def document(self, path: str) -> str:
        return self.glen("doc", path).expect_status(0).stdout

    def test_file(self) -> None:
        self.write("shapes.glen", SHAPES)
        self.assertEqual(self.document("shapes.glen"), textwrap.dedent(SHAPES_REFERENCE))

    def test_file_saved_on_windows(self) -> None:
        text = "\ufeff" + textwrap.dedent(SHAPES).replace("\n", "\r\n").replace("  ", "\t")
        (self.folder / "shapes.glen").write_bytes(text.encode())
        self.assertEqual(self.document("shapes.glen"), textwrap.dedent(SHAPES_REFERENCE))

    def test_folders_are_packages(self) -> None:
        self.write("app/main.glen", HELLO)
        self.write("app/draw/flat/shapes.glen", SHAPES)
        self.write("app/draw/flat/more.glen", "func scale(x int) int { x }\n")
        self.write("app/inner/hidden.glen", "priv const ONE = 1;\n")
        reference = self.document("app")
        self.assertEqual(self.document("./app/"), reference)
        self.assertIn("| [draw.flat](#drawflat) | yes | Flat shapes |\n", reference)
        self.assertIn("## draw.flat\n\nNeeds `import draw.flat.*;`.\n", reference)
        self.assertIn("### `scale`\n\n- `func scale(x int) int`\n- `func scale(x float)", reference)
        self.assertNotIn("inner", reference)

    def test_awkward_constants(self) -> None:
        self.write("a.glen", 'const TICK = "`";\nconst POEM str = """a\nb""";\n')
        reference = self.document("a.glen")
        self.assertIn('- `` const TICK = "`" ``\n', reference)
        self.assertIn("- `const POEM str`\n", reference)

    def test_defaults_values_other_names_and_derived_functions(self) -> None:
        declarations = ["#!Derive(==, <) struct Job { runs int = 0; }",
                        "type Step = func(int) int;",
                        "enum Key u8 { Escape = 27; }", "func pad(width int = 8) { }"]
        self.write("a.glen", "\n".join(declarations))
        reference = self.document("a.glen")
        for shown in ("#!Derive(==, <) struct Job", "runs int = 0", "type Step = func(int) int",
                      "enum Key u8", "Escape = 27", "func pad(width int = 8)"):
            self.assertIn(f"- `{shown}`\n", reference)

    def test_syntax_error(self) -> None:
        self.write("a.glen", "func one() { }\nfunc two( { }\n")
        outcome = self.glen("doc", "a.glen").expect_status(1)
        self.assertEqual(outcome.stdout, "")
        self.assertIn("a.glen:2:11: error[syntax.expected]", outcome.stderr)

    def test_bad_paths(self) -> None:
        self.assert_refused(self.glen("doc"), "a source file or a folder")
        self.assert_refused(self.glen("doc", "a", "b"), "one source file or folder")
        self.assert_refused(self.glen("doc", "missing.glen"), "missing.glen")

    def test_library_page_is_current(self) -> None:
        self.assertEqual(self.document("stdlib"), (PROJECT / "docs/library.md").read_text(),
                         "run ./dev update-tests")

    def test_whole_library_has_comments(self) -> None:
        reference = self.document("stdlib")
        self.assertEqual(re.findall(r"(?m)^ *- `.*`$", reference), [])
        self.assertEqual(re.findall(r"(?m)^\|.*\|  \|$", reference), [])
        self.assertIn("## stdlib.io\n\nNeeds `import stdlib.io.*;`.\n", reference)
        self.assertIn("## stdlib.spans\n\nNeeds no import.\n", reference)
