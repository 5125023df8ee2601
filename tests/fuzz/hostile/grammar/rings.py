"""Structs that own each other in a ring, one of which also owns a value whose drop does harm.

A checker that walks such types meets each again, and must not trust a half-made answer. So a
bystander function drops one of them too, which makes the walk start there if it is checked first.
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


LINKS = (Link("Opt<@>", "Some(@)", "None<@>()"), Link("List<@>", "listOf(@)", "List<@>()"),
         Link("Opt<(int, @)>", "Some((1, @))", "None<(int, @)>()"))


class Ring(NamedTuple):
    """Member 0 holds the harmful value, before or after its link."""

    size: int
    link: Link
    is_link_first: bool

    def declarations(self) -> str:
        texts = []
        for index in range(self.size):
            link_type = self.link.type.replace("@", f"{self._name(index + 1)}<r'>")
            fields = self._arranged(index, f"next {link_type};", "fuse $3<r'>;")
            texts.append(f"struct {self._name(index)}<r'> {{ {' '.join(fields)} }}")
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

    def _arranged(self, index: int, link: str, fuse: str) -> list[str]:
        if index % self.size:
            return [link]
        return [link, fuse] if self.is_link_first else [fuse, link]


def ring_values(fuse_declaration: str) -> dict[str, float]:
    """Rules for a value in a new ring. The declaration names its type 3, and ends a rule."""
    values = {}
    for size, link, is_link_first in product((1, 2, 3), LINKS, (True, False)):
        ring = Ring(size, link, is_link_first)
        names = "".join(f"$name:Type{digit}" for digit in ("3", *MEMBERS[:size]))
        for used, seen in product(range(size), repeat=2):
            bystander = f"func $new:function7(item &Item) {{ {ring.value(seen, 'item')}; }}"
            rule = (f"{names} {ring.value(used, '$1')}⟦{ring.declarations()} {bystander}⟧"
                    + fuse_declaration)
            values[rule] = 1.0
    return values
