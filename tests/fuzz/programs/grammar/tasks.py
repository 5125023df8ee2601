"""Tasks, channels, mutexes and handles.

A task that runs beside its spawner neither prints nor traps, so every run has one outcome.
"""
from fuzz.programs.grammar.openings import WRITING_INSIDE
from fuzz.programs.kinds import SENDABLE
from fuzz.programs.rule import Rules, merge

# The lambda of a `with`, for an isolate and for a ship.
_ON_ISOLATE = ("$bind:opening2 => { $apart block"
               f" {{ $new:opening1 = $2.rw; {WRITING_INSIDE} }} $2.imm.value }}")
_ON_SHIP = ("$bind:private2 => { $apart $new:numbersRef = &$2.hold; $new:slot = ref $2.main.power;"
            " $body $2.main.power }")

READING: Rules = {
    # Iterations may do this in any order.
    "observe": {"$old:meter.with(count => { set count += 1; });": 1},
}

CHANGING = merge({
    "statement": {"$spawning": 2, "$mail": 1.5, "$locking": 2, "$handling": 1.5},
    "courier": {"viaTask": 1, "viaChannel": 1, "viaMutex": 1, "viaHandle": 1},
    "spawning": {
        "$new:private1 = spawn refit($ship); $body $new:ship = $move:1.join();": 3,
        "block { $new:private1 = spawn refit($ship); $body }": 1,
        "$new:private1 = spawn $new:function2(dial, $isolate, $words); say($move:1.join());"
        "⟦func $2(dial int, $bind:isolate 'Item, $bind:words List<str>) int"
        " { $apart $body $body return $int; }⟧": 3,
    },
    "mail": {
        "[$new:private1, $new:private2] = channel<Ship>(3);"
        " $new:private3 = spawn launch($move:1, 3); foreach $bind:ship in $2 { $looped $body }": 2,
        "[$new:private1, $new:private2] = channel<'Item>(2); _ = $1.send($isolate);"
        " defer { _ = $1.send('newChain(1)); } $few"
        " if $flag { $new:isolate = $2.receive().get(); $body }": 2,
        "[$new:private1, _] = channel<'Loud>(1);"
        " say(oneIf($1.send('newLoud($digit)).isOk()));": 0.5,
    },
    "locking": {
        f"$new:private1 = Mutex($isolate); say($1.with({_ON_ISOLATE}));": 2,
        f"$new:private1 = Mutex($ship); say($1.with({_ON_SHIP}));": 2,
        "$new:private1 = Mutex($ship); $new:private2 = $1.clone();"
        " say($1.with(ship => { if $danger { $2.with(it => it.hold.len()) } else { 0 } }));": 1,
        "$new:meter1 = Mutex(0); $freeze say($1.with(count => count));": 2,
    },
    "handling": {
        f"$new:private3 = handle(${kind}); defer drop($3.take()); $few say($3.with({opener}));"
        " if $danger { drop($3.take()); }": 1
        for kind, opener in (("isolate", _ON_ISOLATE), ("ship", _ON_SHIP))},
}, *({kind: {f"$courier(${kind})": 0.3}} for kind in SENDABLE))
