"""A rough view of Glen source: its tokens, and where statements and operands lie among them.

It need not agree with the compiler. A wrong guess only gives a mutant that `check` rejects.
"""
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

_TOKEN = re.compile(r'''
    (?P<space> (?: \s | //.* )*+ )
    (?P<text> """ [\s\S]*? """
            | " (?: \\. | \{ (?: "[^"\n]*" | [^{}"\n] )*+ \} | [^"\\] )*+ "
            | (?<!\w) ' (?: \\. | [^'\\] ) '
            | \d+ \. \d \w* | \w+ | \#! \w+
            | === | => | \.\. | && | [-+*/%&|^<>=!]= | \S )''', re.VERBOSE)

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BEFORE_OPERAND = frozenset(
    "( [ , = += -= => + - * / % == != .. and or not return in if while match".split())
KEYWORDS = frozenset("""
    abstract allows and block break const continue copy destruct else enum exported extern for
    foreach func if imm impl implements import in inl interface linear local match not or packed
    parallel plain priv pure readonly ref return rw scoped sealed set stackalloc struct test
    unsafe virtual where while""".split())


@dataclass(frozen=True)
class Token:
    # What stands before it, without comments. It matters, as in `a<b` and `r'T`.
    space: str
    text: str

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier() and self.text not in KEYWORDS

    @property
    def is_literal(self) -> bool:
        return self.text[0] in '0123456789"' or (self.text[0] == "'" and len(self.text) > 1)


def spell(tokens: list[Token]) -> str:
    return "".join(token.space + token.text for token in tokens)


class Program:
    """Its parts are given as slices of `tokens`."""

    def __init__(self, text: str) -> None:
        self.tokens: list[Token] = []
        position = 0
        while match := _TOKEN.match(text, position):
            space = match["space"]
            self.tokens.append(Token("\n" if "\n" in space else space[:1], match["text"]))
            position = match.end()

    def __str__(self) -> str:
        return spell(self.tokens)

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def quote(self, part: slice) -> str:
        return spell(self.tokens[part])

    def replace(self, part: slice, text: str) -> "Program":
        return Program(spell(self.tokens[:part.start]) + text + spell(self.tokens[part.stop:]))

    def rewrite(self, part: slice, template: str) -> "Program":
        """In `template`, `@` stands for the text that was there."""
        space = self.tokens[part.start].space
        return self.replace(part, space + template.replace("@", self.quote(part).strip()))

    @cached_property
    def lines(self) -> list[int]:
        """For each token, its line in `str(self)`, from 1."""
        breaks = (f"{before.text}{token.space}".count("\n")
                  for before, token in zip([Token("", ""), *self.tokens], self.tokens))
        return list(accumulate(breaks, initial=1))[1:]

    @cached_property
    def brackets(self) -> dict[int, int]:
        """For each opening bracket, the index of the one that closes it."""
        pairs = {}
        unclosed: list[int] = []
        for index, token in enumerate(self.tokens):
            if token.text in _CLOSERS:
                unclosed.append(index)
            elif unclosed and token.text == _CLOSERS[self.text_at(unclosed[-1])]:
                pairs[unclosed.pop()] = index
        return pairs

    @cached_property
    def declarations(self) -> list[slice]:
        return list(self._split(0, len(self.tokens)))

    @cached_property
    def statements(self) -> list[slice]:
        """At any depth. Fields and variants count too."""
        return [statement for start, end in sorted(self.brackets.items())
                if self.text_at(start) == "{" for statement in self._split(start + 1, end)]

    @cached_property
    def operands(self) -> list[slice]:
        """Each name or literal in a body that starts an operand, with its calls and members."""
        return [slice(index, self._end_of_operand(index + 1))
                for start, end in self.bodies for index in range(start + 1, end)
                if self.text_at(index - 1) in _BEFORE_OPERAND
                and (self.tokens[index].is_name or self.tokens[index].is_literal)]

    @cached_property
    def bodies(self) -> list[tuple[int, int]]:
        """The braces of each function."""
        openers = {end: start for start, end in self.brackets.items()}
        return [(openers[part.stop - 1], part.stop - 1) for part in self.declarations
                if part.stop - 1 in openers and "func" in self.quote(part).split("(")[0].split()]

    def _split(self, start: int, end: int) -> Iterator[slice]:
        index = start
        while index < end:
            index = self.brackets.get(index, index) + 1
            if index == end or self._ends_statement(index - 1):
                yield slice(start, index)
                start = index

    def _ends_statement(self, index: int) -> bool:
        following = self.tokens[index + 1]
        starts_anew = following.text != "else" and re.match(r"[\w#\[]", following.text) is not None
        return self.text_at(index) == ";" or (self.text_at(index) == "}" and starts_anew)

    def _end_of_operand(self, index: int) -> int:
        while True:
            if self.text_at(index) in ("(", "[") and index in self.brackets:
                index = self.brackets[index] + 1
            elif self.text_at(index) == ".":
                index += 2
            else:
                return index
