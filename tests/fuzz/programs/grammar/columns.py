"""Lists of wide structs, which loops use a field at a time, so that they may be kept in columns.

Each scene declares its own struct, since the choice is made for a type. 1 is the struct, 2 makes
one, 3 shows a span of them and 8 shows one. 4 is the list, 5 an element, 6 a value beside the list,
and 7 an index.
"""
import random
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from fuzz.programs.rule import Rules, merge


class Field(NamedTuple):
    """In `value`, `n` is a small number. In the rest, `@` is the field."""

    type: str
    value: str
    shown: str
    changes: tuple[str, ...] = ()


def _number(type_name: str) -> Field:
    return Field(type_name, f"{type_name}(n)", "int(@)",
                 (f"set @ += {type_name}(1);", f"set @ = {type_name}(dial);",
                  f"block {{ other = {type_name}(dial); swap(ref @, ref other); }}"))


BYTES = [_number("u8"), _number("i8"), Field("bool", "n % 2 == 0", "str(@)", ("set @ = not @;",))]
HALVES = [*BYTES, _number("u16"), _number("i16"),
          Field("(u8, u16)", "(u8(n), u16(n + 1))", "int(@.0) + int(@.1)", ("set @ = (3, 4);",))]
WORDS = [*HALVES, _number("f32"),
         Field("int", "n", "@", ("set @ += 1;", "store(ref @, @ + 2);")),
         Field("Opt<int>", "unless(n % 3 == 0, n)", "@.getOr(0)", ("set @ = Some(dial);",))]
_TEXT = Field("str", "newText(n)", "@", ('set @ = @ + "+";', "set @ = newText(dial);"))
IMMUTABLE = [
    *WORDS, _number("i64"), _number("float"), _TEXT, _TEXT,
    Field("Spot", "Spot(u8(n), float(n), 5)", "str(@)", ("set @ = Spot(1, @.x + 1.0, @.depth);",)),
    Field("Phase", "newPhase(n)", "str(@)", ("set @ = newPhase(dial);",)),
    Field("Opt<str>", "Some(newText(n))", '@.getOr("none")', ("set @ = None();",)),
    Field("#[]int", "newShared(n % 3 + 1)", "total(@)", ("set @ = newShared(2);",)),
    Field("Label", "labelled(newText(n))", "caption(@)", ("set @ = Numbered(dial);",)),
]
INLINE = [Field("Pair", "Pair(n, 2)", "@.left + @.right",
                ("set @.right += 1;", "store(ref @.left, 3);", "set @ = Pair(@.right, @.left);"))]
OWNING = [
    Field("List<int>", "newNumbers(n % 3)", "total(@)", ("@.add(dial);", "set @ = newNumbers(2);")),
    Field("[]int", "newArray(2)", "total(@)", ("set @[dial % 2] += 1;",)),
    Field("Item", "newItem(n)", "@.name", ("poke(@, dial);", "set @ = newChain(dial);")),
    Field("Shape", "newShape(n)", "weigh(@)", ("set @ = newShape(dial);",)),
]
# A list keeps its elements whole if they have one of these, or if these changes are made.
OBSTACLES = [
    Field("[#3]int", "[n, 1, 2]", "total(@)", ("set @[1] += 1;",)),
    Field("Opt<Loud>", "Some(newLoud(n))", "oneIf(@.isEmpty())", ("set @ = None();",)),
    _TEXT._replace(changes=("block { other = newText(1); swap(ref @, ref other); }",)),
]


class Family(NamedTuple):
    """How a struct is declared, and for each run of its fields, what they are drawn from."""

    head: str
    runs: Sequence[tuple[int, Sequence[Field]]]
    # Its drop may print, which nothing that runs before `main` may do.
    is_loud: bool = False

    @property
    def is_immutable(self) -> bool:
        return self.head.endswith("imm")


FAMILIES = {
    "Bytes": Family("struct $1", [(9, BYTES)]),
    "Halves": Family("struct $1", [(8, HALVES)]),
    "Words": Family("struct $1", [(7, WORDS), (1, INLINE)]),
    "Mixed": Family("struct $1", [(7, IMMUTABLE), (1, INLINE)]),
    "Owning": Family("struct $1", [(6, IMMUTABLE), (2, OWNING)], is_loud=True),
    "Laden": Family("struct $1", [(4, IMMUTABLE), (1, INLINE), (3, OWNING)], is_loud=True),
    "Awkward": Family("struct $1", [(7, IMMUTABLE), (1, OBSTACLES)], is_loud=True),
    "Constant": Family("struct $1 imm", [(8, IMMUTABLE)]),
}
# Each family has a struct for each of these, which is a part of the names of its rules.
VARIANTS = "ABCDEF"

# An index that no loop counts would keep the elements whole.
_AT_ONE = "foreach $bind:int7 in dial % 3..dial % 3 + 1"

# `~` is a change to some field of 5.
ACTIONS = {
    "foreach $bind:private5 in $4 { ~ }": 6,
    "foreach $bind:private5 in $4[1..3 + $slip] { ~ }": 2,
    "foreach $bind:int7 in 0..$4.len() + $slip { $new:private5 = $4[$7]; ~ }": 2,
    "foreach $bind:private5 in $4.filter(_ => dial < 4) { ~ }": 0.5,
    "foreach $bind:private5 in $4 { if $danger { $4.add($2(9)); } ~ if $4.len() > 9 { break; } }":
        0.3,
    "$free:private5 = $4.pop(); ~ $8(&$5); $4.add($move:5);": 2,
    "$free:private5 = $2(dial); ~ foreach $bind:int7 in 1..2 { swap(ref $5, ref $4[$7]); } ~"
    " $8(&$5);": 2,
    "$new:function9($4[1..]);⟦$attribute func $9($bind:private6 Span<$1>) { dial = 3;"
    " foreach $bind:private5 in $6 { ~ } }⟧": 2,
    "foreach $bind:private6 in $4 { $new:function9(dial, $6); }"
    "⟦$attribute func $9(dial int, $bind:private5 &$1) { ~ }⟧": 2,
    "foreach $bind:private6 in $4.chunks(2) { foreach $bind:private5 in $6 { ~ } }": 1,
}

RESHAPES: Rules = {"reshape": {
    "foreach $bind:int7 in 0..$manyIterations { $4.add($2($7)); } $4.truncate(6);": 2,
    "$4.add($2(dial));": 2, "$4.reserve(40);": 1, "$4.pop();": 1, "$8(&$4.pop());": 1,
    "$4.swap(0, dial % 3);": 2, "$4.reverse();": 1, "$8(&$4.swapRemove(dial % 3));": 1,
    "$8(&$4.set(dial, $2(7)));": 1, f"{_AT_ONE} {{ set $4[$7] = $2(8); }}": 1,
    f"{_AT_ONE} {{ $8($4[$7]); }}": 1, "$3($4[1..3 + $slip]);": 2,
    "$3($4.splitAt(dial % 3).1);": 1, "$3(same($4.span()).skip(1));": 1,
    "$new:counter7 = 0; $4.retain(_ => (set $7 = $7 + 1) != dial);": 1,
    "set $4 = relay($4);": 1, "set $4 = Some($4).get();": 0.5,
    "set $4 = $4.map(_ => $2(dial));": 0.5,
    "$4.append(foreach $bind:int7 in 0..3 { $2($7) });": 1,
    "$new:private6 = $4.drain(); $4.add($2(1)); $3($6); $4.append($6);": 1,
    "$new:private6 = []$1(3, $bind:int7 => { $2($7) }); $3($6);": 1,
    "$new:private6 = [$2(1), $2(2)]; $3($6);": 1,
    "if $danger { $4.clear(); }": 1, "if $rare { $returning return $result; }": 1, "$few": 1,
    "$4.insert(1, $2(4));": 0.3, "$8(&$4.remove(0));": 0.3, "$8($4[dial]);": 0.3,
    "$new:private6 = $4.span(); $4.add($2(3)); if $danger { $3($6); }": 0.3,
}}

_MAKINGS = {
    "foreach $bind:int7 in 0..$length + 1 { $2($7) }": 2,
    "$new:function9($length + 1)⟦$attribute func $9(count int) List<$1> { list = List<$1>();"
    " foreach n in 0..count { list.add($2(n)); } return list; }⟧": 2,
}

_CONSTANTS: dict[str, float] = {
    "$3($new:function9);⟦const $9 ReadOnlySpan<$1> = [$2(1), $2(2), $2(3)];⟧": 6,
    "$3($new:function9);⟦const $9 = #[]$1(4, n => $2(n));⟧": 3,
    "$4.add($new:function9); $8($9);⟦const $9 = $2(5);⟧": 3,
    "$4.addAll($new:function9);⟦const $9 ReadOnlySpan<$1> = [$2(1), $2(2)];⟧": 2,
    "$4[1..3].fill($2(dial));": 2, "$4[0..2].copyTo($4[1..3]);": 1,
}


def _draw_fields(name: str, family: Family) -> dict[str, Field]:
    dice = random.Random(name)
    fields = [dice.choice(choices) for count, choices in family.runs for _ in range(count)]
    dice.shuffle(fields)
    return {f"field{number}": field for number, field in enumerate(fields)}


def _declarations(family: Family, fields: dict[str, Field]) -> str:
    mark = "" if family.is_immutable else "!"
    members = " ".join(f"{name}{mark} {field.type};" for name, field in fields.items())
    values = ", ".join(f"block {{ n = seed + {offset}; {field.value} }}"
                       for offset, field in enumerate(fields.values()))
    shows = [f"say({field.shown.replace('@', f'each.{name}')});" for name, field in fields.items()]
    sweeps = " ".join(f"foreach each in all {{ {show} }}" for show in shows)
    return (f"$name:Type1$name:function2$name:function3$name:function8"
            f"⟦{family.head} {{ {members} }}⟧"
            f"⟦$attribute func $2(seed int) $1 {{ return $1({values}); }}⟧"
            f"⟦$attribute func $3(all ReadOnlySpan<$1>) {{ {sweeps} }}⟧"
            f"⟦$attribute func $8(each &$1) {{ {' '.join(shows)} }}⟧")


def _actions(name: str, family: Family, fields: dict[str, Field]) -> dict[str, float]:
    first_shown = fields["field0"].shown.replace("@", "$5.field0")
    measures = f"foreach $bind:private5 in $4 {{ str({first_shown}).len() }}"
    actions = {"$reshape": 25, f"say((parallel {measures}).sum());": 0.5}
    if not family.is_loud:
        actions["say($new:function9);⟦const $9 = $new:function0();⟧⟦func $0() int { $apart"
                " $free:private4 = foreach n in 0..20 { $2(n) }; $4.swap(0, 7);"
                f" return ({measures}).sum(); }}⟧"] = 1.5
    if family.is_immutable:
        return actions | _CONSTANTS
    return actions | {action.replace("~", f"$alter{name}"): weight
                      for action, weight in ACTIONS.items()}


def _rules_about(name: str, family: Family) -> Rules:
    fields = _draw_fields(name, family)
    changes = {change.replace("@", f"$5.{field_name}"): 1 / len(field.changes)
               for field_name, field in fields.items() for change in field.changes}
    step = f"block {{ $wideAction{name} }}"
    steps = {f"{step} {step} {step}": 2, f"{step} $iterate {{ $looped {step} }} {step}": 1}
    return {
        "wide": {f"block {{ {_declarations(family, fields)} $free:private4 = $wideList;"
                 f" $wideSteps{name} $3($4); }}": 1},
        f"wideSteps{name}": dict(steps),
        f"wideAction{name}": _actions(name, family, fields),
        f"alter{name}": changes,
    }


READING: Rules = {}

CHANGING = merge(
    {"statement": {"$wide": 8}, "wideList": dict(_MAKINGS)}, RESHAPES,
    *(_rules_about(name + variant, FAMILIES[name])
      for name, variant in product(FAMILIES, VARIANTS)))
