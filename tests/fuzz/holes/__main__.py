"""Checks that no mutant of a test which `glen check` accepts breaks a rule in the interpreter.

Most walks start from one error of a test in fail/, and pile up disguises for as long as a rule of
safety is all that objects. The rest start from run/, and go on from any well-typed mutant.
"""
import random
import sys
from collections import Counter
from collections.abc import Sequence

from fuzz.campaign import (add_shrink_option, campaign_parser, conclude, count_in_batches,
                           numbers_of, report_failure)
from fuzz.holes.disguises import Disguiser
from fuzz.holes.judge import REPELLED, SAFE, Judgement, complete_source, judge
from fuzz.holes.starts import erroneous_starts, is_in_bounds, valid_starts
from fuzz.mutations import Mutator
from fuzz.seeds import draw_by_lot
from fuzz.shrink import shrink
from fuzz.tokens import Program
from harness.compiler import Compiler
from harness.failure import Failure

STEPS_PER_WALK = 16
SHARE_ERRONEOUS = 0.75
# The share of steps that disguise code, and do not change what it does.
SHARE_DISGUISED = 0.65


class Search:
    def __init__(self, compiler: Compiler, seed: int, shrinks: bool,
                 excluded: Sequence[str]) -> None:
        self.compiler = compiler
        self.seed = seed
        self.shrinks = shrinks
        self.erroneous, self.valid = (
            {name: program for name, program in starts.items()
             if not any(word in name for word in excluded)}
            for starts in (erroneous_starts(), valid_starts()))

    def walk_each(self, numbers: Sequence[int]) -> Counter[str]:
        return sum((self._walk(f"walk {number} of seed {self.seed}") for number in numbers),
                   Counter())

    def _walk(self, name: str) -> Counter[str]:
        dice = random.Random(name)
        is_erroneous = dice.random() < SHARE_ERRONEOUS
        starts = self.erroneous if is_erroneous else self.valid
        start = draw_by_lot(starts, name)
        program = mutant = starts[start]
        objection_line = None
        counts: Counter[str] = Counter()
        for _ in range(STEPS_PER_WALK):
            judgement = judge(self.compiler, str(mutant))
            if judgement.evidence is not None:
                return counts + self._report(f"{name}, from {start}", mutant, judgement)
            counts[judgement.outcome] += 1
            if judgement.outcome == REPELLED or (judgement.outcome == SAFE and not is_erroneous):
                program, objection_line = mutant, judgement.objection_line
            elif mutant is program:
                # The start itself is of no use, as when it takes too many steps.
                break
            mutant = self._mutate(dice, program, objection_line)
        return counts

    def _mutate(self, dice: random.Random, program: Program, objection_line: int | None) -> Program:
        while True:
            if dice.random() < SHARE_DISGUISED:
                mutant = Disguiser(dice, program, objection_line).disguise()
            else:
                mutant = Mutator(dice, list(self.valid.values())).mutate(program)
            if mutant.tokens != program.tokens and is_in_bounds(str(mutant)):
                return mutant

    def _report(self, title: str, mutant: Program, judgement: Judgement) -> Counter[str]:
        def shows_fault(program: Program) -> bool:
            return judge(self.compiler, str(program)).outcome == judgement.outcome

        source = str(shrink(mutant, shows_fault) if self.shrinks else mutant)
        evidence = judge(self.compiler, source).evidence
        return report_failure(title, complete_source(source),
                              Failure(f"{judgement.outcome}:\n{evidence}"))


def main() -> int:
    parser = campaign_parser("fuzz.holes", __doc__, "walk", default_count=30)
    add_shrink_option(parser)
    parser.add_argument("--without", nargs="+", default=[], metavar="TEXT",
                        help="start from no test that has one of these in its path")
    arguments = parser.parse_args()
    search = Search(arguments.glen, arguments.seed, arguments.shrink, arguments.without)
    counts = count_in_batches(search.walk_each, numbers_of(arguments), batch_size=4)
    return conclude(arguments, counts, SAFE, REPELLED)


if __name__ == "__main__":
    sys.exit(main())
