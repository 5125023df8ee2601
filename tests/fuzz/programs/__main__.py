"""Checks that random programs are safe, and do in each build what they do in the interpreter.

A failure prints the program, to follow prelude.glen.
"""
import sys
from collections import Counter
from collections.abc import Sequence

from fuzz.campaign import add_shrink_option, campaign_parser, conclude, count_in_batches, numbers_of
from fuzz.programs.examiner import PASSED, Examiner
from fuzz.programs.program import random_program

PROGRAMS_PER_BATCH = 50


def main() -> int:
    parser = campaign_parser("fuzz.programs", __doc__, "program", default_count=100)
    add_shrink_option(parser)
    arguments = parser.parse_args()
    examiner = Examiner(arguments.glen, f"seed {arguments.seed}", arguments.shrink)

    def check(numbers: Sequence[int]) -> Counter[str]:
        return examiner.examine([random_program(arguments.seed, number) for number in numbers])

    counts = count_in_batches(check, numbers_of(arguments), PROGRAMS_PER_BATCH)
    return conclude(arguments, counts, PASSED)


if __name__ == "__main__":
    sys.exit(main())
