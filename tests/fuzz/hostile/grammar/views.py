"""Views of locals that are pointed elsewhere in branches, blocks and loops, while owners move.

`KIND` and `TYPE` are those of the locals that are viewed. 1 is always a view.
"""
from typing import NamedTuple

from fuzz.programs.kinds import KINDS
from fuzz.programs.rule import Rules, for_each, merge

# By kind, what a number is read with.
TARGETS = {"item": "weigh(&@)", "loud": "@.number", "numbers": "@.len()", "text": "weigh(@)",
           "ledger": "weigh(@.note)"}


class View(NamedTuple):
    """In these, `@` stands for the view, and `PLACE` for a place to show."""

    weight: float
    declarations: tuple[str, ...]
    repointings: tuple[str, ...]
    place: str


VIEWS = {
    "placeRef": View(6, ("@ = ref PLACE;",), ("set @ = ref PLACE;",), "@"),
    "placeSpan": View(1, ("@ = Span(ref PLACE);",), ("set @ = Span(ref PLACE);",), "@[0]"),
    "lens": View(2, ("@ = Lens(ref PLACE);",),
                 ("set @.target = ref PLACE;", "aim(ref @, ref PLACE);",
                  "set @ = Lens(ref PLACE);"), "@.target"),
    "keeper": View(1.5, ("@ = Keeper($KINDAnew, ref PLACE);",
                         "@ scoped Keeper<TYPE> = Keeper($KINDAnew, ref PLACE);"),
                   ("set @.target = ref PLACE;",), "@.target"),
}

STRUCTURE: Rules = {
    "assault": {"$owners $viewing": 1},
    "owners": {"$free:KIND = $KINDAnew; " * count: 1 for count in (2, 3)},
    "acts": {"$act": 2, "$act $act": 3, "$act $act $act": 1},
    "act": {
        "$reaim": 8, "$touch": 1, "$part": 2, "$free:KIND = $KINDAnew;": 0.5, "$statement": 0.2,
        "block { $acts }": 0.5, "if $toss { $acts }": 1,
        "if $toss { $acts } else { $acts }": 2, "if $toss { $part } else { $acts }": 1,
        "match dial % 3 { 0 => { $act } 1 => { $act } _ => { } }": 0.3,
        "foreach _ in 0..2 { $looped $acts }": 2,
        "foreach _ in 0..2 { $looped $act if $toss { $breaking $part break; } $act }": 0.5,
        "if $toss { $returning $act return Some(0); }": 0.2,
        "call((_ int) => { $reaim 0 }, 0);": 0.2,
    },
    "toss": {"dial & 1 == 0": 1, "dial & 2 == 0": 1},
    "part": {"drop($move:KIND);": 4, "$free:KIND = $move:KIND;": 1, "Some($move:KIND);": 0.5,
             "drop($cycle:KIND2); set $2 = $KINDAnew;": 0.5},
    "afterwards": {"": 1, "$part": 2},
    "shown": {"$old:KIND": 8, "$old:keeper.owned": 2, "pick($toss, ref $shown, ref $shown)": 0.5},
}


def _rules_about_view(kind: str, view: View, read: str) -> Rules:
    def pointing(forms: tuple[str, ...], name: str, place: str) -> dict[str, float]:
        return {form.replace("@", name).replace("PLACE", place): view.weight / len(forms)
                for form in forms}

    own_place = view.place.replace("@", "$1")
    other_place = view.place.replace("@", f"$other:{kind}")
    declare = pointing(view.declarations, f"$free:{kind}1", "$shown")
    return {
        "viewing": {f"{each} $acts $afterwards $touch{kind}": weight
                    for each, weight in declare.items()},
        # A view that is gone again may have passed on what it showed.
        "act": {f"block {{ {each} $passing{kind} }}": weight * 0.4
                for each, weight in declare.items()},
        f"passing{kind}": {
            f"$pass{kind} $pass{kind}": 1, f"if $toss {{ $pass{kind} }} $pass{kind}": 1,
            f"foreach _ in 0..2 {{ $looped $pass{kind} $pass{kind} }}": 2, "$acts": 1},
        f"pass{kind}": pointing(view.repointings, "$1", "$shown") | {
            each: weight * VIEWS[other].weight / 6 for other in VIEWS
            for each, weight in pointing(VIEWS[other].repointings, f"$other:{other}",
                                         own_place).items()},
        "reaim": pointing(view.repointings, f"$old:{kind}1", "$shown"),
        "shown": {other_place: view.weight / 2},
        f"touch{kind}": {f"say({read.replace('@', own_place)});": 1,
                         f"set {own_place} = $KINDAnew; say({read.replace('@', own_place)});": 2},
        "touch": {f"set {view.place.replace('@', f'$old:{kind}')} = $KINDAnew;": view.weight},
    }


def rules_about(target: str) -> Rules:
    rules = merge(STRUCTURE, *(_rules_about_view(kind, view, TARGETS[target])
                               for kind, view in VIEWS.items()))
    return {name: {rule.replace("TYPE", KINDS[target].type): weight
                   for rule, weight in for_each([target], each).items()}
            for name, each in rules.items()}
