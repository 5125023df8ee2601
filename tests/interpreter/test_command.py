"""The command line of the reference interpreter, and the statuses with which it ends."""
import os
import unittest

from harness.compiler import DEFAULT_BINARY, ERROR_STATUS, TRAP_STATUS, Compiler
from harness.interpreter import OVER_BUDGET_STATUS, UNSUPPORTED_STATUS, Interpreter
from harness.process import Outcome, scratch_folder

INTERPRETER = Interpreter.beside(Compiler.at(os.environ.get("GLEN", DEFAULT_BINARY)))


class InterpreterCommandTest(unittest.TestCase):
    def interpret(self, source: str, *words: str) -> Outcome:
        with scratch_folder() as folder:
            (folder / "case.glen").write_text(source)
            return INTERPRETER.invoke("case.glen", *words, folder=folder)

    def assert_ends(self, outcome: Outcome, status: int, words: str) -> None:
        self.assertIn(words, outcome.stderr)
        self.assertEqual(outcome.status, status)

    def test_words_after_the_separator_are_the_programs(self) -> None:
        source = 'exported func main() int { println(join(args(), "|")); 7 }'
        outcome = self.interpret(source, "--", "--test", "a b")
        self.assertEqual((outcome.stdout, outcome.status), ("--test|a b\n", 7))

    def test_a_wrong_command_line_is_refused(self) -> None:
        self.assert_ends(self.interpret("", "--fast"), ERROR_STATUS, "--fast")
        self.assert_ends(self.interpret(""), ERROR_STATUS, "has no `main`")

    def test_only_errors_of_safety_can_be_ignored(self) -> None:
        moved = "exported func main() { a = []int(0); drop(a); if args().len() > 0 { drop(a); } }"
        self.assert_ends(self.interpret(moved), ERROR_STATUS, "error[move.")
        self.assertEqual(self.interpret(moved, "--unchecked").status, 0)
        mistyped = "exported func main() { n int = true; }"
        self.assert_ends(self.interpret(mistyped, "--unchecked"), ERROR_STATUS, "error[type.")

    def test_a_function_that_an_error_left_with_no_body_is_not_run(self) -> None:
        source = ("exported func main() { box = 'List<int>();"
                  " renew = () => { set box = 'List<int>(); }; renew(); }")
        self.assert_ends(self.interpret(source, "--unchecked"), UNSUPPORTED_STATUS, "no body")

    def test_each_budget_ends_a_run(self) -> None:
        programs = {
            "steps": "exported func main() { while true { } }",
            "stack": "func down() { down(); } exported func main() { down(); }",
            "time": "import stdlib.tasks.*; exported func main() { [_sender, receiver] ="
                    " channel<int>(1); _ = receiver.receiveWithin(60000); }",
            "memory": "exported func main() { println([]int(INT_MAX).len()); }",
        }
        for resource, source in programs.items():
            with self.subTest(resource):
                outcome = self.interpret(source, "--steps", "3000000")
                self.assert_ends(outcome, OVER_BUDGET_STATUS, f"budget[{resource}]")

    def test_a_deadlock_ends_a_run(self) -> None:
        source = ("import stdlib.tasks.*;"
                  " func wait(messages Receiver<int>) { _ = messages.receive(); }"
                  " exported func main() { [_sender, receiver] = channel<int>(1);"
                  " (spawn wait(receiver)).join(); }")
        self.assert_ends(self.interpret(source), OVER_BUDGET_STATUS, "deadlock")

    def test_a_call_of_c_is_named(self) -> None:
        source = "extern func getpid() int; exported func main() { unsafe { getpid(); } }"
        self.assert_ends(self.interpret(source), UNSUPPORTED_STATUS, "the C function `getpid`")

    def test_a_test_that_fails_outranks_one_that_is_too_long(self) -> None:
        source = 'test "long" { while true { } }\ntest "good" { }\ntest "bad" { assert(false); }\n'
        outcome = self.interpret(source, "--test", "--steps", "10000")
        self.assert_ends(outcome, TRAP_STATUS, "case.glen:3:14: trap[panic]")
        self.assertEqual(outcome.stdout.splitlines()[-1], "1 passed, 2 failed")
