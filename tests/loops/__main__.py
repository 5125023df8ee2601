"""Checks that random loops print, trap and exit in each build as they do in the interpreter.

Each kernel is run with many arguments, from which it takes its bounds. A failure prints the kernel
as a program to follow prelude.glen.
"""
import random
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial

from fuzz.campaign import campaign_parser, conclude, count_in_batches, numbers_of, report_failure
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import scratch_folder
from loops.comparison import FINISHED, Builds
from loops.kernel import Kernel, random_kernel
from loops.passes import PASSES
from loops.program import source_of

KERNELS_PER_PROGRAM = 30
# A run of at least this many kernels fails if some pass changes none of them.
DEFAULT_COUNT = 120


def failed(seed: int, kernels: Sequence[Kernel], failure: Failure) -> Counter[str]:
    numbers = ", ".join(str(kernel.number) for kernel in kernels)
    return report_failure(f"kernel {numbers} of seed {seed}", source_of(kernels), failure)


def check_kernel(builds: Builds, seed: int, kernel: Kernel) -> Counter[str]:
    try:
        return builds.compare(kernel, random.Random(f"arguments {seed} {kernel.number}"))
    except Failure as failure:
        return failed(seed, [kernel], failure)


def check_program(compiler: Compiler, seed: int, numbers: Sequence[int]) -> Counter[str]:
    kernels = [random_kernel(random.Random(f"{seed} {number}"), number) for number in numbers]
    with scratch_folder() as folder:
        try:
            builds = Builds.of(compiler, kernels, folder)
        except Failure as failure:
            return failed(seed, kernels, failure)
        return sum((check_kernel(builds, seed, kernel) for kernel in kernels), builds.changed)


def main() -> int:
    arguments = campaign_parser("loops", __doc__, "kernel", DEFAULT_COUNT).parse_args()
    check = partial(check_program, arguments.glen, arguments.seed)
    counts = count_in_batches(check, numbers_of(arguments), KERNELS_PER_PROGRAM)
    is_long = arguments.count >= DEFAULT_COUNT
    return conclude(arguments, counts, FINISHED, *(PASSES if is_long else ()))


if __name__ == "__main__":
    sys.exit(main())
