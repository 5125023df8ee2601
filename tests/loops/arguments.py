"""Chooses the arguments of one run of a kernel."""
import random
from typing import NamedTuple

INT_MAX = 2**31 - 1
INT_MIN = -2**31
SIZES = (0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 40, 64, 67, 130)
# Enough for a batch of lanes, or for a loop's AVX2 copy to be chosen.
LONG_SIZES = (25, 26, 33, 41, 42, 48)
EXTREMES = (INT_MAX, INT_MAX - 1, INT_MAX - 2, INT_MIN, INT_MIN + 1, INT_MIN + 2, 2**30, 2**16)
# Where a counter wraps. All the unsigned types do at 0.
BRINKS = (0, 0, 2**7, 2**15, 2**31, 2**31, 2**31, 2**32, 2**63)


class Arguments(NamedTuple):
    n: int
    lo: int
    hi: int
    p: int
    q: int
    # What a shifted counter adds to its bounds, and takes off again to make an index.
    base: int
    # The true length of the arrays, of which `n` is only a claim.
    length: int
    is_jagged: int
    # Which other array the span `a` is a view of, if any; or, as 4, that `b` is a view of `a`.
    overlap: int


def random_arguments(dice: random.Random) -> Arguments:
    """Arguments that suit most kernels, of which up to two are then made hostile."""
    n = dice.choice(dice.choice((SIZES, SIZES, LONG_SIZES)))
    arguments = Arguments(
        n=n, lo=dice.choice((0, 0, 1, 2, 3)), hi=n - dice.choice((0, 0, 1, 2, 3)),
        p=dice.choice((0, 1, 1, 2, 3)), q=dice.randint(0, n), base=_base(dice, n),
        length=n + dice.choice((0, 0, 0, 1, 2, 5)), is_jagged=int(dice.random() < 0.3),
        overlap=dice.choice((0, 0, 0, 1, 2, 3, 4)))
    if dice.random() < 0.15:
        lo = dice.choice((INT_MAX - n, INT_MAX - n - 1, INT_MIN, INT_MIN + 1, -n, -n // 2))
        arguments = arguments._replace(lo=lo, hi=lo + n)
    for name in dice.sample(("n", "lo", "hi", "p", "q"), k=dice.choice((0, 0, 1, 1, 2))):
        hostile = dice.choice(dice.choice((EXTREMES, (-n, -3, -2, -1, 0, n - 1, n + 1, n + 2))))
        arguments = arguments._replace(**{name: hostile})
    return arguments


def _base(dice: random.Random, n: int) -> int:
    """An i64 that makes a loop of `n` iterations start at a brink, end at it, or cross it."""
    base = dice.choice(BRINKS) - dice.choice((0, n // 2, n, n + 1, n + 1, n + 2, n + 3, n + 9))
    return (base + 2**63) % 2**64 - 2**63
