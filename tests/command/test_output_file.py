"""A build replaces its output wholly or not at all, and never harms a source file."""
from command.fixture import HELLO, UNKNOWN_NAME, CommandTest
from harness.compiler import ERROR_STATUS
from harness.process import output_of

UNDEFINED_SYMBOL = "extern func definedNowhere();\nexported func main() { definedNowhere(); }\n"


class OutputFileTest(CommandTest):
    def test_a_build_replaces_the_previous_output(self) -> None:
        self.write("hello", "an older and much longer file\n" * 100_000)
        self.assertEqual(output_of([self.build(self.write("hello.glen", HELLO))]), "hello\n")

    def test_a_failed_build_keeps_the_previous_output(self) -> None:
        output = self.build(self.write("program.glen", HELLO))
        previous = output.read_bytes()
        for stage, text in (("checking", UNKNOWN_NAME), ("linking", UNDEFINED_SYMBOL)):
            with self.subTest(stage):
                self.write("program.glen", text)
                self.glen("build", "program.glen", "-o", output).expect_status(ERROR_STATUS)
                self.assertEqual(output.read_bytes(), previous)
                self.assertEqual(self.file_names(), ["program", "program.glen"])

    def test_an_unwritable_output_is_named(self) -> None:
        self.write("hello.glen", HELLO)
        self.write("folder/file", "")
        # Permissions would not stop root, so these paths are unwritable by their shape.
        for output in ("absent/hello", "folder/file/hello", "folder"):
            with self.subTest(output):
                self.assert_refused(self.glen("build", "hello.glen", "-o", output), output)

    def test_no_name_of_the_source_is_overwritten(self) -> None:
        source = self.write("hello.glen", HELLO)
        (self.folder / "symbolic").symlink_to(source)
        for output in ("hello.glen", "./hello.glen", str(source), "symbolic"):
            with self.subTest(output):
                outcome = self.glen("build", "hello.glen", "-o", output)
                self.assert_refused(outcome, output.rpartition("/")[2])
                self.assertEqual(source.read_text(), HELLO)

    def test_no_other_source_is_overwritten(self) -> None:
        self.write("main.glen", f"import util.*;\n{HELLO}")
        sources = {"util/one.glen": "func one() int { 1 }\n",
                   "unrelated.glen": HELLO,
                   "helper.c": "int two(void) { return 2; }\n"}
        for name, text in sources.items():
            self.write(name, text)
        for name, text in sources.items():
            with self.subTest(name):
                self.assert_refused(self.glen("build", "main.glen", "helper.c", "-o", name), name)
                self.assertEqual((self.folder / name).read_text(), text)
