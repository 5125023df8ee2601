"""Checks that the compiler answers for mutants of valid programs, and builds all that it accepts.

Each walk starts at a test or an example, and goes on from every mutant that is accepted, so that
the changes pile up. A fault is shrunk and printed, once for each symptom.
"""
import argparse
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Iterable

from fuzz.mutations import Mutator
from fuzz.seeds import VALID_FOLDERS, read_seeds
from fuzz.shrink import shrink
from fuzz.tokens import Program
from fuzz.verdict import Verdict, judge
from harness.compiler import Compiler, add_compiler_option
from harness.generating import tally

STEPS_PER_WALK = 24
SHARE_OPTIMIZED = 0.1


class Search:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.seeds = {path: Program(text) for path, text in read_seeds(VALID_FOLDERS).items()}
        self.counts = Counter(built=0, rejected=0, faults=0)
        self.symptoms: set[object] = set()

    def walk(self, name: str) -> None:
        dice = random.Random(name)
        mutator = Mutator(dice, list(self.seeds.values()))
        # Each seed draws a lot of its own, so a new test seldom changes where a walk starts.
        program = self.seeds[min(self.seeds, key=lambda path: random.Random(name + path).random())]
        for _ in range(STEPS_PER_WALK):
            mutant = mutator.mutate(program)
            level = "-O2" if dice.random() < SHARE_OPTIMIZED else "-O0"
            verdict = judge(self.compiler, str(mutant), level)
            if verdict.fault:
                self.counts["faults"] += 1
                self._report(name, mutant, level, verdict)
            elif verdict.is_accepted:
                self.counts["built"] += 1
                program = mutant
            else:
                self.counts["rejected"] += 1

    def _report(self, walk: str, mutant: Program, level: str, verdict: Verdict) -> None:
        if verdict.symptom in self.symptoms:
            return
        self.symptoms.add(verdict.symptom)

        def shows_fault(program: Program) -> bool:
            return judge(self.compiler, str(program), level).symptom == verdict.symptom

        source = str(shrink(mutant, shows_fault))
        fault = judge(self.compiler, source, level).fault or verdict.fault
        assert fault
        print(f"FAILED in {walk}\n{source.strip()}\n{fault.failure(f'status {fault.status}')}\n",
              flush=True)


def walk_numbers(arguments: argparse.Namespace) -> Iterable[int]:
    if arguments.seconds is None:
        return range(arguments.count)
    end = time.monotonic() + arguments.seconds
    return itertools.takewhile(lambda _: time.monotonic() < end, itertools.count())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m fuzz.mutants", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("--seed", type=int, default=1)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--count", type=int, default=10, help="how many walks to take")
    length.add_argument("--seconds", type=int, help="how long to go on starting walks")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    search = Search(arguments.glen)
    for number in walk_numbers(arguments):
        search.walk(f"walk {number} of seed {arguments.seed}")
    counts = search.counts
    print(f"seed {arguments.seed}: {tally(counts)}")
    if not counts["built"]:
        print("FAILED: no mutant was built")
    return 0 if counts["built"] and not counts["faults"] else 1


if __name__ == "__main__":
    sys.exit(main())
