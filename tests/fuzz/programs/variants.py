"""Rewrites a batch of programs in ways that must not change what any of them does."""
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fuzz.programs.program import PRELUDE, Program
from fuzz.rewrites import reordered, with_purity_flipped
from fuzz.screening import error_classes
from harness.compiler import Compiler


@dataclass(frozen=True)
class Variants:
    prelude: str
    programs: list[Program]
    # The numbers of those that still compile with `pure` added or taken away, and so have it.
    flipped: set[int]

    @staticmethod
    def of(compiler: Compiler, programs: Sequence[Program]) -> "Variants":
        """A program's text seeds its variant, so that it is the same in any batch."""
        shuffled = [reordered(each.source, random.Random(each.source)) for each in programs]
        flipped = [with_purity_flipped(text, random.Random(text)) for text in shuffled]
        errors = error_classes(compiler, PRELUDE, flipped)
        texts = [old if found else new for old, new, found in zip(shuffled, flipped, errors)]
        return Variants(
            reordered(PRELUDE, random.Random(shuffled[0])),
            [replace(each, lines=text.splitlines()) for each, text in zip(programs, texts)],
            {each.number for each, old, text in zip(programs, shuffled, texts) if text != old})
