"""Strings in isolates that go to other threads, in ways that the interpreter does not model."""
from command.fixture import PROGRAMS, CommandTest
from harness.compiler import OPTIMIZATION_LEVELS, TRAP_STATUS
from harness.process import output_of, run


class IsolateTest(CommandTest):
    def test_an_object_that_owns_itself_shares_no_string_with_the_sender(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                program = self.build(PROGRAMS / "isolate_with_orphan.glen", level, "--check-leaks")
                self.assertEqual(output_of([program]), "false\n")

    def test_a_writing_loop_keeps_the_text_that_it_views(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                program = self.build(PROGRAMS / "view_of_text_in_isolate.glen", level)
                outcome = run([program]).expect_status(TRAP_STATUS)
                self.assertEqual(outcome.stdout, "194\n")
                self.assertRegex(outcome.stderr, r":5:\d+: trap\[stale\]: an iteration dropped")
