"""The one test that needs a string of the greatest length, and so about 3 GB of memory."""
from command.fixture import CommandTest
from harness.process import run

FILLER = """\
    exported func main() {
      text = StringBuilder();
      piece = "x".repeat(1 << 20);
      while text.len() < INT_MAX - piece.len() { text.add(piece); }
      while text.len() < INT_MAX - 5 { text.addByte('y'); }
      text.add(12);
      text.addChar('é');
      text.add("z");
      println("{text.len()} {text.str().slice(INT_MAX - 6)}");
      text.addByte('!');
    }
    """


class LongestTextTest(CommandTest):
    def test_a_builder_fills_the_longest_string_and_then_traps(self) -> None:
        outcome = run([self.build(self.write("filler.glen", FILLER))]).expect_status(101)
        self.assertEqual(outcome.stdout, "2147483647 y12éz\n")
        self.assertIn("trap[memory]", outcome.stderr)
