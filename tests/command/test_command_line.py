"""Each command does its one job, and each mistake in calling one gets one clear line."""
from command.fixture import HELLO, CommandTest
from harness.process import output_of, run


class SuccessTest(CommandTest):
    def test_build_is_silent(self) -> None:
        self.write("hello.glen", HELLO)
        built = self.glen("build", "hello.glen", "-o", "hello").expect_status(0)
        self.assertEqual(built.stdout + built.stderr, "")
        self.assertEqual(self.file_names(), ["hello", "hello.glen"])
        self.assertEqual(output_of([self.folder / "hello"]), "hello\n")

    def test_check_is_silent_and_writes_nothing(self) -> None:
        self.write("hello.glen", HELLO)
        checked = self.glen("check", "hello.glen").expect_status(0)
        self.assertEqual(checked.stdout + checked.stderr, "")
        self.assertEqual(self.file_names(), ["hello.glen"])

    def test_run_leaves_no_files(self) -> None:
        self.write("hello.glen", HELLO)
        ran = run([self.compiler.binary, "run", "hello.glen"], folder=self.folder,
                  environment={"TMPDIR": str(self.folder)})
        self.assertEqual(ran.expect_status(0).stdout, "hello\n")
        self.assertEqual(self.file_names(), ["hello.glen"])

    def test_run_passes_on_arguments_input_and_status(self) -> None:
        source = self.write("echo.glen", """\
            import stdlib.io.*;
            exported func main() int {
              foreach argument in args() { println("[{argument}]"); }
              print(readStdin());
              return 7;
            }
            """)
        ran = run([self.compiler.binary, "run", source, "--", "a b", "-O0", ""], stdin="in\n")
        self.assertEqual(ran.expect_status(7).stdout, "[a b]\n[-O0]\n[]\nin\n")

    def test_the_compiler_finds_its_library_through_a_symbolic_link(self) -> None:
        link = self.folder / "glen"
        link.symlink_to(self.compiler.binary)
        self.assertEqual(output_of([link, "run", self.write("hello.glen", HELLO)]), "hello\n")

    def test_building_needs_no_other_program(self) -> None:
        source = self.write("hello.glen", HELLO)
        ran = run([self.compiler.binary, "run", source], environment={"PATH": str(self.folder)})
        self.assertEqual(ran.expect_status(0).stdout, "hello\n")

    def test_help_names_the_commands(self) -> None:
        shown = self.glen("--help").expect_status(0).stdout
        for command in ("run", "build", "check"):
            self.assertIn(command, shown)


class MistakeTest(CommandTest):
    def test_missing_file(self) -> None:
        for command in ("run", "build", "check"):
            with self.subTest(command):
                self.assert_refused(self.glen(command, "absent.glen"), "absent.glen")

    def test_folder_without_sources(self) -> None:
        self.write("notes/todo.txt", "nothing to compile")
        self.assert_refused(self.glen("build", "notes", "-o", "out"), "notes")

    def test_no_main(self) -> None:
        self.write("parts.glen", "func one() int { 1 }\n")
        self.assert_refused(self.glen("build", "parts.glen", "-o", "out"), "main")
        self.assertEqual(self.file_names(), ["parts.glen"])

    def test_unknown_command(self) -> None:
        self.assert_refused(self.glen("frobnicate"), "frobnicate")

    def test_unknown_option_or_value(self) -> None:
        self.write("hello.glen", HELLO)
        for options in (["--frobnicate"], ["--emit", "bytecode"], ["--cpu", "abacus"]):
            with self.subTest(options):
                self.assert_refused(self.glen("build", "hello.glen", *options), options[-1])

    def test_missing_link_input(self) -> None:
        self.write("hello.glen", HELLO)
        self.assert_refused(self.glen("build", "hello.glen", "absent.o", "-o", "out"), "absent.o")
