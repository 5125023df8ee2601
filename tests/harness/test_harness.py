"""The harness notices what it is there to notice. A shell script stands in for the compiler."""
import shlex
import unittest
from pathlib import Path

from harness import golden, interpreting, library, rejection, running
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import scratch_folder

MOVE_ERROR = "case.glen:1:1: error[move.used]: gone\n  use(x); //~ error move\n"


def printing(stdout: str = "", stderr: str = "", status: int = 0) -> str:
    """A shell script with that outcome."""
    return (f"#!/bin/sh\nprintf %s {shlex.quote(stdout)}\n"
            f"printf %s {shlex.quote(stderr)} >&2\nexit {status}\n")


def building(program: str) -> str:
    """A shell script that writes `program` to the file that its last argument names."""
    return ("#!/bin/sh\nfor output; do :; done\n"
            f'printf %s {shlex.quote(program)} >"$output"\nchmod +x "$output"\n')


class HarnessTest(unittest.TestCase):
    def given(self, source: str, compiler_script: str) -> tuple[Compiler, Path]:
        folder = self.enterContext(scratch_folder())
        (folder / "case.glen").write_text(source)
        for name in ("glen", "glen-interpret"):
            (folder / name).write_text(compiler_script)
            (folder / name).chmod(0o755)
        return Compiler(folder / "glen"), folder / "case.glen"

    def test_a_run_test_passes_when_all_is_as_stated(self) -> None:
        program = printing("1\n", "case.glen:2:5: trap[bounds]: index 3\n", 101)
        running.check(*self.given("f(); //> 1\ng(); //~ trap bounds\n", building(program)))

    def test_a_run_test_fails_on_any_difference(self) -> None:
        differences = [
            ("//> 1\n", printing("2\n"), "output at -O0 differs"),
            ("//> 1\n", printing("1"), "output at -O0 differs"),
            ("//> 1\n", printing("1\r\n"), "output at -O0 differs"),
            ("", printing(status=102), "exited with 102"),
            ("//! stderr no file\n", printing(), "did not write"),
            ("//~ trap stale\n", printing("", "case.glen:2:1: trap[stale]", 101), "did not trap"),
            ("//! checks bounds<=1\n", printing("", "checks: bounds=2\n"), "did not keep to"),
            ("//! exits 1\n", printing(), "unknown directive"),
        ]
        for source, program, complaint in differences:
            with self.subTest(source), self.assertRaisesRegex(Failure, complaint):
                running.check(*self.given(source, building(program)))

    def test_a_library_test_needs_every_block_to_pass(self) -> None:
        source = 'test "a" { }\ntest "b" { }\n'
        library.check(*self.given(source, printing("2 passed, 0 failed\n")))
        for report, status in (("1 passed, 1 failed\n", 1), ("1 passed, 0 failed\n", 0), ("", 0)):
            with self.subTest(report), self.assertRaisesRegex(Failure, "did not pass all 2"):
                library.check(*self.given(source, printing(report, status=status)))

    def test_an_interpreted_test_fails_on_any_difference(self) -> None:
        interpreting.check(*self.given("//> 1\n", printing("1\n")))
        differences = [
            ("//> 1\n", printing("2\n"), "interpreter's output differs"),
            ("", printing(status=110), "exited with 110"),
            ("//~ stop dead\n", printing("", "case.glen:1:1: stop[race]", 110), "did not stop"),
        ]
        for source, script, complaint in differences:
            with self.subTest(source), self.assertRaisesRegex(Failure, complaint):
                interpreting.check(*self.given(source, script))

    def test_the_interpreter_gives_up_only_where_a_test_says_so(self) -> None:
        excused = "//! interpreter unsupported\n//> 1\n//> 2\n"
        interpreting.check(*self.given(excused, printing("1\n", status=111)))
        differences = [
            ("", printing(status=111), "exited with 111"),
            (excused, printing(status=112), "exited with 112"),
            (excused, printing("2\n", status=111), "interpreter's output differs"),
            (excused, printing("1\n2\n"), "did not give up"),
        ]
        for source, script, complaint in differences:
            with self.subTest(script), self.assertRaisesRegex(Failure, complaint):
                interpreting.check(*self.given(source, script))

    def test_recording_a_message_twice_changes_nothing(self) -> None:
        compiler_script = printing(stderr=MOVE_ERROR, status=1)
        once = rejection.record(*self.given("use(x); //~ error move\n", compiler_script))
        self.assertIn("\n\n//| case.glen:1:1: error[move.used]: gone\n", once)
        self.assertEqual(rejection.record(*self.given(once, compiler_script)), once)

    def test_a_lost_new_or_changed_error_is_never_recorded(self) -> None:
        compiler_script = printing(stderr=MOVE_ERROR, status=1)
        disagreements = [
            ("a; //~ error move\nb; //~ error type\n", "2: expected error type, got no error"),
            ("a;\nb; //~ error move\n", "1: expected no error, got error move"),
            ("a; //~ error type\n", "1: expected error type, got error move"),
        ]
        for source, complaint in disagreements:
            with self.subTest(source), self.assertRaisesRegex(Failure, complaint):
                rejection.record(*self.given(source, compiler_script))

    def test_each_dump_replaces_the_one_below_its_request(self) -> None:
        source = "code\n//! emit mono\n//| old\n\n//! explain-checks\n"
        self.assertEqual(golden.record(*self.given(source, printing("new\n"))),
                         "code\n//! emit mono\n//| new\n\n//! explain-checks\n//| new\n")

    def test_an_empty_dump_is_never_recorded(self) -> None:
        with self.assertRaisesRegex(Failure, "printed nothing"):
            golden.record(*self.given("//! emit mono --only misspelt\n", printing()))
