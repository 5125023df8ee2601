"""How a file is encoded and named changes nothing."""
import unicodedata

from command.fixture import HELLO, CommandTest, spellings
from harness.compiler import ERROR_STATUS, TRAP_STATUS
from harness.reports import CompileError, compile_errors

PROGRAM = '''\
exported func main() {
  größe = 2; // A comment ends with its line.
  println("""one
two""");
  println(größe);
}
'''

ODD_NAMES = ("with space.glen", "naïve 船.glen", "-dash.glen", "two.dots.glen", "old.vale",
             "UPPER.GLEN", "quote'\"$(false);*.glen", "a folder/a%s{b}.glen")
EDITOR_FILES = ("main.glen~", "#main.glen#", ".main.glen.swp", "main.glen.bak", "main.glen.orig",
                "._main.glen")


def width_on_a_terminal(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1
               for character in text.expandtabs() if not unicodedata.combining(character))


class EncodingTest(CommandTest):
    def test_every_spelling_prints_the_same(self) -> None:
        for name, text in spellings(PROGRAM).items():
            with self.subTest(name):
                self.write("program.glen", text)
                ran = self.glen("run", "program.glen").expect_status(0)
                self.assertEqual(ran.stdout, "one\ntwo\n2\n")

    def test_every_spelling_has_its_error_on_the_same_line(self) -> None:
        for name, text in spellings(PROGRAM.replace("println(größe)", "println(size)")).items():
            with self.subTest(name):
                self.write("wrong.glen", text)
                message = self.glen("check", "wrong.glen").expect_status(ERROR_STATUS).stderr
                self.assertEqual(compile_errors(message), [CompileError("wrong.glen", 5, "name")])
                self.assertNotIn("\r", message)

    def test_bytes_that_are_not_utf8_are_a_located_error(self) -> None:
        (self.folder / "latin1.glen").write_bytes(PROGRAM.encode("latin-1"))
        message = self.glen("check", "latin1.glen").expect_status(ERROR_STATUS).stderr
        self.assertEqual(compile_errors(message)[:1], [CompileError("latin1.glen", 2, "syntax")])
        self.assertIn("error[syntax.encoding]", message)

    def test_a_word_processors_characters_are_named_as_the_cause(self) -> None:
        files = {"UTF-8": PROGRAM.encode("cp1252"),
                 "UTF-16": PROGRAM.encode("utf-16"),
                 "is UTF-16": HELLO.encode("utf-16-le"),
                 "curly quote": HELLO.replace('"hello"', "“hello”").encode(),
                 "no-break space": HELLO.replace(" ", "\u00a0").encode()}
        for cause, contents in files.items():
            with self.subTest(cause):
                (self.folder / "saved.glen").write_bytes(contents)
                message = self.glen("check", "saved.glen").expect_status(ERROR_STATUS).stderr
                self.assertEqual([error.error_class for error in compile_errors(message)],
                                 ["syntax"])
                self.assertIn(cause, message)

    def test_the_caret_lines_up_after_tabs_and_wide_characters(self) -> None:
        for before in ("\t\t", "x =\t1;\t", 'println("船🚢");', 'println("e\u0301");', "größe = 1;"):
            with self.subTest(before):
                self.write("wrong.glen", f"func main() {{\n{before} missing;\n}}\n")
                message = self.glen("check", "wrong.glen").expect_status(ERROR_STATUS).stderr
                quoted, carets = message.splitlines()[1:3]
                self.assertEqual(width_on_a_terminal(carets.partition("^")[0]),
                                 width_on_a_terminal(quoted.partition("missing")[0]))


class PathTest(CommandTest):
    def test_a_file_of_any_name_runs_and_is_named_in_a_trap(self) -> None:
        for name in ODD_NAMES:
            with self.subTest(name):
                self.write(name, 'exported func main() { panic("stop"); }\n')
                ran = self.glen("run", f"./{name}").expect_status(TRAP_STATUS)
                self.assertIn(f"{name}:1:", ran.stderr)

    def test_a_c_file_of_any_name_reaches_the_c_compiler_unchanged(self) -> None:
        source = self.write("main.glen", """\
            extern func answer() int;
            exported func main() { println(answer()); }
            """)
        helper = self.write("a b;'$(false).c", "int answer(void) { return 42; }\n")
        self.assertEqual(self.glen("run", source, helper).expect_status(0).stdout, "42\n")

    def test_the_files_of_a_folder_see_each_other(self) -> None:
        self.write("my app/main.glen", "exported func main() { println(answer()); }\n")
        self.write("my app/answer.vale", "func answer() int { 42 }\n")
        self.write("my app/notes.txt", "not a source file")
        for path in ("my app", "my app/", "my app/../my app/."):
            with self.subTest(path):
                self.assertEqual(self.glen("run", path).expect_status(0).stdout, "42\n")

    def test_what_editors_leave_in_a_folder_is_ignored(self) -> None:
        self.write("app/main.glen", "import util.*;\nexported func main() { println(one()); }\n")
        self.write("app/util/main.glen", "func one() int { 1 }\n")
        for package in ("app", "app/util"):
            for name in EDITOR_FILES:
                self.write(f"{package}/{name}", "not Glen at all")
            (self.folder / package / ".#main.glen").symlink_to("an Emacs lock, which leads nowhere")
        self.assertEqual(self.glen("run", "app").expect_status(0).stdout, "1\n")

    def test_sources_and_packages_may_be_symbolic_links(self) -> None:
        main = self.write("real/start.glen", """\
            import util.*;
            exported func main() { println(one()); }
            """)
        self.write("real/util/one.glen", "func one() int { 1 }\n")
        (self.folder / "links").mkdir()
        (self.folder / "links/main.glen").symlink_to(main)
        (self.folder / "links/util").symlink_to("../real/util")
        (self.folder / "shortcut").symlink_to("real")
        for path in ("links", "links/main.glen", "shortcut", "shortcut/start.glen"):
            with self.subTest(path):
                self.assertEqual(self.glen("run", path).expect_status(0).stdout, "1\n")

    def test_a_link_that_leads_nowhere_is_named(self) -> None:
        (self.folder / "loop.glen").symlink_to("loop.glen")
        (self.folder / "broken.glen").symlink_to("absent.glen")
        for name in ("loop.glen", "broken.glen"):
            with self.subTest(name):
                self.assert_refused(self.glen("check", name), name)

    def test_one_file_is_built_without_its_neighbours(self) -> None:
        self.write("hello.glen", HELLO)
        self.write("broken.glen", "not Glen at all")
        self.assertEqual(self.glen("run", "hello.glen").expect_status(0).stdout, "hello\n")

    def test_a_module_may_lie_anywhere(self) -> None:
        self.write("app/main.glen", """\
            import shapes.square.*;
            exported func main() { println(area(3)); }
            """)
        self.write("elsewhere/square/area.glen", "func area(side int) int { side * side }\n")
        ran = self.glen("run", "app", "--module", "shapes=elsewhere")
        self.assertEqual(ran.expect_status(0).stdout, "9\n")
