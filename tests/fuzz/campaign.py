"""How long a seeded search goes on, and how it spreads over the cores."""
import argparse
import itertools
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from harness.compiler import add_compiler_option
from harness.generating import batches_of, tally
from harness.process import map_on_all_cores

# The count that makes a search fail.
FAILED = "failed"


def campaign_parser(module: str, description: str | None, unit: str,
                    default_count: int) -> argparse.ArgumentParser:
    """`unit` names what is numbered. A seed and a number always give the same one."""
    parser = argparse.ArgumentParser(prog=f"python3 -m {module}", description=description)
    add_compiler_option(parser)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help=f"the number of the first {unit}")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--count", type=int, default=default_count, help=f"how many {unit}s")
    length.add_argument("--seconds", type=int, help=f"how long to go on starting {unit}s")
    return parser


def add_shrink_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shrink", action="store_true", help="make each failing program small")


def numbers_of(arguments: argparse.Namespace) -> Iterator[int]:
    if arguments.seconds is None:
        return iter(range(arguments.first, arguments.first + arguments.count))
    end = time.monotonic() + arguments.seconds
    return itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(arguments.first))


def count_in_batches(check: Callable[[Sequence[int]], Counter[str]], numbers: Iterator[int],
                     batch_size: int) -> Counter[str]:
    """Takes only a batch for each core at a time, since `numbers` may end by the clock."""
    counts: Counter[str] = Counter()
    while taken := list(itertools.islice(numbers, batch_size * len(os.sched_getaffinity(0)))):
        counts += sum(map_on_all_cores(check, batches_of(batch_size, taken)), Counter())
    return counts


def report_failure(title: str, source: str, failure: Exception) -> Counter[str]:
    print(f"FAILED {title}\n{source.strip()}\n{failure}\n", flush=True)
    return Counter({FAILED: 1})


def conclude(arguments: argparse.Namespace, counts: Counter[str], *needed: str) -> int:
    """Prints the counts, and gives the exit status.

    A search that counted none of one of `needed` has tested too little, unless it only repeats one.
    """
    print(f"seed {arguments.seed}: {tally(counts)}")
    missing = [name for name in needed if not counts[name] and arguments.count > 1]
    for name in missing:
        print(f"FAILED: nothing was counted as `{name}`")
    return 1 if missing or counts[FAILED] else 0
