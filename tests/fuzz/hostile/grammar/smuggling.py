"""Pointers to fresh or isolated data that a callee, a drop or a bound keeps, out of plain sight.

1 is what keeps the pointer, 2 the isolate, and 3, 4 and 5 are declarations.
"""
from typing import NamedTuple

from fuzz.programs.rule import Rules, merge


class Stash(NamedTuple):
    """A place that can hold a pointer of any region. `store` puts one to `item` in `stash`."""

    declaration: str
    parameter: str
    argument: str
    store: str
    read: str
    is_view: bool = False


_POINTER = "Opt<&any'Item>"
_POINTING = "Some<&any'Item>(item)"

STASHES = {
    "Field": Stash(f"$name:Type4⟦struct $4 {{ last! {_POINTER}; }}⟧ $free:private1 = $4(None());",
                   "&$4", "&$1", f"set stash.last = {_POINTING};",
                   "if Some[kept] = $1.last { say(kept.value); }"),
    "Local": Stash(f"$free:private1 {_POINTER} = None();", f"ref {_POINTER}", "ref $1",
                   f"set stash = {_POINTING};", "if Some[kept] = $1 { say(kept.name); }"),
    "List": Stash("$free:private1 = List<&any'Item>();", "&List<&any'Item>", "&$1",
                  "stash.add(item);", "foreach kept in $1 { say(kept.value); }"),
    "View": Stash("$free:private1 = $new:function4;⟦const $4 ReadOnlySpan<int> = [0];⟧",
                  "r'ref ReadOnlySpan<int>", "ref $1", "set stash = item.extras.marks.slice(0);",
                  "say($1[0]);", is_view=True),
}

# Ways for what a call makes to end up in a new isolate. `@` is the call.
ENTRIES = {
    "$free:private2 = iso(@);": 2,
    "$free:private2 = '@;": 1,
    "$free:private2 = 'List<Item>(); $2.rw.add(@);": 3,
    "$free:private2 = 'newItem(1); set $2.rw.next = Some(@);": 2,
    "$free:private2 = 'newItem(1); made = @; set $2.rw.next = Some(made);": 1,
    "$free:private2 = 'newItems(1); block { opened = $2.rw; made = @; opened.add(made); }": 1,
}


def _made_by_callee(stash: Stash) -> dict[str, float]:
    regions = "<r' rw, f' rw>" if stash.is_view else ""
    callee = (f"$name:function3⟦$attribute func $3{regions}(stash {stash.parameter}) Item"
              " { made = newChain($digit); item = $partOfMade; $STORE return made; }⟧")
    return {f"{callee} {entry.replace('@', f'$3({stash.argument})')}": weight
            for entry, weight in ENTRIES.items()}


def _kept_from_opening(stash: Stash) -> dict[str, float]:
    """By a drop at the end of the opening, or by a bound that is called during it."""
    isolate = "$free:private2 = 'newChain($digit);"
    loan = "ref keeper.stash" if stash.argument.startswith("ref") else "keeper.stash"
    guard = (f"$name:Type5⟦ref struct $5 {{ item &any'Item; stash {stash.parameter}; }}⟧"
             "⟦func drop(self $5) { [item, stash] = self; $STORE }⟧")
    keeper = (f"$name:Type5$name:function3⟦ref struct $5 {{ stash! {stash.parameter}; }}⟧"
              f"⟦func keep(keeper ref $5, item &any'Item) {{ stash = {loan}; $STORE }}⟧"
              "⟦func $3<K allows ref>(keeper ref K, owner 'Item) 'Item"
              " where func keep(ref K, &any'Item) void"
              " { keep(ref keeper, owner.$permission); return owner; }⟧")
    return {
        f"{guard} {isolate} block {{ opened = $2.$permission;"
        f" _guard = $5($partOfOpened, {stash.argument}); }}": 3,
        f"{guard} {isolate} _ = $5($2.$permission, {stash.argument});": 1,
        f"{keeper} {isolate} block {{ keeper = $5({stash.argument});"
        " set $2 = $3(ref keeper, $2); }": 1,
    }


def _rules_about(name: str, stash: Stash) -> Rules:
    routes = _made_by_callee(stash)
    # No field can be a `ref` to a view.
    if not stash.is_view:
        routes |= _kept_from_opening(stash)
    return {
        "assault": {f"{stash.declaration} $route{name} {stash.read}": 2},
        f"route{name}": {route.replace("STORE", f"store{name}") + " $few $isolateEnds": weight
                         for route, weight in routes.items()},
        f"store{name}": {stash.store: 4, f"if item.value > 0 {{ {stash.store} }}": 1,
                         "say(item.value);": 1},
    }


THROUGH_BOUNDS: Rules = {
    "assault": {
        # The bound gives back its argument inside a `T`, which outlives the isolating.
        "$name:function3⟦func $3<r' rw, f' rw, T>(kept &r'List<T>) 'Item"
        " where $purity func nextOf(&Item) T"
        " { made = newChain(1); kept.add(nextOf(&made)); return iso(made); }⟧"
        " $free:private1 = List<&Item>(); $free:private2 = $3(&$1);"
        " $few $isolateEnds say($1[0].value);": 2,
        # The bound gives a place in its argument, in which to leave the pointer.
        "$name:Type4$name:function3⟦struct $4 { last! Opt<&any'Item>; }⟧"
        "⟦pure func logOf(log &$4) &$4 { log }⟧"
        "⟦func $3<r' rw, f' rw, T>(owner &r'T) 'Item where $purity func logOf(&r'T) &r'$4"
        " { made = newChain(1); set logOf(owner).last = Some<&any'Item>($partOfMade);"
        " return iso(made); }⟧ $free:private1 = $4(None()); $free:private2 = $3(&$1);"
        " $few $isolateEnds say($1.last.get().value);": 2,
        # The pointer that the bound gave back writes what another parameter has frozen.
        "$name:function3$name:function5⟦$attribute func $5<i' imm, T copy>(item &i'Item, other T)"
        " int where func pester(T) int"
        " { before = item.value; pester(other); return 50 + item.value - before; }⟧"
        "⟦func $3<T copy>(_ Opt<T>) int where $purity func nextOf(&Item) T, func pester(T) int"
        " { made = newItem($digit); other = nextOf(&made); return $5(&made, other); }⟧"
        " $few say($3(None<&Item>()));": 2,
        # The bound is given a view of an opened isolate, and keeps it.
        "$name:Type4$name:function3⟦ref struct $4 { view! ReadOnlySpan<int>; }⟧"
        "⟦func keep(keeper ref $4, view ReadOnlySpan<int>) { set keeper.view = view; }⟧"
        "⟦func $3<K allows ref>(keeper ref K, dock &Dock)"
        " where func keep(ref K, ReadOnlySpan<int>) void"
        " { keep(ref keeper, dock.berth.$permission.extras.marks); }⟧"
        " $free:private1 = $4($new:function5);⟦const $5 ReadOnlySpan<int> = [0];⟧"
        " $free:private2 = newDock(1); $3(ref $1, &$2); $few $isolateEnds say($1.view[0]);": 2,
    },
    "purity": {"pure": 4, "": 1},
}

RULES = merge(THROUGH_BOUNDS, *(_rules_about(name, stash) for name, stash in STASHES.items()), {
    "partOfMade": {"&made": 3, "nextOf(&made)": 1},
    "partOfOpened": {"opened": 3, "nextOf(opened)": 1},
    "isolateEnds": {"drop($move:2);": 3, "drop(viaTask($move:2));": 1, "": 1},
})
