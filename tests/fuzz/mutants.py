"""Checks that the compiler answers for mutants of valid programs, and builds all that it accepts.

Each walk starts at a test or an example, and goes on from every mutant that is accepted, so that
the changes pile up. A fault is shrunk and printed, once for each symptom.
"""
import random
import sys
from collections import Counter

from fuzz.campaign import FAILED, campaign_parser, conclude, numbers_of
from fuzz.mutations import Mutator
from fuzz.seeds import VALID_FOLDERS, draw_by_lot, read_seeds
from fuzz.shrink import shrink
from fuzz.tokens import Program
from fuzz.verdict import Verdict, judge
from harness.compiler import Compiler

STEPS_PER_WALK = 24
SHARE_OPTIMIZED = 0.1


class Search:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.seeds = {path: Program(text) for path, text in read_seeds(VALID_FOLDERS).items()}
        self.counts: Counter[str] = Counter()
        self.symptoms: set[object] = set()

    def walk(self, name: str) -> None:
        dice = random.Random(name)
        mutator = Mutator(dice, list(self.seeds.values()))
        program = self.seeds[draw_by_lot(self.seeds, name)]
        for _ in range(STEPS_PER_WALK):
            mutant = mutator.mutate(program)
            level = "-O2" if dice.random() < SHARE_OPTIMIZED else "-O0"
            verdict = judge(self.compiler, str(mutant), level)
            if verdict.fault:
                self.counts[FAILED] += 1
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


def main() -> int:
    arguments = campaign_parser("fuzz.mutants", __doc__, "walk", default_count=10).parse_args()
    search = Search(arguments.glen)
    for number in numbers_of(arguments):
        search.walk(f"walk {number} of seed {arguments.seed}")
    return conclude(arguments, search.counts, "built")


if __name__ == "__main__":
    sys.exit(main())
