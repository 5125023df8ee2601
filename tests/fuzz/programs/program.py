"""A generated program, and the source of an executable that holds many."""
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzz.programs.functions import random_functions
from fuzz.programs.layout import lines_of
from harness.generating import indented

PRELUDE = Path(__file__).with_name("prelude.glen").read_text()
FORKING_MAIN = Path(__file__).with_name("forking_main.glen").read_text()
INTERPRETED_MAIN = Path(__file__).with_name("interpreted_main.glen").read_text()

_USES_THREADS = re.compile("parallel|spawn|via[A-Z]|channel|Mutex|handle")


@dataclass(frozen=True)
class Program:
    """Its entry is `programNUMBER(dial int) Opt<int>`."""

    number: int
    lines: Sequence[str]

    @property
    def source(self) -> str:
        return indented(self.lines)

    @property
    def uses_threads(self) -> bool:
        return any(_USES_THREADS.search(line) for line in self.lines)


def random_program(seed: int, number: int) -> Program:
    functions = random_functions(random.Random(f"{seed} {number}"), f"program{number}")
    return Program(number, lines_of("".join(functions)))


def source_of(programs: Sequence[Program]) -> str:
    """The programs and `runProgram`, to stand between the prelude and a `main`."""
    return "".join(each.source for each in programs) + _dispatcher(programs)


def source_of_one(program: Program, batch: Sequence[Program]) -> str:
    """As `source_of([program])`, but on the lines that it has in `source_of(batch)`."""
    lines_before = sum(len(each.lines) for each in batch[:batch.index(program)])
    return "\n" * lines_before + source_of([program])


def _dispatcher(programs: Sequence[Program]) -> str:
    arms = "".join(f"    {each.number} => program{each.number}(dial),\n" for each in programs)
    return ("\nfunc runProgram(number int, dial int) {\n"
            f'  result = match number {{\n{arms}    _ => panic("no such program"),\n  }};\n'
            "  say(result.getOr(0));\n}\n")
