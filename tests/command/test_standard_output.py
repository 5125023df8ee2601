"""A program whose standard output cannot be written neither goes on nor claims success."""
import os
import signal

from command.fixture import HELLO, CommandTest
from harness.process import run

ENDLESS = 'exported func main() { while true { println("yes"); } }\n'
EXITS_EARLY = 'exported func main() { println("hello"); exit(0); }\n'


class StandardOutputTest(CommandTest):
    def test_a_closed_pipe_ends_the_program_quietly(self) -> None:
        program = str(self.build(self.write("endless.glen", ENDLESS)))
        # A parent may hand down SIGPIPE ignored, and then the write fails instead.
        for command in ([program], ["sh", "-c", 'trap "" PIPE; exec "$0"', program]):
            reader, writer = os.pipe()
            os.close(reader)
            with self.subTest(command), open(writer, "wb") as pipe:
                outcome = run(command, stdout=pipe)
                self.assertIn(outcome.status, (-signal.SIGPIPE, 128 + signal.SIGPIPE))
                self.assertEqual(outcome.stderr, "")

    def test_a_full_device_is_reported(self) -> None:
        for name, text in (("returns", HELLO), ("exits", EXITS_EARLY), ("endless", ENDLESS)):
            with self.subTest(name), open("/dev/full", "wb") as full:
                outcome = run([self.build(self.write(f"{name}.glen", text))], stdout=full)
                self.assertGreater(outcome.status, 0)
                self.assertIn("No space left on device", outcome.stderr)
