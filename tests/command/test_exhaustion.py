"""A program that asks for more than there is ends in a trap, after its earlier output."""
import unittest

from command.fixture import HELLO, PROGRAMS, CommandTest
from harness.compiler import IS_SANITIZED, OPTIMIZATION_LEVELS, TRAP_STATUS
from harness.process import run

MEBIBYTE = 1 << 20
LIMITS = (f"--as={192 * MEBIBYTE}", f"--stack={8 * MEBIBYTE}", "--core=0")

# By the trap that they must end in, the ways that exhaustion.glen knows.
WAYS = {
    "trap[memory]: out of memory": (
        "objects", "list", "strings", "map", "objects on workers", "array size",
        "array of arrays size", "shared array size", "list size", "stackalloc size"),
    "trap[memory]: a length cannot exceed 2147483647": (
        "list length", "repeat length", "join length", "parallel length"),
    "trap[stack]: stack overflow": (
        "recursion", "large frames", "stackalloc frames", "recursion on a worker",
        "large frames on a worker", "recursion in a deep drop"),
}


class ExhaustionTest(CommandTest):
    def test_each_way_ends_in_its_trap(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            program = self.build(PROGRAMS / "exhaustion.glen", level)
            for trap, ways in WAYS.items():
                for way in ways:
                    with self.subTest(way, level=level):
                        outcome = run(["prlimit", *LIMITS, program, way],
                                      environment={"GLEN_THREADS": "2"})
                        self.assertEqual((outcome.stdout, outcome.stderr, outcome.status),
                                         ("asking\n", f"{trap}\n", TRAP_STATUS))

    @unittest.skipIf(IS_SANITIZED, "the sanitizer cannot start in so little address space")
    def test_the_compiler_refuses_plainly_when_it_lacks_address_space(self) -> None:
        source = self.write("hello.glen", HELLO)
        outcome = run(["prlimit", f"--as={400 * MEBIBYTE}", self.compiler.binary, "run", source])
        self.assert_refused(outcome, "address space")
