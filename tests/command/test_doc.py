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
      - Inferred: `func scale<r1', T>(items r1'Span<T>, by float)`
    """

SHIPS = """\
struct Ship { hp! int; }
func first(fleet &List<Ship>) &Ship { fleet[0] }
func heal(from &Ship, into &Ship) { set into.hp += from.hp; }
pure func isSunk(ship &Ship) bool { ship.hp == 0 }
func twice(n int) int { 2 * n }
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

    def test_inferred_regions(self) -> None:
        self.write("app/main.glen", HELLO)
        self.write("app/navy/ships.glen", SHIPS)
        for path in ("app", "app/navy", "app/navy/ships.glen"):
            with self.subTest(path):
                self.assertEqual(re.findall("(?m)^  - Inferred: `(.*)`$", self.document(path)), [
                    "func first<r1'>(fleet &r1'List<Ship>) &r1'Ship",
                    "func heal<r1', r2' rw>(from &r1'Ship, into &r2'Ship)"])

    def test_inferred_regions_of_a_project(self) -> None:
        self.glen("new", "app").expect_status(0)
        self.write("app/navy/ships.glen", SHIPS)
        self.write("app/war/raid.glen", "import navy.*;\nfunc raid(s &Ship) { heal(s, s); }\n")
        for path in ("app/war", "."):
            with self.subTest(path):
                self.assertIn("Inferred: `func raid<r1' rw>(s &r1'Ship)`", self.document(path))

    def test_a_program_with_errors_is_documented_without_regions(self) -> None:
        for mistake in ("func wrong() int { true }\n", "import missing.*;\n"):
            with self.subTest(mistake):
                self.write("ships.glen", mistake + SHIPS)
                reference = self.document("ships.glen")
                self.assertIn("- `func heal(from &Ship, into &Ship)`\n", reference)
                self.assertNotIn("Inferred", reference)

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
