"""What a program drops is used again, and what it loses is noticed."""
import re
from pathlib import Path

from command.fixture import PROGRAMS, CommandTest
from harness.compiler import LEAK_STATUS, OPTIMIZATION_LEVELS, POISON_STATUS
from harness.process import output_of, run

FEW_ROUNDS = 10_000
MANY_ROUNDS = 20_000_000
# A fifth of a byte for each round, which would come to 20 MB in 100 million rounds.
ALLOWED_GROWTH_KIB = 4096
# The heap keeps some idle memory for what comes next.
LEAST_HELD_KIB = 80 * 1024
MOST_KEPT_KIB = 24 * 1024


def peak_kib(churn: Path, kind: str, rounds: int) -> int:
    peak = re.search(r"VmHWM:\s*(\d+) kB", output_of([churn, kind, str(rounds)]))
    assert peak, "the program did not print its status"
    return int(peak[1])


class MemoryTest(CommandTest):
    def test_making_and_dropping_runs_in_constant_memory(self) -> None:
        churn = self.build(PROGRAMS / "churn.glen")
        for kind in ("objects", "arrays", "strings"):
            with self.subTest(kind):
                growth = peak_kib(churn, kind, MANY_ROUNDS) - peak_kib(churn, kind, FEW_ROUNDS)
                self.assertLess(growth, ALLOWED_GROWTH_KIB)

    def test_a_large_structure_goes_back_to_the_system(self) -> None:
        program = self.build(PROGRAMS / "drop_large.glen")
        for kind in ("tree", "array", "strings", "parallel"):
            with self.subTest(kind):
                status = run([program, kind], environment={"GLEN_THREADS": "2"}).expect_status(0)
                held, kept = map(int, re.findall(r"VmRSS:\s*(\d+) kB", status.stdout))
                self.assertGreater(held, LEAST_HELD_KIB)
                self.assertLess(kept, MOST_KEPT_KIB)

    def test_the_leak_check_sees_an_object_that_owns_itself(self) -> None:
        source = self.write("cycle.glen", """\
            struct Node { next! Opt<Node>; }
            exported func main() {
              node = Node(None());
              alias = &node;
              set alias.next = Some(node);
            }
            """)
        run([self.build(source, "-O0")]).expect_status(0)
        run([self.build(source, "-O0", "--check-leaks")]).expect_status(LEAK_STATUS)

    def test_poison_shows_an_unchecked_read_and_write_of_a_dead_object(self) -> None:
        source = self.write("dangling.glen", """\
            struct Cell { value! u32; }
            #!NoInline
            func discard(cell Cell) { }
            exported func main() {
              cell = Cell(7);
              pointer = unsafe { addressOf(ref cell.value) };
              discard(cell);
              println(hex(unsafe { set pointer[0] = 8 }));
            }
            """)
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                outcome = run([self.build(source, level, "--poison", "--check-leaks")])
                self.assertEqual(outcome.expect_status(POISON_STATUS).stdout, "a5a5a5a5\n")
