"""How a file is encoded and named changes nothing."""
from command.fixture import HELLO, CommandTest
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
             "quote'\"$(false);*.glen", "a folder/a%s{b}.glen")


def spellings(text: str) -> dict[str, str]:
    return {"plain": text,
            "byte-order mark": f"\ufeff{text}",
            "CRLF": text.replace("\n", "\r\n"),
            "CR": text.replace("\n", "\r"),
            "tabs": text.replace("  ", "\t"),
            "no last newline": text.rstrip("\n")}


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
