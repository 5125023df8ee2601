"""Puts kernels together into a program that runs the one that its first argument names."""
import re
from collections.abc import Sequence
from pathlib import Path

from loops.kernel import Kernel

PRELUDE = Path(__file__).with_name("prelude.glen").read_text()
MOST_ROUNDS = 300_000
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


def metered(source: str) -> str:
    """`source`, made to exit after too many rounds. Every trap keeps its line and column."""
    source = _KERNEL_HEAD.sub(r"\g<0> rounds = 0;", source)
    return _LOOP_HEAD.sub(
        rf"\g<0> set rounds += 1; if rounds > {MOST_ROUNDS} {{ exit({TOO_LONG_STATUS}); }}", source)
