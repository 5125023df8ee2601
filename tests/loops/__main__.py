"""Checks that random loops give the same output, trap and status at -O0 and at -O2.

Each kernel is run with many arguments, from which it takes its bounds. A failure prints the kernel
as a program to follow prelude.glen.
"""
import argparse
import random
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial

from harness.compiler import TRAP_STATUS, Compiler, add_compiler_option
from harness.failure import Failure
from harness.generating import batches_of, tally
from harness.process import map_on_all_cores, scratch_folder
from loops.comparison import Builds
from loops.kernel import Kernel, random_kernel
from loops.program import source_of

KERNELS_PER_PROGRAM = 24


def failed(kernels: Sequence[Kernel], failure: Failure) -> Counter[str]:
    print(f"FAILED{source_of(kernels)}{failure}\n", flush=True)
    return Counter(failed=1)


def check_kernel(builds: Builds, seed: int, kernel: Kernel) -> Counter[str]:
    try:
        statuses = builds.compare(kernel, random.Random(f"arguments {seed} {kernel.number}"))
    except Failure as failure:
        return failed([kernel], failure)
    return Counter(finished=statuses[0], trapped=statuses[TRAP_STATUS])


def check_program(compiler: Compiler, seed: int, kernels: Sequence[Kernel]) -> Counter[str]:
    with scratch_folder() as folder:
        try:
            builds = Builds.of(compiler, kernels, folder)
        except Failure as failure:
            return failed(kernels, failure)
        return sum((check_kernel(builds, seed, kernel) for kernel in kernels), Counter())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m loops", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=96, help="how many kernels to make")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    dice = random.Random(arguments.seed)
    kernels = [random_kernel(dice, number) for number in range(arguments.count)]
    programs = batches_of(KERNELS_PER_PROGRAM, kernels)
    check = partial(check_program, arguments.glen, arguments.seed)
    runs: Counter[str] = sum(map_on_all_cores(check, programs), Counter())
    print(f"seed {arguments.seed}: {tally(runs)}")
    if not runs["finished"]:
        print("FAILED: no run finished without a trap")
    return 0 if runs["finished"] and not runs["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
