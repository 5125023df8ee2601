"""Shows Glen's values in gdb. Each kind is known by a member name that the compiler gives it."""
from collections.abc import Callable, Iterator
from typing import Any

import gdb

HEADER_BYTES = 16
Children = Iterator[tuple[str, Any]]


def member_names(value: gdb.Value) -> list[str]:
    return [field.name or "" for field in value.type.fields()]


class Text:
    def __init__(self, first: gdb.Value, length: int) -> None:
        self.first, self.length = first, length

    def to_string(self) -> Any:
        characters = self.first.cast(gdb.lookup_type("char").pointer())
        return characters.lazy_string("utf-8", self.length)

    def display_hint(self) -> str:
        return "string"


class Plain:
    """Stands for another value, or for some words."""

    def __init__(self, shown: Any) -> None:
        self.shown = shown

    def to_string(self) -> Any:
        return self.shown


class Elements:
    def __init__(self, first: gdb.Value, count: int) -> None:
        self.first, self.count = first, count

    def to_string(self) -> str | None:
        return None if self.count else "{}"

    def children(self) -> Children:
        return ((str(index), self.first[index]) for index in range(self.count))

    def display_hint(self) -> str:
        return "array"


class Entries(Elements):
    def children(self) -> Children:
        for index in range(self.count):
            yield "key", self.first[index]["key"]
            yield "value", self.first[index]["value"]

    def display_hint(self) -> str:
        return "map"


class Keys(Elements):
    def children(self) -> Children:
        return ((str(index), self.first[index]["key"]) for index in range(self.count))


def labelled(name: str, fields: gdb.Value) -> Plain:
    return Plain(f"{name} {fields}" if fields.type.fields() else name)


def cell_of(owner: gdb.Value) -> gdb.Value:
    """An object that is stored as a value has no cell, and stands for its own."""
    return owner["__cell"].dereference() if "__cell" in member_names(owner) else owner


def elements_of(array_cell: gdb.Value) -> tuple[gdb.Value, int]:
    elements = array_cell["__elements"]
    return elements.address.cast(elements.type.target().pointer()), int(array_cell["len"])


def entries_of(map_cell: gdb.Value) -> tuple[gdb.Value, int]:
    return elements_of(cell_of(cell_of(map_cell["entries"])["items"]))


def show_builder(cell: gdb.Value) -> Any:
    return Plain(cell) if cell["earlier"]["len"] else Text(*elements_of(cell_of(cell["buffer"])))


# The library's objects, by the start of their names and by their first fields.
LIBRARY: dict[tuple[str, str], Callable[[gdb.Value], Any]] = {
    ("List<", "items"): lambda cell: Elements(*elements_of(cell_of(cell["items"]))),
    ("HashMap<", "entries"): lambda cell: Entries(*entries_of(cell)),
    ("HashSet<", "map"): lambda cell: Keys(*entries_of(cell_of(cell["map"]))),
    ("StringBuilder", "buffer"): show_builder,
}


def show_cell(cell: gdb.Value) -> Any:
    names = member_names(cell)
    if "__elements" in names:
        return Elements(*elements_of(cell))
    if "__instance" in names:
        name = str(cell["__instance"])
        marker = cell[name]
        return labelled(name, marker.address.cast(marker.type.target().pointer()).dereference())
    for (prefix, field), show in LIBRARY.items():
        if (cell.type.name or "").startswith(prefix) and names[:1] == [field]:
            return show(cell)
    return Plain(cell)


class Reference:
    """References may form cycles, so one that is inside another's target shows only an address."""

    is_inside_one = False

    def __init__(self, cell: gdb.Value) -> None:
        self.cell = cell

    def to_string(self) -> str:
        if Reference.is_inside_one:
            return f"&{int(self.cell.address):#x}"
        Reference.is_inside_one = True
        try:
            return f"&{self.cell}"
        finally:
            Reference.is_inside_one = False


def show_pointer(value: gdb.Value) -> Any:
    generation = int(value["generation"])
    header = value["__cell"].cast(value["generation"].type.pointer())
    # Shared values carry no generation.
    if generation != 0 and int(header.dereference()) != generation:
        return Plain("<stale>")
    cell = cell_of(value)
    return Reference(cell) if value.type.name.startswith("&") else show_cell(cell)


def show_tagged(value: gdb.Value) -> Plain:
    name = str(value["__tag"])
    return labelled(name, value[name])


def show_nullable(value: gdb.Value) -> Plain:
    is_null = int(value["__word"]) == 0
    name = next(name for name in member_names(value)[1:]
                if is_null != bool(value[name].type.fields()))
    return labelled(name, value[name])


def show_text(value: gdb.Value) -> Text:
    return Text(value["__buffer"] + HEADER_BYTES + value["offset"], int(value["len"]))


BY_FIRST_MEMBER: dict[str, Callable[[gdb.Value], Any]] = {
    "__buffer": show_text,
    "__first": lambda span: Elements(span["__first"], int(span["len"])),
    "__place": lambda ref: Plain(ref["__place"].dereference()),
    "__cell": show_pointer,
    "__object": lambda reference: Reference(reference["__object"].dereference()),
    "__tag": show_tagged,
    "__word": show_nullable,
}


def show_c_word(value: gdb.Value) -> Plain | None:
    """A pointer to a C function and a handle are each a struct around one word."""
    name = value.type.name or ""
    if name.startswith("extern func("):
        return Plain(value["start"] if int(value["start"]) else "null")
    if name.startswith("Handle<") and member_names(value) == ["bits"]:
        return Plain(f"{name} {int(value['bits']):#x}")
    return None


def find_printer(value: gdb.Value) -> Any:
    if value.type.code != gdb.TYPE_CODE_STRUCT or not value.type.fields():
        return None
    try:
        if show := BY_FIRST_MEMBER.get(member_names(value)[0]):
            return show(value)
        printer = show_c_word(value) or show_cell(value)
        return None if isinstance(printer, Plain) and printer.shown is value else printer
    except gdb.error:
        # The value is optimized out, or was moved away and freed: gdb shows what there is.
        return None


if program := gdb.current_objfile():
    program.pretty_printers.append(find_printer)
