"""Frozen and fresh pointers that go through functions whose regions are all inferred.

Every function takes two pointers, does some deeds with them, and gives one back.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

_TWO_ITEMS = {"ref1": "$pointer", "ref2": "$pointer"}
_BODIES = ("$deeds return $pointer;", "return $pointer;",
           "if dial < 2 { return $9(dial + 1, $2, $1); } $deeds return $pointer;",
           "if dial < 2 { $deed return $9(dial + 1, $pointer, $pointer); } return $1;")

_VISIT = ("$new:function3(dial, $pointer, $pointer, ($bind:ref &Item) => { $deed });"
          "⟦func $3<F allows ref>(dial int, $bind:ref1 &Item, $bind:ref2 &Item, visit &F)"
          " where func(&F, &Item) void { $apart visit($pointer); }⟧")

RULES: Rules = {
    "assault": {
        "$free:item8 = $itemAnew; $free:ref = &$8; $freezer { $free:item7 = $itemAnew;"
        " $free:ref = &$7; $deeds say(0); } say($8.value);": 6,
        "$free:item8 = $itemAnew; $new:function3(dial, &$8); say($8.value);"
        "⟦func $3<r' $guarantee>(dial int, $bind:ref &r'Item)"
        " { $apart $free:item7 = $itemAnew; $free:ref = &$7; $deeds }⟧": 3,
        "$free:isolate8 = $isolateAnew; $free:item7 = $itemAnew; $free:ref = &$7;"
        " block { $free:ref = $8.imm; $deeds }": 1,
        "$free:ship = $shipAnew; $free:ship = $shipAnew; $free:private1 = &$old:ship;"
        " if $flag { set $1 = &$old:ship; } matchPower($someShip, $someShip);": 1,
    },
    "freezer": {"pure block": 3, "parallel foreach _ in 0..2": 1},
    "guarantee": {"imm": 1, "": 1},
    "someShip": {"&$old:ship": 4, "$1": 1, "same(&$old:ship)": 1},
    "pointer": {
        "$old:ref": 16, "lastIn($pointer)": 1, "either($flag, $pointer, $pointer)": 1,
        "peerOf($pointer)": 1, "listOf($pointer)[0]": 0.5, "lock(&&$pointer).get()": 0.5,
        "Cannon($pointer, 1).target": 0.5,
        **{outlined(_TWO_ITEMS, body, is_pure=False, result="ref"): 1 for body in _BODIES},
    },
    "deeds": {"$deed": 3, "$deed $deed": 2},
    "deed": {
        outlined(_TWO_ITEMS, "$deeds return 0;", is_pure=False) + ";": 10, _VISIT: 2,
        "poke($pointer, 7);": 6, "say(peekLast($pointer));": 2, "absorb($pointer, $pointer);": 2,
        "befriend($pointer, $pointer);": 2, "$free:ref = $pointer;": 3,
        "set $var:ref = $pointer;": 2, "swap(ref $var:ref, ref $var:ref);": 1,
        "defer cut($old:ref);": 1, "drop(Bumper(&&$pointer));": 1, "pesterAny($pointer);": 1,
        "perform(Deferred<Item>($pointer));": 1, "say(watcher($pointer)(1));": 1,
        "callLent((_ int) => { $deed 0 });": 1, "call((_ int) => { $deed 0 }, 0);": 1,
        "set $pointer.extras.marks.slice(0).asBytes()[0] = 1;": 1,
        "$pointer.extras.marks.parallelSort();": 0.5,
        "$new:ref1 = $pointer; $new:private2 = 'Cannon($1, 7); fire($2.imm);": 1,
    },
}
