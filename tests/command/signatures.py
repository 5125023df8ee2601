"""Random function signatures of plain types, with a value for each argument and result."""
import random
from collections.abc import Iterator
from dataclasses import dataclass

# More of each class than System V has registers for: six integer and eight vector ones.
MOST_PARAMETERS = 16
DEEPEST_NESTING = 2
# In bytes. A larger vector may not cross by value, and nor may one of a single lane.
VECTOR_SIZES = (2, 4, 8, 16)
ALIGNMENTS = (4, 8, 16, 32)


@dataclass(frozen=True)
class Scalar:
    name: str
    c_name: str
    # Both ends of the range that values are drawn from. Floats are drawn in quarters.
    lowest: int
    highest: int

    @property
    def is_float(self) -> bool:
        return self.name.startswith("f")

    @property
    def size(self) -> int:
        return 1 if self.name == "bool" else int(self.name[1:]) // 8


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int


@dataclass(frozen=True)
class Vector:
    element: Scalar
    length: int


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple["Type", ...]
    is_packed: bool
    # What `#!Align` asks for, or 1.
    alignment: int
    # For a union, the index of the one field that its values set.
    chosen: int | None

    @property
    def used_fields(self) -> dict[str, "Type"]:
        return {field_name(index): field for index, field in enumerate(self.fields)
                if self.chosen in (None, index)}


Type = Scalar | Array | Vector | Struct

BOOL = Scalar("bool", "bool", 0, 1)
WIDTHS = (8, 16, 32, 64)
INTEGERS = (
    BOOL,
    *(Scalar(f"i{n}", f"int{n}_t", 1 - 2 ** (n - 1), 2 ** (n - 1) - 1) for n in WIDTHS),
    *(Scalar(f"u{n}", f"uint{n}_t", 0, 2 ** n - 1) for n in WIDTHS))
FLOATS = (Scalar("f32", "float", -2 ** 20, 2 ** 20), Scalar("f64", "double", -2 ** 44, 2 ** 44))


@dataclass(frozen=True)
class Number:
    type: Scalar
    amount: float


@dataclass(frozen=True)
class Aggregate:
    type: Array | Vector | Struct
    parts: tuple["Value", ...]


Value = Number | Aggregate


@dataclass(frozen=True)
class Signature:
    number: int
    arguments: tuple[Value, ...]
    result: Value


def field_name(index: int) -> str:
    return f"part{index}"


def numbers_in(value: Value, expression: str) -> Iterator[tuple[str, Number]]:
    """Each scalar inside `expression`, and the way to it, which Glen and C spell alike."""
    if isinstance(value, Number):
        yield expression, value
        return
    steps = ([f".{name}" for name in value.type.used_fields] if isinstance(value.type, Struct)
             else [f"[{index}]" for index in range(value.type.length)])
    for step, part in zip(steps, value.parts):
        yield from numbers_in(part, expression + step)


def types_in(of: Type) -> Iterator[Type]:
    yield of
    if not isinstance(of, Scalar):
        for part in of.fields if isinstance(of, Struct) else [of.element]:
            yield from types_in(part)


def fits_union(field: Type) -> bool:
    """Glen allows no `bool`. Where a struct has padding after an `f32`, clang loses what the
    union's other fields keep there, even in a call from C to C."""
    inside = list(types_in(field))
    has_struct = any(isinstance(part, Struct) for part in inside)
    return BOOL not in inside and not (has_struct and FLOATS[0] in inside)


class SignatureGenerator:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        # Every struct made so far, each after those that it contains.
        self.structs: list[Struct] = []

    def signature(self, number: int) -> Signature:
        # One share for the whole signature lets either class of register run out first.
        float_share = self._random.choice((0.1, 0.5, 0.9))
        count = self._random.randint(0, MOST_PARAMETERS)
        result, *arguments = (self._value(self._type(float_share, 0)) for _ in range(count + 1))
        return Signature(number, tuple(arguments), result)

    def _type(self, float_share: float, depth: int) -> Type:
        # Most structs must fit in 16 bytes, as larger ones all travel the same way.
        if depth < DEEPEST_NESTING and self._random.random() < 0.5 / (depth + 1):
            return self._struct(float_share, depth)
        return self._scalar_or_vector(float_share)

    def _scalar_or_vector(self, float_share: float) -> Scalar | Vector:
        lane = self._scalar(float_share)
        if self._random.random() < 0.8:
            return lane
        size = self._random.choice([size for size in VECTOR_SIZES if size > lane.size])
        return Vector(lane, size // lane.size)

    def _scalar(self, float_share: float) -> Scalar:
        return self._random.choice(FLOATS if self._random.random() < float_share else INTEGERS)

    def _struct(self, float_share: float, depth: int) -> Struct:
        is_packed = self._random.random() < 0.1
        fields = tuple(
            self._scalar_or_vector(float_share) if is_packed
            else self._field(float_share, depth + 1)
            for _ in range(self._random.randint(1, 4)))
        alignment = self._random.choice(ALIGNMENTS) if self._random.random() < 0.1 else 1
        is_union = self._random.random() < 0.3 and all(map(fits_union, fields))
        chosen = self._random.randrange(len(fields)) if is_union else None
        name = f"Struct{len(self.structs)}"
        self.structs.append(Struct(name, fields, is_packed, alignment, chosen))
        return self.structs[-1]

    def _field(self, float_share: float, depth: int) -> Type:
        element = self._type(float_share, depth)
        if self._random.random() < 0.15:
            return Array(element, self._random.randint(1, 3))
        return element

    def _value(self, of: Type) -> Value:
        if isinstance(of, Scalar):
            amount = self._random.randint(of.lowest, of.highest)
            return Number(of, amount / 4 if of.is_float else amount)
        parts = [*of.used_fields.values()] if isinstance(of, Struct) else [of.element] * of.length
        return Aggregate(of, tuple(self._value(part) for part in parts))
