"""What a send must do in a program that the reference interpreter stops."""
from command.fixture import PROGRAMS, CommandTest
from harness.compiler import OPTIMIZATION_LEVELS
from harness.process import output_of


class SendingTest(CommandTest):
    def test_an_object_that_owns_itself_shares_no_string_with_the_sender(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                program = self.build(PROGRAMS / "isolate_with_orphan.glen", level, "--check-leaks")
                self.assertEqual(output_of([program]), "false\n")
