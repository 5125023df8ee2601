"""Parallel loops that write, whose iterations try to reach more than their own elements.

7 and 8 own the arrays, 1 is another way to one of them, and 2 is an iteration's own element.
"""
from fuzz.programs.rule import Rules, merge

# By how the alias is made, the place that it reaches.
ALIASES = {
    "$elements": "$1[0]", "ref $elements[1]": "$1", "Cursor($elements, 0)": "$1.numbers[0]",
    "Some($elements)": "$1.get()[0]", "($elements, 1)": "$1.0[0]",
    "Lens(ref $elements[1])": "$1.target", "$elements.asBytes().castTo<int>()": "$1[1]",
    "&$7": "$1.extras.marks[1]", "&&$7": "lock($1).get().extras.marks[0]",
    "listOf(&$7)": "first(&$1[0].extras.marks)", "&$8": "$1[1]", "Holder(&$8)": "$1.held.span()[0]",
}

# What an iteration does with the place `@`.
REACHES = {"set $2 += @;": 6, "set @ = 1;": 1, "set $2 += call((_ int) => @, 0);": 1,
           "store(ref $2, same(@));": 1, "defer set $2 += @;": 1,
           "set $2 += (parallel foreach _ in 0..2 { @ })[0];": 1}

# Loops that run `@` for each element.
LOOPS = {
    "parallel foreach ref $bind:private2 in $elements { @ }": 4,
    "parallel foreach [_, $bind:private3] in $elements.parts(2)"
    " { foreach ref $bind:private2 in $3 { @ } }": 2,
    "parallel foreach [_, $bind:private3] in $elements.parts(2)"
    " { parallel foreach ref $bind:private2 in $3 { @ } }": 1,
    "$elements.parallelSortBy((a, b) => { $new:private2 = a; @ $2 % 3 < b % 3 });": 1,
}


def _rules_about(number: int, alias: str, place: str) -> Rules:
    name = f"reach{chr(ord('A') + number)}"
    # A lambda that was made before the loop has been checked as ordinary code.
    early = f"$new:action4 = () => {place}; " + next(iter(LOOPS)).replace("@", "set $2 += $4();")
    loops = {loop.replace("@", f"${name}"): weight for loop, weight in LOOPS.items()} | {early: 1}
    return {"aliased": {f"$new:private1 = {alias}; {loop}": weight
                        for loop, weight in loops.items()},
            name: {reach.replace("@", place): weight for reach, weight in REACHES.items()}}


NUMBERS: Rules = {
    "assault": {"$free:item7 = $itemAnew; $free:numbers8 = $numbersAnew; $sharing"
                " say(total(&$7.extras.marks) + total(&$8));": 2},
    "elements": {"$7.extras.marks.slice(0)": 2, "$8.span()": 2, "$8[1..4]": 1},
    "sharing": {
        "$aliased": 12,
        "$free:span1 = $elements; parallel foreach [_, $bind:span2] in $elements.parts(2)"
        " { $keeping } say($1[0]);": 2,
    },
    "keeping": {"set $1 = $2;": 1, "$2.copyTo($1);": 1, "$1[0..1].copyTo($2);": 1,
                "set $2[0] = $8.len();": 1, "$8.pop();": 1, "$body": 3},
}

# Here 2 is an isolate, or else an element that no loop may write.
OWNERS: Rules = {
    "assault": {"$free:item7 = $itemAnew; $new:ref6 = &$7; $free:dock8 = $dockAnew;"
                " $new:private1 = &$8; $ownersLoop say($7.value + $8.fleet[0].imm.value);": 1},
    "ownersLoop": {
        "parallel foreach ref $bind:private2 in $8.fleet { $withIsolate }": 8,
        "$new:private3 = $8.fleet.span(); parallel foreach [_, $bind:private4] in $3.parts(2)"
        " { foreach ref $bind:private2 in $4 { $withIsolate } }": 3,
        "$new:private4 = [$isolateAnew, $isolateAnew]; $new:private3 = $4.slice(0);"
        " parallel foreach ref $bind:private2 in $3 { $withIsolate say($4[0].imm.value); }": 2,
        "block { $new:private3 = $8.fleet[1].$permission;"
        " parallel foreach ref $bind:private2 in $1.fleet { poke($2.$permission, $3.value); } }": 2,
        "$new:private3 = foreach _ in 0..2 { 'Cannon($6, 1) };"
        " parallel foreach ref $bind:private2 in $3 { $withCannon }": 2,
        "$new:private3 = [$6, $6]; parallel foreach ref $bind:private2 in $3 { poke($2, 1); }": 1,
    },
    "withIsolate": {
        "poke($2.$permission, $6.value);": 2, "befriend($2.rw, $6);": 1, "befriend($6, $2.rw);": 1,
        "absorb($2.rw, $1.$berth.$permission);": 3, "set $2 = $isolateAnew;": 1,
        "swap(ref $2, ref $1.$berth);": 1, "set $2.rw.name = $6.name + $1.berth.imm.name;": 2,
        "set $2 = $courier(set $2 = $isolateAnew);": 1, "set $2.rw.value = $1.fleet.len();": 1,
        "$new:item Item = set $2 = $isolateAnew; $few": 1, "$free:ref = $2.$permission; $body": 3,
    },
    "withCannon": {"fire($2.imm);": 2, "set $2.rw.power = $2.imm.target.value;": 1,
                   "set $2.rw.target.value += 1;": 1,
                   "$new:item = newItem(1); set $2.rw.target = $ref;": 1},
}

RULES = merge(NUMBERS, OWNERS,
              *(_rules_about(number, *each) for number, each in enumerate(ALIASES.items())))
