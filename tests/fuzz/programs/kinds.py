"""The kinds of value that programs handle. A kind is a type, or a use of one that has own rules."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    type: str = ""
    # Makes a value out of nothing, for a rule that needs a local where there is none.
    fresh: str = ""
    is_immutable: bool = False
    is_view: bool = False
    is_isolate: bool = False
    # The name of a declaration, which must differ from those of other functions.
    is_global: bool = False
    can_be_set: bool = True
    can_be_captured: bool = True


OWNERS = {
    "item": Kind("Item", "newChain($digit)"),
    "loud": Kind("Loud", "newLoud($digit)"),
    "items": Kind("List<Item>", "newItems($length)"),
    "numbers": Kind("List<int>", "newNumbers($length)"),
    "pairs": Kind("List<Pair>", "newPairs($length)"),
    "words": Kind("List<str>", "newWords($length)"),
    "rows": Kind("List<List<int>>", "newRows($length)"),
    "table": Kind("HashMap<int, int>", "newTable($length)"),
    "array": Kind("[]int", "newArray($length)"),
    "shape": Kind("Shape", "newShape($digit)"),
    "circle": Kind("Circle", "Circle($digit)"),
    "parcel": Kind("Parcel", "Boxed(newItem($digit))"),
    "maybe": Kind("Opt<Item>", "Some(newItem($digit))"),
    "holder": Kind("Holder<Loud>", "Holder(newLoud($digit))"),
    "couple": Kind("(Loud, str)", "(newLoud($digit), newText($digit))"),
    "tree": Kind("Tree", "newTree($digit % 3)"),
    "callback": Kind("func(int) int", "newCallback($digit)"),
    "ship": Kind("Ship", "newShip($digit)"),
    "dock": Kind("Dock", "newDock($digit)"),
    "isolates": Kind("List<'Item>", "newIsolates($length)"),
}

SENDABLE = ("numbers", "pairs", "words", "rows", "table", "array", "circle", "ship", "dock", "text",
            "shared", "label", "isolate")

# Inline values with too many scalars to be kept in registers.
LARGE = {
    "grid": Kind("[#16]int", "[#16](n => n + $digit)"),
    "ledger": Kind("Ledger", "newLedger($digit)"),
    "bundle": Kind("(int, [#11]int)", "($digit, [#11](n => n))"),
    "matrix": Kind("[#4][#3]int", "[#4](n => [n, $digit, 2])"),
}

SHARED = {
    "text": Kind("str", "newText($digit)", is_immutable=True),
    "shared": Kind("#[]int", "newShared($length)", is_immutable=True),
    "label": Kind("Label", "labelled(newText($digit))", is_immutable=True),
}

# References and views of the heap, which may be passed and returned freely.
POINTERS = {
    "ref": Kind("&Item"),
    "weak": Kind("&&Item"),
    "itemsRef": Kind("&List<Item>"),
    "numbersRef": Kind("&List<int>"),
    "shapeRef": Kind("&Shape"),
    "span": Kind("Span<int>", is_view=True),
    "view": Kind("ReadOnlySpan<int>", is_view=True),
    "bytes": Kind("ReadOnlySpan<u8>", is_view=True),
}

# What a generic function has of its type parameter.
GENERIC = {
    "some": Kind("T", "$old:maker($digit)"),
    "somes": Kind("List<T>", "(foreach _ in 0..3 { $old:maker($digit) })"),
    "lent": Kind("&T"),
    "maker": Kind("&F", can_be_set=False),
}

# What only hostile programs use.
HOSTILE = {
    # Views of the place of a local. They all show one type, which differs between programs.
    "placeRef": Kind(is_view=True),
    "placeSpan": Kind(is_view=True),
    "lens": Kind(is_view=True),
    "keeper": Kind(is_view=True),
    "isolatedItems": Kind("'List<Item>", "'newItems($length)", is_isolate=True),
    "isolatedNumbers": Kind("'List<int>", "'newNumbers($length)", is_isolate=True),
    "isolatedArray": Kind("'[]int", "'newArray($length)", is_isolate=True),
    "isolatedCircle": Kind("'Circle", "'Circle($digit)", is_isolate=True),
}

KINDS = OWNERS | LARGE | SHARED | POINTERS | GENERIC | HOSTILE | {
    "int": Kind("int", "$digit", is_immutable=True),
    "maybeInt": Kind("Opt<int>", is_immutable=True),
    "refs": Kind("List<&Item>"),
    "slot": Kind(is_view=True, can_be_captured=False),
    "guard": Kind(is_view=True),
    "named": Kind(is_immutable=True),
    # Locals that only the rule which declares them names.
    "counter": Kind(is_immutable=True),
    "byte": Kind(is_immutable=True),
    "stale": Kind(),
    "cursor": Kind(is_view=True),
    "fixed": Kind(fresh="[$digit, 5, 6, 7]"),
    "stackSpan": Kind(fresh="stackalloc int[$length]", is_view=True, can_be_set=False,
                      can_be_captured=False),
    "action": Kind(can_be_set=False),
    "isolate": Kind("'Item", "'newChain($digit)", is_isolate=True, can_be_captured=False),
    "function": Kind(is_immutable=True, is_global=True, can_be_set=False),
    "Type": Kind(is_immutable=True, is_global=True, can_be_set=False),
    "condition": Kind(is_immutable=True),
    "parcelRef": Kind("&Parcel"),
    "wordsRef": Kind("&List<str>"),
    "treeRef": Kind("&Tree"),
    "tally": Kind("Tally", "Tally([$digit, 1], 2)"),
    "tallyRef": Kind("&Tally"),
    "tetherRef": Kind("&Tether"),
    "engineRef": Kind("&Engine"),
    "meter": Kind("Mutex<int>"),
    # Nothing but the rule that declares one uses it, so its type may differ from rule to rule.
    "private": Kind(),
    # The same, for an isolate, an opening or an iteration's element, which any region may name.
    "opening": Kind(is_isolate=True, can_be_captured=False),
}
