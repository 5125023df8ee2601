"""Openings that last, whose pointers and owners are mixed with those outside."""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

# What may keep something of an isolate's, and then the uses that show whether it has.
_KEEPERS = ("$free:item1 = $itemAnew; $free:ref2 = &$1; $free:weak3 = &&$1;"
            " $free:refs4 = listOf($2); $free:maybe5 = $maybeAnew; $free:callback6 = watcher($2);"
            " $free:span7 = $1.extras.marks.slice(0);")
_USES = ("say(peerOf(&$1).value + $2.value + lock($3).getOr($2).value + $4.last().value"
         " + $5.getOr($2).value + $6(0) + $7[0]);")

RULES: Rules = {
    "assault": {
        "$free:isolate = $isolateAnew; $free:dock = $dockAnew;"
        f" $free:isolatedItems = $isolatedItemsAnew; {_KEEPERS} $scene {_USES}": 1},
    "isolatePlace": {"$old:isolate": 2, "$old:dock.berth": 2, "$old:dock.fleet[dial % 2]": 1},
    "scene": {
        "block { $free:ref = $isolatePlace.$permission; $acts }": 8,
        "foreach $bind:ref in $old:isolatedItems.$permission { $looped $acts }": 2,
        "if Some[$bind:ref] = &$isolatePlace.$permission.next { $acts }": 2,
        "match &$isolatePlace.$permission.next { Some[$bind:ref] => { $acts } None[] => { } }": 1,
        "foreach _ in 0..2 { $looped $act $free:ref = $isolatePlace.$permission; $act }": 2,
        "foreach ref $bind:private8 in $old:dock.fleet { $looped $free:ref = $8.$permission;"
        " $acts }": 1,
        "set $var:ref = block { $free:ref = $isolatePlace.$permission; $either };": 1,
        "call((_ int) => { $free:ref = $old:dock.berth.$permission; $acts 0 }, 0);": 1,
        "pure block { $free:ref = $old:dock.berth.$permission; say($either.value); $few }": 1,
        "$new:ref8 = $either; $new:private9 = 'Cannon($8, 1);"
        " block { $free:ref = $isolatePlace.$permission; $reloading } fire($9.imm);": 2,
        "set $var:ref = $new:function9(dial, &$old:dock, $either);"
        "⟦func $9(dial int, $bind:dock &Dock, $bind:ref &Item) &Item"
        " { $apart $free:ref = $old:dock.berth.$permission; $acts return $either; }⟧": 2,
    },
    "reloading": {"set $9.rw.target = $either;": 2, "set $9 = 'Cannon($old:ref, 2);": 1,
                  "set $var:ref = $9.imm.target;": 1, "befriend($9.imm.target, $either);": 1},
    "either": {"$old:ref": 10, "nextOf($either)": 2, "lastIn($either)": 1, "same($either)": 1,
               "either($flag, $either, $either)": 1, "peerOf($either)": 1,
               "$isolatePlace.$permission": 0.5},
    "acts": {"$act": 3, "$act $act": 2},
    "act": {
        "set $var:ref = $either;": 3, "set $var:weak = &&$either;": 1,
        "befriend($either, $either);": 3, "grow(&$old:refs, $either);": 2,
        "set $var:callback = watcher($either);": 1,
        "set $var:span = $either.extras.marks.slice(0);": 1,
        "set $var:maybe = take(ref $either.next);": 2,
        "set $either.next = take(ref $var:maybe);": 2,
        "set $either.next = Some(newItem(1));": 1,
        "set $either.next = Some(linked($text, None(), Some($either)));": 1,
        "$free:item8 = newItem(1); $free:ref = &$8;": 1, "$free:maybe = take(ref $either.next);": 1,
        # To swap `next` could make an item own itself, which is a leak that the language allows.
        "swap(ref $either.extras, ref $either.extras);": 2,
        "poke($either, 7);": 1, "defer befriend($old:ref, $old:ref);": 1,
        "$new:guard = Bumper(&&$either);": 0.5, "set $isolatePlace = $isolateAnew;": 1,
        "drop($move:isolate);": 0.5, "drop($move:dock);": 0.5,
        "set $cycle:dock8 = $courier($8);": 0.5, "$scene": 2, "$statement": 1,
        outlined({"ref1": "$either", "ref2": "$either"}, "$acts return 0;", is_pure=False) + ";": 3,
    },
}
