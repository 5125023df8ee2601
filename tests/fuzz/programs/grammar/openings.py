"""Isolates in fields and elements, opened for a call, a statement, a loop or a block."""
from fuzz.programs.rule import Rules

# The rest of a block, where 1 is an opening. `$pure` gives what is declared there a region of its
# own, and a second one freezes that.
WRITING_INSIDE = "block { $pure $new:ref = $1; $body $body }"
_READING_INSIDE = "block { $pure $new:ref = $1; block { $pure $body $body } }"

READING: Rules = {
    "statement": {"$opened": 4},
    "keptIsolate": {"$old:dock.berth": 3, "$old:dock.fleet[$index]": 1, "$old:isolates[$index]": 2},
    "reading": {"$keptIsolate.imm.value": 1, "peekLast($keptIsolate.imm)": 1},
    "text": {"$keptIsolate.imm.name": 0.5},
    "opened": {
        f"block {{ $new:opening1 = $keptIsolate.imm; {_READING_INSIDE} }}": 2,
        f"if Some[$bind:opening1] = &$keptIsolate.imm.next {{ {_READING_INSIDE} }}": 1,
        "foreach $bind:text in $keptIsolate.imm.extras.tags { $looped $body }": 1,
    },
}

CHANGING: Rules = {
    "statement": {"$opened": 3, "$oneWay": 2},
    "opened": {
        f"block {{ $new:opening1 = $keptIsolate.rw; {WRITING_INSIDE} }}": 4,
        f"$new:opening2 = $isolate; block {{ $new:opening1 = $2.rw; {WRITING_INSIDE} }}"
        " $new:isolate = $move:2;": 2,
        "foreach ref $bind:private2 in $old:isolates"
        f" {{ $looped $new:opening1 = $2.rw; {WRITING_INSIDE} }}": 1,
        "set $keptIsolate.rw.value = $int % 100;": 1, "cut($keptIsolate.rw);": 1,
        "set $keptIsolate = $isolate;": 1,
        # The lambda runs, and the deferred statement, while the isolate is open.
        "block { $new:private1 = $keptIsolate.rw; $new:private2 = watcher($1);"
        " defer poke($1, $digit); say($2(1)); }": 1,
        "$new:dock2 = $dock; block { $new:opening1 = $2.$berth.$permission; $breach"
        " say($1.value); }": 5,
    },
    "permission": {"rw": 1, "imm": 1},
    "berth": {"berth": 1, "fleet[2]": 1},
    # What happens to the dock 2 while one of its isolates is open.
    "breach": {"if $danger { $intrusion }": 3, "defer { if $danger { $2.fleet.clear(); } }": 1,
               "$2.fleet.reverse(); grow(&$2.fleet, $isolateAnew); $2.fleet.reserve(20);": 1},
    "intrusion": {
        "say($2.$berth.$permission.value);": 4, "set $2.$berth = $isolateAnew;": 1,
        "$2.fleet.clear();": 1, "$new:item Item = $2.fleet.pop();": 1,
        "$2.fleet.add($courier($2.fleet.pop()));": 1,
        "parallel foreach ref $bind:private3 in $2.fleet { cut($3.rw); }": 0.5,
    },
    "isolate": {"$old:isolates.pop()": 0.5, "(set $old:dock.berth = $isolateAnew)": 0.5},
    "oneWay": {
        "$new:ref1 = $ref; $new:private2 = 'Cannon($1, $digit); $shot $body $shot": 3,
        "$new:itemsRef1 = $itemsRef; $new:private2 = 'newRefs($1); $body"
        " foreach $bind:private3 in $2.imm { poke($3, $3.value + 1); }": 1,
    },
    "shot": {"fire($2.imm);": 2, "set $2.rw.power += 1; fire($2.imm); say($1.value);": 1,
             "say($2.imm.target.value);": 1, "set $2.rw.target = $1;": 1},
}
