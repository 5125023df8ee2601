"""The programs of test_helps.py. Each has one mistake, and one «span» for the help's code."""
from dataclasses import dataclass, field

# Every case may use these.
DECLARATIONS = """
struct Ship { hp! int; }
enum Light { Red; Green; Blinking { rate int; } }
interface Shape { }
struct Circle { }
impl Shape for Circle;
func look(_ &Ship) { }
func sink(_ Ship) { }
func attempt() Result<int, str> { Ok(1) }
"""
PACKAGES = {
    "adding/adder.glen": "struct Adder { }\nfunc __call(_ &Adder, n int) int { n + 1 }\n",
    "making/maker.glen": "import adding.*;\nfunc adder() Adder { Adder() }\n",
}


@dataclass(frozen=True)
class Way:
    """One way to follow a help."""

    snippet: int = 0  # which of its back-quoted pieces to take
    fill: dict[str, str] = field(default_factory=dict)  # placeholders in that, and their text
    within: str = "$"  # what replaces the span, where `$` is the code
    also: tuple[str, str] = ("", "")  # a change elsewhere that goes with it: old text, new text


class Case:
    def __init__(self, program: str, *ways: Way) -> None:
        self.program = program
        self.ways = ways or (Way(),)


SYNTAX = [
    Case("«let n = 1;» println(n);", Way(0, {"value": "1"}),
         Way(1, {"value": "2"}, "n = 1; $")),
    Case("«int n = 1;» println(n);", Way(0, {"value": "1"}),
         Way(1, {"Type": "int", "value": "1"})),
    Case("items = [1]; «for item in items { println(item); }»",
         Way(0, {"{ }": "{ println(item); }"}),
         Way(1, {"..n": "..1", "{ }": "{ println(items[i]); }"})),
    Case("pairs = [(1, 2)]; «foreach (a, b) in pairs { println(a + b); }»",
         Way(0, {"items": "pairs", "{ }": "{ println(item); }"}),
         Way(1, {"{ }": "{ println(a + b); }"})),
    Case("«loop { break; }»", Way(0, {"{ }": "{ break; }"}), Way(1, within="while true { $; }")),
    Case("value = 1; a = 2; b = 3; «switch (value) { }»", Way(within="println($);")),
    Case("println(true «&&» false);"),
    Case("println(true «||» false);"),
    Case("println(«!»true);", Way(within="$ ")),
    Case("x = 1; «x++»; println(x);"),
    Case("x = 1; «x--»; println(x);"),
    Case("s = Ship(1); «s.hp = 2»;", Way(0, {"place": "s.hp", "value": "2"}),
         Way(1, within="println(s.hp $ 2)")),
    Case("n = 1; «n *= 2»; println(n);", Way(0, {"place": "n", "value": "2"})),
    Case("row = [1]; «row[0] = 2»; println(row);", Way(0, {"..": "0", "value": "2"})),
    Case("row = [1]; i = 0; «row[i] = 2»; println(row);", Way(0, {"..": "i", "value": "2"})),
    Case("println(«Light::Red»);", Way(0, {"Colour": "Light"}), Way(1)),
    Case("value = 1; println(«value as double»);"),
    Case("_ = «new List<int>()»;", Way(0, {"<..>": "<int>", "..": ""})),
    Case("s = Ship(1); println(s«->»hp);"),
    Case("n = 1; println(«n as i64»);", Way(0, {"value": "n"})),
    Case("println([1].map(«|x| x * 2»).len());", Way(0), Way(1)),
    Case("func f() { }\nconst N = [1].map(«_ * 2»).len();", Way(0), Way(1)),
    Case("«/*» a note */\n"),
    Case("look(«new Ship(1)»);", Way(0, {"..": "1"})),
    Case("«fn one(n: int) -> int { n }»\nfunc other() { }",
         Way(0, {"Type": "int", "Result": "int", "{ }": "{ parameter }"})),
    Case("«class Boat { hp int; }»\nfunc f() { }", Way(0, {"Type": "int"})),
    Case("«trait Floats { }»\nfunc f() { }"),
    Case("«use stdlib::io;»\nfunc f() { }",
         Way(0, {"some.package": "stdlib.io"}, also=("f() { }", "f() { _ = readLine(); }"))),
    Case("«let LIMIT = 3;»\nfunc f() { }", Way(0, {"value": "3"})),
    Case("func f(«name: int») int { name }", Way(0, {"Type": "int"})),
    Case("«func name() -> int» { 1 }", Way(0, {"Result": "int"})),
    Case("a = true; b = true; c = true; println(«a and b or c»);", Way(0), Way(1)),
    Case("match Some(1) { «Some(n)» => println(n), None[] => { } }", Way(0, {"..": "n"})),
    Case('println("«{»}");'),
    Case('println("«{»");', Way(1)),
    Case('n = 1; println("{n«»");', Way(0)),
    Case("n = 1; if n «=» 2 { println(n); }"),
    Case("n = 1; «ref r = n;» println(r);", Way(0, {"place": "n"})),
    Case("«{ println(1); }»;", Way(1, {"{ }": "{ println(1); }"})),
    Case("«#!Inlined»\nfunc f() { }", Way(0), Way(1)),
]

NAMES = [
    Case("count = 1; println(«cuont»);"),
    Case("«printn»(1);"),
    Case("func f(_ &«Shipp») { }"),
    Case("println(Ship(1).«hpp»);"),
    Case("println(match Red() { «Gren»[] => 1, _ => 2 });"),
    Case("import stdlib.«randon».*;\nfunc f(_ &Random) { }"),
    Case("«»\nfunc f(_ &Deque<int>) { }"),
    Case("«»\nfunc f() { _ = readLine(); }"),
    Case("«»\nimport making.*;\nfunc f() int { addOne = adder(); addOne(2) }", Way(1)),
    *(Case(f"func f(_ «{name}») {{ }}") for name in ("String", "double", "long", "usize", "char")),
    *(Case(f"func f(_ «{name}»<int>) {{ }}") for name in ("Vec", "Option")),
    Case("func f(_ «Map»<int, int>) { }"),
    Case("func f() Opt<int> { «null» }"),
    Case('«puts»("a");'),
    Case("println(Some(1).«unwrap»());"),
    Case("println(1.«toString»());"),
    Case("println(List<int>().«length»());"),
    Case("println(«length»(&List<int>()));"),
    Case("println(List<int>()«.len»);"),
    Case("n = 1; «n = 2»; println(n);", Way(0, {"..": "2"})),
    Case("«spare» = 1;"),
]

PATTERNS = [
    Case("println(match Red() { «Green» => 1, _ => 2 });"),
    Case("println(match Red() { «Blinking» => 1, _ => 2 });"),
    Case("func f(s &Shape) int { match s { «Circle» => 1, _ => 2 } }"),
    Case("println(match Red() { Red[] => 1, «» });", Way(0, {"..": "2"})),
    Case("«Some[n] = Some(1); println(n);»",
         Way(1, {"pattern": "Some[n]", "value": "Some(1)", "{ }": "{ println(n); }"})),
    Case("x = Some(Ship(1)); «match x» { Some[s] => sink(s), None[] => { } }"),
]

TYPES = [
    Case("s = Ship(1); seen = &s; set seen = «s»; look(seen);"),
    Case("func bump(n ref int) { set n += 1; }\nfunc f() { n = 1; bump(«n»); }"),
    Case("func bump(n ref int) { set n += 1; }\nfunc f(s &Ship) { bump(«»s.hp); }",
         Way(within="$ ")),
    Case("func f(n int) i64 { «n» }", Way(0, {"..": "n"})),
    Case("n = 1; x = 2.5; println(«n» * x);"),
    Case("func one() int { 1 }\nfunc f() int { «one» }", Way(0, {"..": ""})),
    *(Case(f"func needs<T {promise}>() {{ }}\nfunc f<«T»>() {{ needs<T>(); }}")
      for promise in ("imm", "plain", "copy")),
    Case("struct Box<T> { x T; }\nimpl<T> Shape for Box<T>;\n"
         "func f(s &Box<int>) int { match s { «Box» => 1 } }", Way(0, {"..": "int"})),
    Case("func f<T>(a &T) int «» { a[0] }", Way(0, {"R": "int"})),
    Case("func bump(n ref int) { set n += 1; }\nfunc f(s &Ship) { bump(«s.hp»); }",
         Way(within="$ s.hp")),
    Case("func f(light Light) int { match light { Red[] => 1, «» } }", Way(0, {"..": "0"})),
    Case("func f(gives bool) { x = Ship(1); y = Ship(2);\n"
         "  «r = ref y; if gives { drop(x); } else { set r = ref x; } println(r.hp);» }",
         Way(0, {"{ }": "{ r = ref x; println(r.hp); }"},
             "if gives { drop(x); println(y.hp); } else { $ }")),
    Case("func f() Opt<int> { «Some» }", Way(0, {"..": "1"})),
    Case("n = 1; x = 2i64; println(«n» * x);"),
    Case("struct Box<T> { x T; }\ninterface Sized { func size(virtual self &Sized) int; }\n"
         "impl<T> Sized for Box<T>;\n«»", Way(within="$ { 0 }")),
    Case("func f(s &Ship) int { s[0] }\n«»", Way(0, {"..": "int { 0 }"})),
    Case("func f() Light { «Red» }"),
    Case("func f() Opt<int> { «None» }"),
    Case("println(«3000000000»);"),
    Case("println(«-3000000000»);"),
    Case("_ = «[]»;", Way(0, {"T": "int"})),
    Case("_ = «[]int()»;", Way(0, {"T": "int", "capacity": "3"}),
         *(Way(n, {"T": "int", "length": "3", "generator": "i => i"}) for n in (1, 2))),
    Case("func f(_ «#[]Ship») { }"),
    Case("_ = «None()»;", Way(0, {"<..>": "<int>", "..": ""})),
    Case("_ = «List()»;", Way(0, {"<..>": "<int>", "..": ""})),
    Case("_f = «x => x»;", Way(0, {"..": "x"})),
    Case("println(1 «===» 2);"),
    Case('foreach c in "ab"«» { println(c); }', Way(0, within=".$"), Way(1, within=".$")),
    Case("items = [1]; «foreach item in ref items» { set item += 1; }"),
    Case("func f() Result<int, str> { «attempt();» Ok(1) }", Way(0, within="attempt()$;"),
         Way(1, {"..": '"failed"'}, "attempt().$;"), Way(3, {"..": "attempt()"})),
    Case("println(attempt()«?»);", Way(1, {"message": '"failed"'}, ".$")),
    Case("func f() int { «»1; }", Way(within="$ ")),
    Case("interface Sized { func size(virtual self &Sized) int; }\nimpl Sized for Ship;\n«»",
         Way(within="$ { 1 }")),
    Case("interface Sized { pure func size(virtual self &Sized, by int) int; }\n"
         "impl Sized for Ship;\n«»", Way(within="$ { 1 }")),
]

GENERICS = [
    Case("func f<T>(a T, b T) T «» { a + b }"),
    Case("func f<T>(a &T, b &T) bool «» { a < b }"),
    Case("func f<T>(a &T, b &T) bool «» { a != b }"),
    Case("func f<T>(a &T, b &T) bool «» { a >= b }"),
    Case("func f<T>(a &T) u64 «» { hash(a) }"),
    Case("func f<T>(a &T) str «» { label(a) }"),
    Case("func f<T>(a &T) str «» { a.label() }"),
    Case('func f<T>(a &T) str «» { "{a}" }'),
    Case("func f<T>(a &T) «» { println(a); }"),
    Case("func f<T>(a &T) «» { show(a); }"),
    Case("func f<F>(g &F) int «» { g(1) }"),
    Case("func f<T>(a &List<T>) «» { a.sort(); }"),
    Case("func g<T integer>(_ T) { }\nfunc f<«T»>(a T) { g(a); }"),
    Case("struct Box<T> { item T; }\nimpl<T> Shape for Box<T>;\n"
         "func f<«T»>(item T) Shape { Box<T>(item) }"),
    Case("func g<T«»>(_ T) { }\nfunc f(s Span<int>) { g(s); }", Way(within=" $")),
    Case("#!DeriveStructDrop\nstruct Key { }\nfunc g<T«»>(x T) T { x }\n"
         "func f(k Key) Key { g(k) }", Way(within=" $")),
]

PLACES = [
    Case("struct Boat { «hp» int; }\nfunc f(b &Boat) { set b.hp = 1; }"),
    Case("row = [1]; «foreach n in row» { set n += 1; println(n); }", Way(0, {"..": "row"})),
    Case("foreach n in 0..2 { «set n += 1;» }", Way(2, within="$ set mine += 1; println(mine);")),
    Case("inl struct Cell { n! int; }\nfunc f(list &List<Cell>) { set «list.last()».n += 1; }",
         Way(0, {"[i]": "[0]"})),
    Case("func f(n «&»int) { set n += 1; }", Way(within="$ ")),
    Case("func f(s «ReadOnlySpan»<int>) { set s[0] = 1; }"),
    Case("enum State { Stunned { turns int; } }\nstruct Enemy { state! State; }\n"
         "func f(e &Enemy) { match e.state { Stunned[turns] => { «set turns -= 1»; } } }"),
]

OWNERSHIP = [
    Case("s = Ship(1); other = «s»; println(s.hp + other.hp);"),
    Case("s = Ship(1); foreach _ in 0..2 { other = «»s; println(other.hp); }"),
    Case("s = Ship(1); _ = parallel foreach _ in 0..2 { other = «s»; other.hp };"),
    Case("struct Lamp { }\nfunc drop(self Lamp) { «» }"),
    Case("«struct» Window { cells Span<int>; }\nfunc f() { }"),
    Case("s = Ship(1); «r = ref s; set r.hp = 2;» sink(s); println(r.hp);",
         Way(0, {"{ }": "{ r = ref s; set r.hp = 2; }"}, also=(" println(r.hp);", ""))),
    Case("func skip(into ref Span<int>, from «»Span<int>) { set into[0] = from[0]; }\n"
         "func f(all Span<int>) { few = stackalloc int[1]; skip(ref all, few); }",
         Way(within="$ ")),
    Case("unsafe func risky() { }\nfunc f() { «risky();» }", Way(0, {"{ }": "{ risky(); }"})),
    Case("unsafe func risky() { }\n«func» f() { risky(); }", Way(1)),
]

REGIONS = [
    Case("func f«»(_ &r'Ship) { }"),
    Case("func f<«r'»>(s &r'Ship) { set s.hp = 1; }"),
    Case("pure func f(s «Ship») int { s.hp }", Way(0)),
    Case("pure func f(_ «Ship») { }", Way(1)),
    Case("pure func g<T>(_ T) { }\nfunc f() { s = Ship(1); g(«»s); }"),
    Case("func «health(x &Ship)» int { unsafe { x.hp } }\npure func f(s &Ship) int { health(s) }",
         Way(2, {"T": "Ship"})),
    Case("«»func health(x &Ship) int { unsafe { x.hp } }\npure func f(s &Ship) int { health(s) }",
         Way(1, within="$ ")),
    Case("pure func g<T>(x &T) where func w(&T) void { w(x); }\n"
         "func f<T>(x &T) where «func» w(&T) void { g(x); }"),
    Case("func both<r' imm>(a &r'Ship, b &Ship) int { a.hp + b.hp }\n"
         "func f(s &Ship) int { «both(s, Ship(1))» }", Way(1, within="$ { both(s, Ship(1)) }")),
    Case("s = 'Ship(1); look(«s»);", Way(0)),
    Case("pure func g(s &Ship) int { s.hp }\nfunc f() int { s = 'Ship(1); g(«s») }", Way(1)),
    Case("s = 'Ship(1); set s«.hp» = 2;", Way(1)),
    Case("s = 'Ship(1); set s«.imm».hp = 2;"),
    Case("func f(l &List<'Ship>) { «foreach» s in l { look(s.rw); } }", Way(1)),
    Case("func f<«T copy»>(l Span<T>, v T) { parallel foreach ref x in l { set x = v; } }"),
    Case("func f(l Span<int>) { parallel foreach «ref part» in l.parts(2) { part.fill(0); } }",
         Way(0, {"start": "_"})),
    Case("func g<T>(_ T) { }\nfunc f<«T»>(x T) { _ = spawn g(x); }"),
    Case("struct Ring { ship Ship; first &Ship; }\n"
         "func ring() Ring { s = Ship(1); first = &s; return Ring(s, first); }\n"
         "func g<T>(_ T) { }\nfunc f() { _ = spawn g(«ring()»); }",
         Way(0, {"make": "ring", "..": ""})),
    Case("func f() 'Ship { «Ship(1)» }", Way(0, {"make": "Ship", "..": "1"}),
         Way(1, {"..": "Ship(1)"})),
    Case("func f(s Ship) 'Ship { «iso(s)» }", Way(0, {"make": "Ship", "..": "s.hp"})),
    Case("struct Node { }\n«struct Path { start &Node; }»\n"
         "pure func f(n &Node) Path { Path(n) }"),
]

CASES = SYNTAX + NAMES + PATTERNS + TYPES + GENERICS + PLACES + OWNERSHIP + REGIONS
