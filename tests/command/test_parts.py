"""A program that is compiled in several parts works as a whole, and always has the same bytes."""
import filecmp
import os
import re
from pathlib import Path

from bench.sources import read_sections
from command.fixture import PROGRAMS, CommandTest
from harness.compiler import CLANG, OPTIMIZATION_LEVELS, TRAP_STATUS
from harness.process import Command, output_of, run

STAGE_COUNT = 8
# Lines in each stage that count toward the size of a part, and take LLVM little time.
PADDING = {"-O0": 2000, "-O2": 1100}
# Two of code, and the one of data.
FEWEST_PARTS = 3
NO_STAGE = "0"
ON_ONE_CORE = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
CLIENT = """\
#include "libstages.h"
int main(void) { runStages(0); }
"""
LENT_OBJECTS = ("""
exported func main() {
  total = 0;
  foreach i in 0..1000 { addTo(&Sample(i, 1), ref total); }
  println(total);
}
""", """
struct Sample { a int; b int; }
#!NoInline
func addTo(sample &Sample, total ref int) { set total += sample.a * sample.b; }
exported func firstSample() int {
  total = 0;
  addTo(&Sample(1, 2), ref total);
  total
}
""")


def source_text(level: str, has_main: bool = True) -> str:
    sections = read_sections(PROGRAMS / "stages.glen.in")
    padding = sections["padding"].substitute() * PADDING[level]
    stages = [{"stage": i + 1, "previous": i, "padding": padding} for i in range(STAGE_COUNT)]
    calls = "".join(map(sections["call"].substitute, stages))
    return "".join([sections["shared"].substitute(), *map(sections["stage"].substitute, stages),
                    sections["entry"].substitute(calls=calls),
                    sections["main"].substitute() if has_main else ""])


def expected_output(level: str) -> str:
    primes, title, state = [2, 3, 5, 7, 11, 13, 17, 19], "stages49", 1
    for previous in range(STAGE_COUNT):
        state += previous + PADDING[level]
        terms = (i * i * primes[state % 8] + len(title) for i in range(8))
        state = (state * 31 + sum(terms)) % 1_000_003
    return f"{title} {state} {STAGE_COUNT}\n"


def part_count(program: Path) -> int:
    """Each part leaves a file symbol."""
    symbols = output_of(["readelf", "--symbols", program])
    return len(re.findall(r" FILE .* glen$", symbols, re.MULTILINE))


class PartsTest(CommandTest):
    def test_the_program_runs_and_traps_at_the_right_line(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                source = self.write("stages.glen", source_text(level))
                program = self.build(source, level, "--check-leaks")
                self.assert_divided_and_right(program, level)
                for stage in range(1, STAGE_COUNT + 1):
                    self.assert_traps_in(stage, program, source)

    def test_the_folder_and_the_cores_change_no_byte(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            for options in ([level], [level, "-g"]):
                with self.subTest(options):
                    first = self.build_in("here", ON_ONE_CORE, level, options)
                    second = self.build_in("somewhere/else", [], level, options)
                    self.assertTrue(filecmp.cmp(first, second, shallow=False), "the bytes differ")
                    self.assert_divided_and_right(first, level)

    def test_explaining_the_checks_changes_no_byte(self) -> None:
        source = self.write("stages.glen", source_text("-O2"))
        plain = self.compiler.build(source, self.folder / "plain")
        explained = self.folder / "explained"
        report = self.glen("build", source, "-o", explained, "--explain-checks").expect_status(0)
        self.assertIn(": bounds kept", report.stdout)
        self.assertTrue(filecmp.cmp(plain, explained, shallow=False), "the bytes differ")
        self.assert_divided_and_right(explained, "-O2")

    def test_unrelated_code_changes_no_allocation(self) -> None:
        lender, borrower = LENT_OBJECTS
        alone = self.write("alone.glen", borrower + lender)
        # The two functions are at the two ends, and so in different parts.
        apart = self.write("apart.glen", borrower + source_text("-O2", has_main=False) + lender)
        for source, is_divided in ((alone, False), (apart, True)):
            with self.subTest(source.name):
                program = self.build(source, "--count-checks")
                self.assertEqual(part_count(program) >= FEWEST_PARTS, is_divided)
                allocations = re.search(r"allocations\D*(\d+)", run([program]).stderr)
                self.assertLess(int(allocations[1]) if allocations else 1000, 100)

    def test_what_many_parts_call_is_compiled_once(self) -> None:
        callers = range(STAGE_COUNT)
        padding = "set total = total * 3 + 1;" * PADDING["-O2"]
        source = self.write("callers.glen", "".join([
            *(f"func caller{i}(text str) int {{ total = text.trim().len() + text.trim().len(); "
              f"{padding} total + text.parseInt().getOr(0) }}\n" for i in callers),
            "exported func main() { foreach text in args() {",
            *(f"println(caller{i}(text) - caller{i}(text + text));" for i in callers), "} }"]))
        program = self.build(source)
        self.assertGreaterEqual(part_count(program), FEWEST_PARTS)
        self.assertEqual(output_of(["nm", program]).count("stringutils.parseInt"), 1)
        unoptimized = self.compiler.build(source, self.folder / "unoptimized", "-O0")
        self.assertEqual(output_of([program, "12", " x"]), output_of([unoptimized, "12", " x"]))

    def test_c_links_it_as_a_library(self) -> None:
        client = self.write("client.c", CLIENT)
        for level in OPTIMIZATION_LEVELS:
            source = self.write("stages.glen", source_text(level, has_main=False))
            for name in ("libstages.a", "libstages.so"):
                with self.subTest(name, level=level):
                    library = self.compiler.build(source, self.folder / name, "--lib", level)
                    output_of([CLANG, client, library, "-lm", "-o", self.folder / "client"])
                    self.assertEqual(output_of([self.folder / "client"]), expected_output(level))
                    self.assertGreaterEqual(part_count(library), FEWEST_PARTS)

    def assert_divided_and_right(self, program: Path, level: str) -> None:
        self.assertGreaterEqual(part_count(program), FEWEST_PARTS, "PADDING is too small")
        self.assertEqual(output_of([program, NO_STAGE]), expected_output(level))

    def assert_traps_in(self, stage: int, program: Path, source: Path) -> None:
        before_trap, _ = source.read_text().split(f"// stage {stage} traps here")
        line = before_trap.count("\n") + 1
        message = run([program, str(stage)]).expect_status(TRAP_STATUS).stderr
        self.assertRegex(message, rf"stages\.glen:{line}:\d+: trap\[bounds\]")

    def build_in(self, name: str, launcher: Command, level: str, options: Command) -> Path:
        """The source's path is relative, since traps print it as it is given."""
        folder = self.write(f"{name}/stages.glen", source_text(level)).parent
        build: Command = [self.compiler.binary, "build", "stages.glen", "-o", "stages"]
        output_of([*launcher, *build, *options], folder=folder)
        return folder / "stages"
