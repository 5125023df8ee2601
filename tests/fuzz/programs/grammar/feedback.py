"""Loops in which pure code makes an object that the next iteration takes as frozen data.

Here 1 points to the last object, 2 is the next one, 3 the index and 4 what keeps them alive.
"""
from typing import NamedTuple

from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.kinds import KINDS
from fuzz.programs.rule import Rules, merge


class State(NamedTuple):
    """In these, `@` stands for the object or a pointer to it."""

    owner: str
    pointer: str
    borrow: str
    # The places of three numbers, and of one that varies with the index.
    parts: tuple[str, str, str]
    varying_part: str
    # Ways to declare 2 from the numbers 5, 6 and 7.
    makers: tuple[str, ...]


_ELEMENTS = ("@[0]", "@[1]", "@[2]")
_ARRAY_MAKERS = ("$free:array2 = []int(3); $2.push($5); $2.push($6); $2.push($7);",
                 "$free:array2 = []int(3, _ => 0); set $2[0] = $5; set $2[1] = $6; set $2[2] = $7;")
_LIST_MAKERS = ("$free:numbers2 = List<int>(4); $2.add($5); $2.add($6); $2.add($7);",)

STATES = {
    "Array": State("array", "view", "viewOf(&@)", _ELEMENTS, "@[$3 % 3]", _ARRAY_MAKERS),
    "ListView": State("numbers", "view", "viewOf(&@)", _ELEMENTS, "@[$3 % 3]", _LIST_MAKERS),
    "List": State("numbers", "numbersRef", "&@", _ELEMENTS, "@[$3 % 3]", _LIST_MAKERS),
    "Tally": State("tally", "tallyRef", "&@", ("@.counts[0]", "@.counts[1]", "@.total"),
                   "@.counts[$3 % 2]", ("$free:tally2 = Tally([$5, $6], $7);",)),
}

READING: Rules = {
    f"part{name}": {part.replace("@", "$1"): 1 for part in state.parts}
    for name, state in STATES.items()}


def _step(name: str, state: State) -> str:
    """Statements that declare 2, in pure code."""
    reads = " ".join(
        f"$new:counter{digit} = block {{ $peek {part.replace('@', '$1')} % 1000 }};"
        for digit, part in enumerate(state.parts, start=5))
    return f"{reads} MAKE $alter{name} $between"


def _rules_about(name: str, state: State) -> Rules:
    bodies = [_step(name, state).replace("MAKE", maker) for maker in state.makers]
    arguments = {f"{state.pointer}1": "$1", "int3": "$3"}
    steps = {f"pure block {{ $pure {body} $move:2 }}": 1.0 for body in bodies} | {
        outlined(arguments, f"{body} return $move:2;", True, state.owner, attribute): weight
        for body in bodies for attribute, weight in (("", 2), ("$attribute", 1))}

    owner_type = KINDS[state.owner].type
    first = f"$free:{state.owner}8 = ${state.owner}Anew;"
    keepers = {f"$new:private4 = []{owner_type}(100);": "$4.push($move:2);",
               f"$new:private4 = List<{owner_type}>();": "$4.add($move:2);",
               "": "set $var:8 = $move:2;"}
    shown = " ".join(f"say({part.replace('@', '$1')});" for part in state.parts)
    loops = {
        f"block {{ {first} {keeper} $free:{state.pointer}1 = {state.borrow.replace('@', '$8')};"
        f" foreach $bind:int3 in 0..$manyIterations {{ $looped $free:{state.owner}2 = $step{name};"
        f" set $var:1 = {state.borrow.replace('@', '$2')}; {keeping} $between }} {shown} }}": 1.0
        for keeper, keeping in keepers.items()}

    alterations = {f"set {state.varying_part.replace('@', '$2')} += 1;": 4.0} | {
        f"set {part.replace('@', '$2')} += block {{ $peek $part{name} }} % 7;": 0.5
        for part in state.parts}
    return {"feedback": loops, f"step{name}": steps, f"alter{name}": alterations}


CHANGING = merge({"statement": {"$feedback": 6}},
                 *(_rules_about(name, state) for name, state in STATES.items()))
