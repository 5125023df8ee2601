"""Finds the code blocks of a Markdown page."""
import re
import textwrap
from dataclasses import dataclass

from harness.failure import Failure

_FENCE = re.compile(r"^ *```", re.MULTILINE)
_BLOCK = re.compile(r"^ *```(\S*) *(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    # What follows the language on the opening fence. Readers of the page do not see it.
    mark: str
    text: str


def blocks_of(page: str) -> list[Block]:
    blocks = [
        Block(page.count("\n", 0, found.start()) + 1, found[1], found[2], textwrap.dedent(found[3]))
        for found in _BLOCK.finditer(page)]
    if len(_FENCE.findall(page)) != 2 * len(blocks):
        raise Failure("a code block is not closed")
    return blocks
