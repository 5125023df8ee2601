"""Checks that each random hostile program is rejected, or is as safe as a well-typed one.

The verdict must also be the same once the declarations are reordered. A failure prints the program,
to follow programs/prelude.glen.
"""
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fuzz.campaign import (add_shrink_option, campaign_parser, conclude, count_in_batches,
                           numbers_of, report_failure)
from fuzz.hostile.grammar import THEMES
from fuzz.hostile.program import random_hostile_program
from fuzz.programs.examiner import PASSED, Examiner
from fuzz.programs.program import PRELUDE, Program
from fuzz.rewrites import reordered
from fuzz.screening import SAFETY_CLASSES, error_classes
from harness.failure import Failure

PROGRAMS_PER_BATCH = 150
REPELLED = "programs repelled"
# Rejected for another reason than safety, which only shows a flaw in the grammar.
MALFORMED = "programs malformed"
MOST_MALFORMED_PER_REPELLED = 0.1


@dataclass(frozen=True)
class Siege:
    examiner: Examiner
    seed: int
    themes: Sequence[str]

    def check(self, numbers: Sequence[int]) -> Counter[str]:
        programs = [
            random_hostile_program(self.themes[number % len(self.themes)], self.seed, number)
            for number in numbers]
        sources = [each.source for each in programs]
        shuffled = [reordered(source, random.Random(source)) for source in sources]
        verdicts = (error_classes(self.examiner.compiler, PRELUDE, texts)
                    for texts in (sources, shuffled))
        counts: Counter[str] = Counter()
        accepted = []
        for program, other_order, errors, other_errors in zip(programs, shuffled, *verdicts):
            if bool(errors) != bool(other_errors):
                counts += self._report_verdicts(program, other_order, is_accepted=not errors)
            elif errors:
                counts[REPELLED if errors <= SAFETY_CLASSES else MALFORMED] += 1
            else:
                accepted.append(program)
        return counts + self.examiner.examine(accepted)

    def _report_verdicts(self, program: Program, other_order: str,
                         is_accepted: bool) -> Counter[str]:
        verdict = "accepted" if is_accepted else "rejected"
        return report_failure(f"program {program.number} of {self.examiner.origin}", program.source,
                              Failure(f"is {verdict}, but not in this order:\n{other_order}"))


def main() -> int:
    parser = campaign_parser("fuzz.hostile", __doc__, "program", default_count=280)
    add_shrink_option(parser)
    parser.add_argument("--theme", choices=THEMES, help="what to attack (default: each in turn)")
    arguments = parser.parse_args()
    siege = Siege(Examiner(arguments.glen, f"seed {arguments.seed}", arguments.shrink),
                  arguments.seed, [arguments.theme] if arguments.theme else list(THEMES))
    counts = count_in_batches(siege.check, numbers_of(arguments), PROGRAMS_PER_BATCH)
    status = conclude(arguments, counts, PASSED, REPELLED)
    if counts[MALFORMED] > MOST_MALFORMED_PER_REPELLED * counts[REPELLED]:
        print("FAILED: too many programs are malformed")
        return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
