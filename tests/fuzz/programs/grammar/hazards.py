"""Pointers that go stale on purpose: one is taken, its target goes, and it is used again.

Here 1 is the owner, and 2 the pointer.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.kinds import KINDS, POINTERS, SENDABLE
from fuzz.programs.rule import Rules, merge

# By the owner's kind, the pointers into it: the kind of each, and how it is taken.
POINTERS_INTO = {
    "item": [("ref", "&$1"), ("ref", "nextOf(&$1)"), ("slot", "ref $1.value"),
             ("slot", "ref $1.extras.pair.right"), ("bytes", "bytesOf($1.name)"),
             ("span", "$1.extras.marks.slice(0)")],
    "items": [("ref", "$1[$1.len() - 1]"), ("ref", "nextOf($1[2])"), ("itemsRef", "&$1"),
              ("slot", "ref $1[2].value"), ("bytes", "bytesOf($1[2].name)")],
    "loud": [("ref", "&$1.item"), ("ref", "nextOf(&$1.item)")],
    "holder": [("ref", "&$1.held.item")],
    "maybe": [("ref", "$1.getOr($ref)")],
    "numbers": [("span", "$1.span()"), ("view", "viewOf($1[1..3])"), ("numbersRef", "&$1"),
                ("slot", "ref $1[$1.len() - 1]"), ("cursor", "Cursor(&$1, 0)")],
    "array": [("span", "$1.slice(0)"), ("slot", "ref $1[$1.len() - 1]")],
    "pairs": [("slot", "ref $1[$1.len() - 1].right"), ("slot", "ref $1[2].left"),
              ("span", "$1.span().asBytes().castTo<int>()")],
    "ship": [("engineRef", "&$1.main"), ("engineRef", "$1.spare.getOr(&$1.main)"),
             ("slot", "ref $1.main.power"), ("span", "$1.hold.span()"),
             ("bytes", "bytesOf($1.name)")],
    "words": [("bytes", "bytesOf($1[$1.len() - 1])")],
    "rows": [("span", "$1[2].span()"), ("numbersRef", "$1[2]")],
    "table": [("slot", "ref $1.getOrAdd(2, 0)")],
    "shape": [("shapeRef", "&$1")],
    "circle": [("shapeRef", "asShape(&$1)"), ("shapeRef", "relay(asShape(&$1))"),
               ("slot", "ref $1.radius")],
    "text": [("bytes", "bytesOf($1)"), ("bytes", "bytesOf($1)[1..3]")],
    "shared": [("view", "viewOf($1)")],
    "tree": [("treeRef", "leftOf(&$1)"), ("slot", "ref leftOf(&$1).value")],
    # The block ends the copy of the name, which leaves the isolate to keep its bytes alive.
    "isolate": [("bytes", "block { $new:text3 = nameOf($1.imm); bytesOf($3) }"),
                ("bytes", "block { $new:text3 = nameOf($1.rw); bytesOf($3)[1..4] }")],
}

_SHRINKING = {"$1.pop();": 1, "$1.clear();": 0.5, "$1.truncate(1);": 0.5, "$1.remove(0);": 2,
              "$1.reserve(20);": 1}
# By the owner's kind, the ways to free some of it, besides dropping or replacing the whole.
SPOILERS: Rules = {
    "item": {"cut(&$1);": 1, "set $1.next = None();": 1, "set $1.name = newText($digit);": 1,
             "set $1.extras.marks = newArray(4);": 1, "[_, _, _, $new:maybe, _] = $move:1;": 1},
    "items": _SHRINKING | {
        "disturb(newShape(1), &$1);": 1, "drop(Sweeper(&&$1));": 1,
        "block { $new:guard = Sweeper(&&$1); }": 1, "$1.set(2, newItem($digit));": 1,
        "perform(Deferred<List<Item>>(&$1));": 1, "pesterAny(&$1);": 1,
        "discardResult(() => { $captured Sweeper(&&$1) });": 1},
    "loud": {"destruct $move:1;": 1},
    "holder": {"exchange(&$1, newLoud($digit));": 2},
    "maybe": {"take(ref $var:1);": 1},
    "numbers": _SHRINKING | {"grow(&$1, 1); grow(&$1, 2);": 1},
    "array": {"$1.pop();": 2},
    "pairs": _SHRINKING,
    "words": _SHRINKING | {"set $1[$1.len() - 1] = newText($digit);": 2},
    "rows": {"$1.set(2, newNumbers(2));": 2, "$1[2].pop();": 1, "$1.pop();": 1},
    "table": {"$1.remove(2);": 1, "fill(&$1, 40);": 2},
    "circle": {"[_] = $move:1;": 2, "toShape($move:1);": 1},
    "ship": {"set $1.spare = None();": 1, "_ = spawn refit($move:1);": 1},
    "tree": {"set $1.branch = Bare();": 2},
    "isolate": {"block { $new:item Item = $move:1; }": 2, "renameAndSay($1.rw, newText(1));": 1},
}

# By the pointer's kind.
READS = {
    "ref": ["say($2.value);", "say($2.name);", "say(weigh($2));"],
    "itemsRef": ["say($2.len());", "say($2[0].value);"],
    "numbersRef": ["say($2.len());", "say($2[0]);"],
    "shapeRef": ["say(weigh($2));"],
    "engineRef": ["say($2.power);"],
    "treeRef": ["say($2.value);", "say(weigh($2));"],
    "slot": ["say($2);", "say(same($2) + 1);"],
    "span": ["say($2[$2.len() - 1]);", "say(total($2));"],
    "view": ["say($2[1]);", "say(total($2));"],
    "bytes": ["say(ascii($2[1]));"],
    "cursor": ["say($2.numbers[0]);"],
}
WRITES = {"ref": "set $2.value += 1;", "span": "set $2[0] += 1;", "slot": "set $var:2 += 1;"}

# What happens once the pointer is taken.
PLOTS = {
    "$few USE SPOIL $few if $danger { USE }": 4,
    "USE if $danger { SPOIL } $few USE": 3,
    "if $danger { SPOIL } else { USE } USE": 1,
    "USE foreach _ in 0..2 { $looped USE $few if $danger { SPOIL } }": 3,
    "$new:counter3 = 0; while $3 < 2 { $looped set $3 += 1; if $3 == 2 and $danger { USE }"
    " if $3 == 1 { SPOIL } }": 1,
    "USE call((_ int) => { $captured SPOIL 0 }, 0); if $danger { USE }": 1.5,
    "$new:action3 = (_ int) => { $captured USE 0 }; $3(0); SPOIL if $danger { $3(0); }": 1,
    "pure block { $pure $peek USE } SPOIL if $danger { pure block { $pure $peek USE } }": 1,
}

# By the owner's kind, statements that it is spoiled in the middle of, where ZERO is evaluated.
INTERRUPTED = {
    "item": ["poke(nextOf(&$1), ZERO);", "say($1.extras.marks[ZERO]);", "sayBoth($1.name, ZERO);",
             "set $1.extras.marks[ZERO] += 1;", "say(ascii($1.name[ZERO]));",
             "set nextOf(&$1).value += ZERO;", "say($1.name + newText(ZERO));"],
    "items": ["say($1[2 + ZERO].name);", "poke($1[2], ZERO);", "sayBoth($1[2].name, ZERO);",
              "say($1[2].extras.marks[ZERO]);", "foreach $bind:ref3 in $1 { $looped"
              " say($3.value + ZERO + $3.value); }"],
    "numbers": ["say($1[2 + ZERO]);", "set $1[2 + ZERO] = 1;", "set $1[2] += ZERO;",
                "say(total($1[ZERO..3]));", "store(ref $1[2], ZERO);",
                "foreach ref $bind:slot3 in $1 { $looped say($3 + ZERO + $3); }"],
    "array": ["say($1[2 + ZERO]);", "set $1[2 + ZERO] += 1;", "store(ref $1[2], ZERO);"],
    "pairs": ["set $1[2 + ZERO].left = 1;", "swap(ref $1[2], ref $1[ZERO]);"],
    "words": ["sayBoth($1[2], ZERO);", "set $1[2 + ZERO] = newText(1);", "say($1[2][ZERO..3]);",
              "foreach $bind:text3 in $1 { $looped sayBoth($3, ZERO); }"],
    "rows": ["say($1[2][ZERO]);", "set $1[2][2 + ZERO] += 1;", "grow($1[2], ZERO);"],
    "maybe": ["if Some[$bind:ref3] = &$1 { say(ZERO + $3.value); }"],
    "text": ["sayBoth($1, ZERO);", "say(ascii($1[ZERO]));", "say($1 + newText(ZERO));",
             "foreach $bind:byte3 in bytesOf($1) { $looped say(ZERO + ascii($3)); }"],
    "shared": ["say($1[ZERO]);", "foreach $bind:int3 in $1 { $looped say(ZERO + $3); }"],
}

# The pointer itself changes, so what is known of it must not last. 3 is already stale.
SWITCHES: Rules = {
    "switch": {"$new:stale3 = block { $new:item4 = $itemAnew; &$4 }; $new:ref2 = $ref; $useref"
               " if $danger { $repoint } $useref": 1},
    "repoint": {
        "set $var:2 = $3;": 3,
        "swap(ref $var:2, ref $var:3);": 3,
        "call((_ int) => { $captured set $var:2 = $3; 0 }, 0);": 1,
        "set $var:2 = relay($3);": 2,
        "set $var:2 = if $flag { $3 } else { same($3) };": 1,
        "set $old:item4.peer = Some($3); if Some[$bind:ref5] = $4.peer { set $var:2 = $5; }": 1,
    },
}

# A copy of a string must keep it alive.
COPIES: Rules = {"copy": {
    "$new:text1 = newText($int); $new:text2 = $1; set $var:1 = $text; $few say($2);": 1,
    "$new:item1 = $item; $new:text2 = $1.name; $spoilitem $few say($2);": 2,
    "$new:words1 = $words; $new:text2 = $1[2]; $spoilwords $few say($2);": 2,
    "$new:item1 = $item; renameAndSay(&$1, $1.name);": 0.5,
}}


def _plots_in_callee(owner: str, pointer: str) -> dict[str, float]:
    """A function takes the pointer and its owner. Only an isolate can be given to a pure one."""
    if pointer not in POINTERS:
        return {}
    arguments = {f"{pointer}2": "$2", f"{owner}1": "$move:1"}
    plots = {outlined(arguments, f"$plot{owner}{pointer} return 0;", is_pure=False) + ";": 2.0}
    if KINDS[owner].is_isolate:
        use = f"block {{ $peek $use{pointer} }}"
        for body in (f"$spoil{owner} $few if $danger {{ {use} }}",
                     f"{use} if $danger {{ $spoil{owner} }} $few {use}"):
            plots[outlined(arguments, f"{body} return 0;", is_pure=True) + ";"] = 20
    return plots


def _rules_about(owner: str) -> Rules:
    spoil = f"$spoil{owner}"
    declaration = f"$new:{owner}1 = ${owner}Anew;"
    zero = f"(block {{ $pinned if $danger {{ {spoil} }} 0 }})"
    sendings = {"set $cycle:1 = $courier($1);": 0.7} if owner in SENDABLE else {}
    rules: Rules = {
        f"spoil{owner}": {"drop($move:1);": 1, f"set $var:1 = ${owner}Anew;": 1,
                          **SPOILERS.get(owner, {}), **sendings},
        "interruption": {f"{declaration} {statement.replace('ZERO', zero)}": 1
                         for statement in INTERRUPTED.get(owner, [])},
        "hazard": {},
    }
    for pointer, taking in POINTERS_INTO[owner]:
        rules[f"plot{owner}{pointer}"] = {
            plot.replace("USE", f"$use{pointer}").replace("SPOIL", spoil): weight
            for plot, weight in PLOTS.items()} | _plots_in_callee(owner, pointer)
        story = f"$new:{pointer}2 = {taking}; $plot{owner}{pointer}"
        rules["hazard"] |= {f"block {{ {declaration} {story} }}": 3,
                            f"{declaration} block {{ {story} }}": 1,
                            f"block {{ $new:{owner}1 = ${owner}; {story} }}": 1}
    return rules


READING: Rules = {f"use{kind}": dict.fromkeys(reads, 1) for kind, reads in READS.items()}

CHANGING = merge(
    {"statement": {"$hazard": 18, "$interruption": 6, "block { $switch }": 2, "$copy": 2}},
    {f"use{kind}": {write: 1} for kind, write in WRITES.items()},
    SWITCHES, COPIES, *map(_rules_about, POINTERS_INTO))
