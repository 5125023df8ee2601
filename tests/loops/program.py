"""Puts kernels together into a program that runs the one that its first argument names."""
import re
from collections.abc import Sequence
from pathlib import Path

from loops.kernel import Kernel

PRELUDE = Path(__file__).with_name("prelude.glen").read_text()
MOST_ITERATIONS = 300_000
TOO_LONG_STATUS = 3

_KERNEL_HEAD = re.compile(r"^(pure )?func kernel\d.*\{$", re.MULTILINE)
_LOOP_HEAD = re.compile(r"^ *(foreach|while) .*\{$", re.MULTILINE)


def source_of(kernels: Sequence[Kernel]) -> str:
    """The kernels and `runKernel`, to follow the prelude."""
    arms = "".join(f"    {kernel.number} => kernel{kernel.number}(w, a, b, inputs),\n"
                   for kernel in kernels)
    return "".join(f"\n{kernel.source}" for kernel in kernels) + (
        "\nfunc runKernel(number int, w &World, a Span<int>, b Span<int>, inputs Inputs) i64 {\n"
        f'  match number {{\n{arms}    _ => panic("no such kernel"),\n  }}\n}}\n')


def source_of_one(kernel: Kernel, batch: Sequence[Kernel]) -> str:
    """As `source_of([kernel])`, but on the lines that it has in `source_of(batch)`."""
    lines_before = sum(each.source.count("\n") + 1 for each in batch[:batch.index(kernel)])
    return "\n" * lines_before + source_of([kernel])


def metered(source: str) -> str:
    """`source`, made to exit after too many iterations. Every trap keeps its line and column."""
    source = _KERNEL_HEAD.sub(r"\g<0> iterations = 0;", source)
    return _LOOP_HEAD.sub(
        rf"\g<0> set iterations += 1;"
        f" if iterations > {MOST_ITERATIONS} {{ exit({TOO_LONG_STATUS}); }}", source)
