"""Pointers that try to reach another task, or to get round a lock.

1 points to an item that stays behind, and 2 is what is sent.
"""
from fuzz.programs.rule import Rules

# Values that lead to 1, and that can be made in a pure block.
_CARRIERS = ("Cannon($1, 1)", "Link($1)", "listOf($1)", "Holder(&&$1)", "Holder(Some(($1, 1)))",
             "Bumper(&&$1)", "watcher($1)", "Deferred<Item>($1)", "toErrand($1)",
             'linked("far", None(), Some($1))')
_INSIDE_SHIP = {"engineRef": ("&$2.main", "$2.spare.getOr(&$2.main)"), "span": ("$2.hold.span()",),
                "numbersRef": ("&$2.hold",), "slot": ("ref $2.main.power",),
                "bytes": ("bytesOf($2.name)",)}

# A way to lock a ship, with `@` for the lambda.
_LOCKINGS = ("$new:private4 = Mutex($shipAnew); @",
             "$new:private4 = handle($shipAnew); defer drop($4.take()); @")

RULES: Rules = {
    "assault": {
        "$free:item8 = $itemAnew; $new:ref1 = &$8; $free:private2 = $cargo; $dispatch"
        " say($8.value);": 6,
        **{locking.replace("@", "$aroundLock"): 1 for locking in _LOCKINGS},
        **{f"$free:ship2 = $shipAnew; $free:private3 = {pointer}; $dispatch"
           f" $new:{kind}2 = {'ref ' * (kind == 'slot')}$3; $use{kind}": 0.3
           for kind, pointers in _INSIDE_SHIP.items() for pointer in pointers},
    },
    "cargo": {"$carrier": 4, "'$carrier": 4, "Some($cargo)": 1, "listOf($cargo)": 1,
              "Holder($cargo)": 1, "($cargo, 1)": 1, "'listOf($cargo)": 1, "Mutex($cargo)": 0.5,
              "'Cannon(lastIn($1), 1)": 0.5, "$innocent": 2},
    "carrier": dict.fromkeys(_CARRIERS, 1),
    "innocent": {"$shipAnew": 1, "$dockAnew": 1, "'newLoud(1)": 1, "$1.name": 1, "$shapeAnew": 1},
    "dispatch": {
        "drop($courier($2));": 6, "_ = spawn same($2);": 2,
        "say(Mutex(0).with(count => { drop($2); count }));": 2,
        "say(Mutex(0).with(count => { _ = &$2; count }));": 1,
        "$new:function5($2);⟦func $5<T$promise>(value T) { drop($courier(value)); }⟧": 2,
        "$new:function5($2);⟦func $5<T$promise>(value T) { drop($courier('listOf(value))); }⟧": 1,
    },
    "promise": {"": 1, " send": 2, " local": 1},
    "aroundLock": {
        **{f"$new:{kind}2 = $4.with(ship => {pointer.replace('$2', 'ship')}); $use{kind}": 1
           for kind, pointers in _INSIDE_SHIP.items() for pointer in pointers},
        "$free:ship5 = $shipAnew; $free:engineRef3 = &$5.main; $4.with($bind:private2 =>"
        " { $underLock }); say($3.power);": 8,
        "say($4.with(ship => { engine = &ship.main; same<func() int>(() => engine.power) })());": 1,
    },
    "underLock": {"set $3 = &$2.main;": 1, "set $2.main.power = $3.power;": 1, "set $2 = $5;": 1,
                  "swap(ref $2, ref $5);": 1, "set $5.main.power = 2;": 1,
                  "drop($courier(set $2 = $5));": 1},
}
