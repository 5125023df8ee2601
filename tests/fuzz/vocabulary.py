"""What the mutations put into a program. In a template, `@` stands for the text that was there."""

NUMBER_TYPES = "int i8 i16 i64 u8 u16 u32 u64 f32 float".split()

# Words that can often stand for one another.
ALIKE = [group.split() for group in (
    "+ - * / % & | ^ << >> mod",
    "< <= > >= == != === !== <=>",
    "= += -= *= /= %= &= |= ^= <<= >>=",
    "and or",
    "true false",
    "break continue return",
    "if while",
    "& && ref",
    "imm rw",
    "copy imm plain local send",
    "Span ReadOnlySpan",
    "Span List Opt",
    "struct enum",
    "min max",
    "Mutex handle",
    "sort parallelSort",
    "print println eprintln drop",
    "sealed priv exported",
)] + [NUMBER_TYPES + ["bool", "str", "void"]]

NUMBERS = """0 1 2 3 -1 7 64 255 256 4096 65536 2147483647 -2147483648 4294967296
             9223372036854775807 0.0 -0.0 1e308 0u8 1i64 1.5f32 'a'""".split()
STRINGS = ['""', '"a"', '"é船"', r'"\0"', '"{1}"', '"{""}{1.5}"', '"{(1, "a")}"', '"""\n"""',
           'r"\\{"', '"{1:>4}"', '"{1.5:+08.2e}"', '"{"é":^{3}.1}"']

# Any of these may be removed. Each is added before one of its words.
MODIFIERS = {
    "pure": ("func", "block"),
    "unsafe": ("func",),
    "exported": ("func",),
    "priv": ("func", "struct", "const"),
    "#!NoInline": ("func",),
    "#!Inline": ("func",),
    "#!Derive(==, hash, str, clone, <)": ("struct", "enum"),
    "defer": ("set", "println"),
    "#!DeriveStructDrop": ("struct",),
    "#!NoSend": ("struct",),
    "#!Align(32)": ("inl",),
    "inl": ("struct",),
    "ref": ("struct",),
    "sealed": ("interface",),
    "parallel": ("foreach",),
    "readonly": ("ref",),
    "scoped": ("ref", "Span", "ReadOnlySpan"),
}
# The same, for those that go before and after a name.
PREFIXES = ("&", "&&", "ref ", "readonly ref ", "'", "*", "-", "not ", "set ", "spawn ")
SUFFIXES = ("!", " imm", " packed", " union", " copy", " send", " allows ref", " allows linear",
            "?", ".rw", ".imm")

TYPES = ("void", "bool", "str", "(@, @)", "(@, void)", "[#0]@", "[#1]@", "[#3]@", "[#300]@", "[]@",
         "#[]@", "*@", "Opt<@>", "Opt<Opt<@>>", "Result<@, void>", "List<@>", "Span<@>", "(u8, @)",
         "func(@) @", "&func() @", "pure func(@)", "'@", "Handle<@>", "extern func(@) @")

OPERANDS = (
    "(@)",
    "block { @ }",
    "block { defer println(0); @ }",
    "match 0 { 0..=1 if args().isEmpty() => @, _ => @ }",
    "pure block { @ }",
    "unsafe { @ }",
    "if true { @ } else { @ }",
    'if args().len() > 1 { @ } else { panic("") }',
    "if false { return; } else { @ }",
    "if false { break; } else { @ }",
    "if false { continue; } else { @ }",
    "match 1 { 0 => @, _ => @ }",
    "match Some(@) { Some[it] => it, None[] => @ }",
    "(@, 1).0",
    '("a{1}", @).1',
    "[@][0]",
    "[#2](_ => @)[1]",
    "[@, @]",
    "(@, @)",
    "Some(@)",
    "Some(@).get()",
    "Some(@)?",
    "clone(@)",
    "iso(@)",
    "(set @ = @)",
    "{ @ }",
    "{ @ }()",
    "(it => it)(@)",
    "block { [it, _] = (@, 0); it }",
    "(foreach it in 0..1 { @ })[0]",
    "(parallel foreach it in 0..1 { @ }).pop()",
    "handle(@).take()",
    "handle(0).with(_ => @)",
    "'Some(@).imm.get()",
    "parallelFold(0..1, @, (it, _) => it, (it, _) => it)",
    '"{@}"',
    'panic("")',
    "block { return; }",
    "block { while true { } }",
    "block { }",
)

STATEMENTS = (
    "@ @",
    "block { @ }",
    "pure block { @ }",
    "unsafe { @ }",
    "if args().len() > 1 { @ }",
    "if args().len() > 1 { @ } else { @ }",
    "if false { @ return; }",
    "while true { @ break; }",
    "while args().len() > 1 { @ continue; }",
    "foreach _ in 0..2 { @ }",
    "foreach _ in 0..2 { if args().len() > 1 { break; } @ }",
    "parallel foreach _ in 0..2 { @ }",
    "marks = [0, 1]; parallel foreach ref _mark in marks { @ }",
    "marks = [0, 1]; parallel foreach [_, _] in marks.parts(1) { @ }",
    "alone = 'List<int>(); _inside = alone.rw; @",
    "handle(0).with(_ => { @ });",
    "match args().len() { 0 => { @ }, _ => { } }",
    "({ @ })();",
    "later = { @ }; later(); later();",
    "never = { @ };",
    "return; @",
    "break; @",
    "continue; @",
    'panic(""); @',
    "while true { } @",
)

# Statements that use a value.
USES = ("@;", "drop(@);", "println(@);", "kept = @;", "kept = &@;", "kept = ref @;", "kept = &&@;",
        "_ = @;", "set @ = @;", "hash(@);", "@ == @;", "swap(ref @, ref @);", "destruct @;",
        "kept = { @ };", "kept = [#2](_ => @);", "kept = []int(2, _ => { @; 1 });", "return @;",
        "foreach _ in @ { }", "[_, _] = @;", "kept = Span(ref @);", "kept = List(); kept.add(@);",
        "kept = handle(@);", "kept = @.rw;", "kept = Span(ref @).asBytes();",
        "parallel foreach ref _it in @ { }")
