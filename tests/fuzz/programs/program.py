"""A generated program, and the source of an executable that holds many."""
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzz.programs.functions import random_functions
from harness.generating import indented

PRELUDE = Path(__file__).with_name("prelude.glen").read_text()

# A string, a brace that ends a line or starts one, or the end of a statement.
_LINE_BREAKS = re.compile(r'("[^"]*")|([{;])|(\})(?= *(?:else|[-+%),;.\[]))|(\})')


@dataclass(frozen=True)
class Program:
    number: int
    lines: Sequence[str]

    @property
    def source(self) -> str:
        return indented(self.lines)

    @property
    def is_parallel(self) -> bool:
        return any("parallel" in line for line in self.lines)


def random_program(seed: int, number: int) -> Program:
    text = "".join(random_functions(random.Random(f"{seed} {number}"), f"program{number}"))
    lines = (" ".join(line.split()) for line in _LINE_BREAKS.sub(_break_line, text).splitlines())
    return Program(number, [line for line in lines if line])


def source_of(programs: Sequence[Program]) -> str:
    """The programs and `runProgram`, to follow the prelude."""
    arms = "".join(f"    {each.number} => program{each.number}(dial),\n" for each in programs)
    return "".join(f"\n{each.source}" for each in programs) + (
        "\nfunc runProgram(number int, dial int) {\n"
        f'  result = match number {{\n{arms}    _ => panic("no such program"),\n  }};\n'
        "  say(result.getOr(0));\n}\n")


def _break_line(match: re.Match[str]) -> str:
    string, last, continued_brace, _ = match.groups()
    return string or (f"{last}\n" if last else "\n}" if continued_brace else "\n}\n")
