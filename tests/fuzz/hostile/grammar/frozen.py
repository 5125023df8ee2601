"""Writes that are put off, in a lambda, a drop or an override, and set off where data is frozen.

An agent is a value that can do harm. One sort of agent can be wrapped as another, and the data
may be frozen before the agent is made, or only while it is set off. 1 points to the data, and 2 is
the agent. No rule marks pure code as such, so the grammar writes there as it would anywhere.
"""
from fuzz.hostile.grammar.rings import ring_values
from fuzz.programs.rule import Rules, merge

HARM: Rules = {
    "harm": {"set $1.value += 1;": 4, "cut($1);": 1, "set $1.name = newText(1);": 1,
             "$1.extras.tags.clear();": 1, "pesterAny($1);": 1, "say($1.value);": 1},
}

_HARMFUL_DROP = "func drop(self $3) { $apart [$new:ref1] = self; $harm }"
_FUSE = f"⟦struct $3<r'> {{ target &r'Item; }} {_HARMFUL_DROP}⟧"
_SPY = ("⟦inl struct $3<r'> { target &r'Item; }"
        " func hash(self &$3) u64 { $apart $new:ref1 = self.target; $harm 1 }⟧")
_CALLER = "struct $3<F copy> where func(F) int { action F; }"
_CALL = "$new:private4 = self.action; $4()"


def _tasks(regions: str, region: str, purity: str) -> dict[str, float]:
    """Values of a new interface, with one way to declare what its function may write."""
    own_regions = f"<{regions}>" if regions else ""
    more_regions = f"{regions}, " if regions else ""
    interface = f"interface $5 {{ {purity}func run{own_regions}(virtual self &{region}$5) int; }}"
    head = f"{purity}func run{own_regions}(self &{region}$3) int"
    return {
        f"same<$new:Type5>($new:Type3($1))⟦{interface} struct $3 {{ target &Item; }}"
        f" impl $5 for $3; {head} {{ $apart $new:ref1 = self.target; $harm 0 }}⟧": 1,
        f"same<$new:Type5>($new:Type3($callable))⟦{interface} {_CALLER}"
        f" impl<F copy> $5 for $3<F>; {purity}func run<{more_regions}F copy>"
        f"(self &{region}$3<F>) int {{ {_CALL} }}⟧": 2,
        f"same<$new:Type5>($new:Type3<Item>($1))⟦{interface}"
        " struct $3<T> where func pester(&T) int { target &T; } impl<T> $5 for $3<T>;"
        f" {purity}func run<{more_regions}T>(self &{region}$3<T>) int"
        " { pester(self.target) }⟧": 1,
    }


# Each sort does its harm when it is: called (`callable`), called and its result dropped (`maker`),
# dropped (`doomed`), hashed (`spy`) or run (`task`).
AGENTS: Rules = {
    "callable": {"() => { $harm 0 }": 6, "() => { $doomed; 0 }": 1, "() => { $task.run() }": 1,
                 "() => { hash($spy); 0 }": 0.5},
    "maker": {"() => { $doomed }": 1},
    "doomed": {
        f"$new:Type3($1){_FUSE}": 6, "Bumper(&&$1)": 1, "$doomedRing": 6,
        **{f"$new:Type3($1)⟦{keyword} $3 {{ target &Item; }} {_HARMFUL_DROP}⟧": 2
           for keyword in ("struct", "ref struct")},
        f"$new:Type3($callable)⟦{_CALLER} func drop<F copy>(self $3<F>)"
        f" {{ {_CALL}; destruct self; }}⟧": 2,
        "Some($doomed)": 1, "Holder($doomed)": 1, "($doomed, 1)": 1, "listOf($doomed)": 1,
        "[$doomed]": 0.5, "relay($doomed)": 0.5,
    },
    "doomedRing": ring_values("struct", _FUSE, "drop(member);"),
    "spy": {f"$new:Type3($1){_SPY}": 2, "$spyRing": 4, "Some($spy)": 1, "($spy, 1)": 1,
            "listOf($spy)": 1},
    "spyRing": ring_values("inl struct", _SPY, "hash(&member);"),
    "task": _tasks("", "", "") | _tasks("r'", "r'", "") | _tasks("", "", "pure ")
    | _tasks("r' imm", "r'", ""),
}

# By the sort of agent, how it is set off: in place, and by a generic function's parameter `agent`.
IN_PLACE = {"callable": "$2();", "maker": "$2();", "doomed": "drop($2);", "spy": "hash(&$2);",
            "task": "$2.run();"}
BY_GENERIC = {
    "callable": [("A", "&A", "where $purity func(&A) int", "agent();")],
    "maker": [("A, T", "&A", "where $purity func(&A) T", body) for body in (
        "agent();", "made = agent();", "drop(agent());", "listOf(agent());", "Some(agent());")],
    "doomed": [("A", "A", "", body) for body in ("", "drop(agent);")],
    "spy": [("A", "&A", "where $purity func hash(&A) u64", "hash(agent);")],
    "task": [("A", "&A", "where $purity func run(&A) int", "agent.run();")],
}

# How a function says that its first parameter is frozen, if it does: its start, regions and type.
FREEZING_HEADS = [("pure func", "", "&Item"), ("func", "r' imm, ", "&r'Item"),
                  ("func", "r' imm, x' rw, ", "&r'Item")]


def _setting_off(sort: str) -> dict[str, float]:
    ways = {f"$freezer {{ {IN_PLACE[sort]} say(0); }}": 3.0, IN_PLACE[sort]: 1.0}
    for generics, parameter, bounds, body in BY_GENERIC[sort]:
        argument = "&$2" if parameter.startswith("&") else "$2"
        for start, regions, frozen in FREEZING_HEADS:
            ways[f"$new:function3($1, {argument});⟦{start} $3<{regions}{generics}>(data {frozen},"
                 f" agent {parameter}) {bounds} {{ {body} say(data.value); }}⟧"] = (
                     1.5 / len(BY_GENERIC[sort]))
    return ways


FREEZES: Rules = {
    "assault": {"$free:item8 = $itemAnew; $new:ref1 = &$8; $siege say($8.value);": 1},
    "siege": {
        "$attack": 6,
        "$freezer { $attack say(0); }": 2,
        "$new:function3(dial, $1);⟦pure func $3(dial int, $bind:ref1 &Item) { $apart $attack }⟧": 3,
        "$new:function3(dial, $1);⟦func $3<r' imm>(dial int, $bind:ref1 &r'Item)"
        " { $apart $attack }⟧": 1,
    },
    "attack": {"$harm": 0.5, "block { $pinned $body }": 1, "$doomed;": 1} | {
        f"$free:private2 = ${sort}; $setOff{sort}": 1 for sort in IN_PLACE},
    "freezer": {"pure block": 2, "parallel foreach _ in 0..2": 1},
    "purity": {"": 3, "pure": 1},
    **{f"setOff{sort}": _setting_off(sort) for sort in IN_PLACE},
}

RULES = merge(HARM, AGENTS, FREEZES)
