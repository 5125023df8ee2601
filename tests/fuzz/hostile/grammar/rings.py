"""Structs that own each other in a ring, one of which also holds a value that can do harm.

A checker that walks such types meets each again, and must not trust a half-made answer. So a
bystander function uses one of them too, which makes the walk start there if it is checked first.
"""
from itertools import product
from typing import NamedTuple

# The digits that name the structs. 3 names the harmful type, and 7 the bystander.
MEMBERS = ("4", "5", "6")


class Link(NamedTuple):
    """How a struct holds the next. `@` stands for that type or value."""

    type: str
    full: str
    empty: str


# By the keyword of the structs. Inline ones need a link on the heap.
_LIST = Link("List<@>", "listOf(@)", "List<@>()")
LINKS = {
    "struct": (_LIST, Link("Opt<@>", "Some(@)", "None<@>()"),
               Link("Opt<(int, @)>", "Some((1, @))", "None<(int, @)>()")),
    "inl struct": (_LIST, Link("Opt<List<@>>", "Some(listOf(@))", "None<List<@>>()")),
}


class Ring(NamedTuple):
    """Member 0 holds the harmful value, before or after its link."""

    keyword: str
    size: int
    link: Link
    is_link_first: bool

    def declarations(self) -> str:
        texts = []
        for index in range(self.size):
            link_type = self.link.type.replace("@", f"{self._name(index + 1)}<r'>")
            fields = self._arranged(index, f"next {link_type};", "harmful $3<r'>;")
            texts.append(f"{self.keyword} {self._name(index)}<r'> {{ {' '.join(fields)} }}")
        return " ".join(texts)

    def value(self, index: int, target: str) -> str:
        """A member that owns those after it, up to member 0."""
        if index % self.size == 0:
            link = self.link.empty.replace("@", self._name(1))
        else:
            link = self.link.full.replace("@", self.value(index + 1, target))
        return f"{self._name(index)}({', '.join(self._arranged(index, link, f'$3({target})'))})"

    def _name(self, index: int) -> str:
        return f"${MEMBERS[index % self.size]}"

    def _arranged(self, index: int, link: str, harmful: str) -> list[str]:
        if index % self.size:
            return [link]
        return [link, harmful] if self.is_link_first else [harmful, link]


def ring_values(keyword: str, harmful_declaration: str, use: str) -> dict[str, float]:
    """Rules for a value in a new ring.

    The declaration is that of the type 3. `use` is the statement that makes `member` do harm.
    """
    values = {}
    for size, link, is_link_first in product((1, 2, 3), LINKS[keyword], (True, False)):
        ring = Ring(keyword, size, link, is_link_first)
        names = "".join(f"$name:Type{digit}" for digit in ("3", *MEMBERS[:size]))
        for used, seen in product(range(size), repeat=2):
            bystander = ("func $new:function7(item &Item)"
                         f" {{ member = {ring.value(seen, 'item')}; {use} }}")
            rule = (f"{names} {ring.value(used, '$1')}⟦{ring.declarations()} {bystander}⟧"
                    + harmful_declaration)
            values[rule] = 1.0
    return values
