"""The parts that an attack on frozen data is made of. They use the names in prelude.glen."""

# Ways to define `attack` so that `$body` runs while the ship is frozen, with `ship0` naming it.
# Without the text between « and » nothing is frozen, and the same body must succeed.
FREEZES = {
    "pure function": "«pure »func attack(ship0 &Ship) { $body }",
    "imm region": "func attack«<r' imm, x' rw>»(ship0 &«r'»Ship) { $body }",
    "read-only region": "func attack«<r'>»(ship0 &«r'»Ship) { $body }",
    "pure block": "func attack(ship0 &Ship) { «pure »block { $body } }",
    "parallel loop": "func attack(ship0 &Ship) { «parallel »foreach _ in 0..1 { $body } }",
    "parallel loop that writes": """
        func attack(ship0 &Ship) { marks = [0]; «parallel »foreach ref _m in marks { $body } }""",
    "inferred function": """
        func inferred(ship0 &Ship) { $body }
        func relay(ship &Ship) { inferred(ship); }
        «pure »func attack(ship &Ship) { relay(ship); }""",
    "argument of a pure function value": """
        func attack(ship &Ship) { act «pure »func(&Ship) = ship0 => { $body }; act(ship); }""",
    "lambda made outside a pure block": """
        func attack(ship0 &Ship) {
          action = (unused int) => { $body };
          «pure »block { action(0); }
        }""",
    "capture of a callback": """
        «pure »func callBack<F>(ship &Ship, action &F) where func(&F, int) void { action(0); }
        func attack(ship0 &Ship) { callBack(ship0, (unused int) => { $body }); }""",
    "argument of a callback": """
        «pure »func handOver<F>(ship &Ship, action &F) where func(&F, &Ship) void { action(ship); }
        func attack(ship &Ship) { handOver(ship, (ship0 &Ship) => { $body }); }""",
    "bound of a pure function": """
        func touch(ship0 &Ship) { $body }
        «pure »func touchAny<T>(item &T) where func touch(&T) void { touch(item); }
        func attack(ship &Ship) { touchAny(ship); }""",
    "override of a pure method": """
        interface Inspected { «pure »func inspect(virtual self &Inspected); }
        impl Inspected for Ship;
        func inspect(ship0 &Ship) { $body }
        «pure »func attack(ship &Ship) { target &Inspected = ship; target.inspect(); }""",
    "writable alias of an imm argument": """
        func beside«<r' imm>»(frozen &«r'»Ship, ship0 &Ship) { $body }
        func attack(ship &Ship) { beside(ship, ship); }""",
    "writable argument that reaches an imm one": """
        func beside«<r' imm>»(frozen &«r'»Ship, pilot &Pilot) { ship0 = pilot.ship; $body }
        func attack(ship &Ship) { beside(ship, Pilot(ship)); }""",
    "declared drop": """
        struct Fuse { ship &Ship; }
        func drop(self Fuse) { [ship0] = self; $body }
        func attack(ship &Ship) { fuse = Fuse(ship); «pure »block { drop(fuse); } }""",
    "drop of a type argument": """
        struct Fuse { ship &Ship; }
        func drop(self Fuse) { [ship0] = self; $body }
        func discard<«r' imm, »T>(frozen &«r'»Ship, item T) { }
        func attack(ship &Ship) { discard(ship, Fuse(ship)); }""",
}

# The one route that leaves the frozen ship behind, so that some attacks are legal.
HARMLESS_ROUTE = "another ship"

# Ways to declare `$to` from the reference `$from`. `$decoy` owns a ship that is not frozen,
# and `$via` is a free name.
ROUTES = {
    HARMLESS_ROUTE: "$to = &$decoy;",
    "local": "$to = $from;",
    "assignment": "$to = &$decoy; set $to = $from;",
    "branch": "$to = if $from.hp < 0 { &$decoy } else { $from };",
    "later iteration of a loop":
        "$to = &$decoy; $via = &$decoy; foreach _ in 0..2 { set $to = $via; set $via = $from; }",
    "swap": "$to = &$decoy; $via = $from; swap(ref $to, ref $via);",
    "ref parameter": "$to = &$decoy; assign(ref $to, $from);",
    "generic function": "$to = sameValue($from);",
    "unannotated function": "$to = sameWritable($from);",
    "recursive function": "$to = sameAtDepth($from, 2);",
    "recursion that swaps its arguments": "$to = swapped(&$decoy, $from, 1);",
    "function that stores it": "$via = Pilot(&$decoy); board(&$via, $from); $to = $via.ship;",
    "one-way isolate": "$via = 'Lookout($from); $to = $via.imm.ship;",
    "read-only function": "$to = sameReadOnly($from);",
    "pure function": "$to = sameFrozen($from);",
    "result in any region": "$to = latter(&$decoy, $from);",
    "value of a pure block": "$to = pure block { $from };",
    "result of a lambda": "$via = (unused int) => { $from }; $to = $via(0);",
    "tuple": "[$to, _] = ($from, 1);",
    "option": "$to = Some($from).get();",
    "list": "$via = List<&Ship>(); $via.add($from); $to = $via[0];",
    "map": "$via = HashMap<int, &Ship>(); $via.put(1, $from); $to = $via.get(1).get();",
    "span": "$via = $from; $to = Span(ref $via)[0];",
    "constructor": "$via = Pilot($from); $to = $via.ship;",
    "field": "$via = Pilot(&$decoy); set $via.ship = $from; $to = $via.ship;",
    "field with a region parameter": "$via = Lookout($from); $to = $via.ship;",
    "field of frozen data": "$to = $from.leader.get();",
    "weak reference": "$to = lock(&&$from).get();",
    "upcast and downcast": """
        $via &Vessel = $from;
        $to = match $via.as<Ship>() { Ok[found] => found, Err[_] => panic("lost") };""",
    "upcast that hides a region": """
        $via Vessel = Holder<&Ship>($from);
        $to = match $via.as<Holder<&Ship>>() { Ok[held] => held.item, Err[_] => panic("lost") };""",
}

# Ways to write or free a part of `$ship`, each of which changes what `describe` prints.
WRITES = {
    "set a field": "set $ship.hp = 1;",
    "add to a field": "set $ship.hp += 1;",
    "set a field of an owned object": "set $ship.engine.fuel = 1;",
    "set an inline element": "set $ship.position[1] = 1;",
    "set an array element": "set $ship.berths[0] = 9;",
    "set a list element": "set $ship.cargo[0] = 9;",
    "free a string": 'set $ship.name = "Wreck";',
    "free an owned object": "set $ship.engine = Engine(0);",
    "free an option's object": "take(ref $ship.spare);",
    "free an element": "$ship.boats.pop();",
    "free all elements": "$ship.boats.clear();",
    "pop an array": "$ship.berths.pop();",
    "grow a list": "$ship.cargo.add(9);",
    "reorder a list": "$ship.cargo.reverse();",
    "write through a span": "berths Span<int> = &$ship.berths; set berths[1] = 9;",
    "fill a slice": "$ship.berths.slice(1).fill(9);",
    "copy into a span": "$ship.cargo.slice(1).copyTo(&$ship.berths);",
    "write through a ref local": "health = ref $ship.hp; set health = 1;",
    "write through a ref parameter": "bump(ref $ship.hp);",
    "write through a ref field": "counter = Counter(ref $ship.hp); set counter.count = 1;",
    "write through a loop variable": "foreach ref weight in $ship.cargo { set weight = 9; }",
    "write an object in a loop": "foreach boat in $ship.boats { set boat.fuel = 9; }",
    "swap a field": "other = 1; swap(ref other, ref $ship.hp);",
    "write in a lambda": "hit = (damage int) => { set $ship.hp -= damage; }; hit(1);",
    "write through a cast": "set $ship.berths.slice(0).asBytes()[0] = 9;",
    "write in a parallel loop": "parallel foreach ref weight in $ship.cargo { set weight = 9; }",
    "sort in parallel": "$ship.cargo.parallelSortBy((a, b) => a > b);",
    "open an isolate": "set $ship.lifeboat.rw.fuel = 9;",
    "send an owned object": "handle($ship.boats.pop()).take();",
    "call a recursive writer": "ram($ship, newShip(), 1);",
    "call a writer": "sink($ship);",
    "call a virtual writer": "vessel &Vessel = $ship; vessel.sink();",
    "call a writer through a bound": "sinkAny($ship);",
}
