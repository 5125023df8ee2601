"""Loops in which a read is valid only after a test, beside work that makes that test seem to vary.

Here 1 is the sum, 2 the pointer that is tested, 3 the index, 4 the count, and 5 and 8
are arrays to fill.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules, merge

# By the pointer's kind, a declaration and then an expression that gives the pointer.
SUBJECTS = {
    "shapeRef": [("$new:shape6 = newShape(dial + $digit);", "&$6"), ("", "$shapeRef")],
    "parcelRef": [("$new:parcel6 Parcel = $parcel;", "&$6")],
    "treeRef": [("", "$treeRef")],
    "ref": [("", "$ref")],
    "weak": [("$free:item6 = $itemAnew; $new:weak7 = &&$6; if $flag { drop($move:6); }", "$7")],
    "tetherRef": [("$free:loud6 = $loudAnew; $new:private7 = Tether(&$6);"
                   " if $flag { drop($move:6); }", "&$7")],
}

# By the pointer's kind, numbers that are read through it.
PROBES = {
    "shapeRef": ["(match $2 { $bind:private6 Crate => { $6.loud$inLoud } _ => { $3 } })",
                 "(match $2 { $bind:private6 Circle => { $6.radius }"
                 " $bind:private7 Crate => { $7.loud$inLoud } })",
                 "(if Ok[$bind:private6] = $2.as<Crate>() { $6.loud$inLoud } else { 0 })"],
    "parcelRef": ["(match $2 { Boxed[$bind:private6] => { $6$inItem }"
                  " Noted[_, $bind:private7] => { $7$inLoud } Empty[] => { 0 } })",
                  "(if Noted[_, $bind:private6] = $2 { $6$inLoud } else { $3 })"],
    "treeRef": ["(if Fork[_, $bind:private6] = &$2.branch { $6.value } else { 0 })",
                "(if Fruit[$bind:private6] = &$2.branch { $6$inLoud } else { 0 })"],
    "ref": ["(if Some[$bind:private6] = &$2.next { $6$inItem } else { 0 })",
            "(if Some[$bind:private6] = $2.peer { $6$inItem } else { 0 })"],
    "weak": ["(if Some[$bind:private6] = lock($2) { $6$inItem } else { 0 })"],
    "tetherRef": ["(if $3 > dial { $2.loud$inLoud } else { 0 })"],
}

READING: Rules = {
    "inItem": {".value": 3, ".extras.pair.left": 1, ".extras.marks.len()": 2,
               ".extras.tags.len()": 1},
    "inLoud": {".number": 1, ".item$inItem": 2},
    **{f"probe{kind}": dict.fromkeys(probes, 1) for kind, probes in PROBES.items()},
}


def _rules_about(kind: str) -> Rules:
    def loop(view: str) -> str:
        return ("$new:counter1 = 0; $new:private5 = []Circle(2 * $4);"
                " $new:private8 = [][]int(2 * $4);"
                " foreach $bind:int3 in 0..$4 { $looped $chore"
                f" set $1 += block {{ {view} $probe{kind} }}; $chore }}")

    guarded: dict[str, float] = {}
    for declaration, pointer in SUBJECTS[kind]:
        share = 1 / len(SUBJECTS[kind])
        arguments = {f"{kind}2": pointer, "int4": "$iterations"}
        for is_pure, view, weight in ((False, "", 2), (True, "$peek", 3)):
            call = outlined(arguments, f"{loop(view)} return $1 + $5.len() + $8.len();", is_pure)
            guarded[f"block {{ {declaration} say({call}); }}"] = weight * share
        guarded[f"block {{ {declaration} $new:{kind}2 = {pointer}; $new:int4 = $iterations;"
                f" {loop('')} say($1); }}"] = share
    return {"guarded": guarded}


CHANGING = merge({
    "statement": {"$guarded": 12},
    "chore": {"": 3, "$5.push(Circle($1));": 4, "$8.push([]int($3));": 4, "say($3);": 1,
              "println($3);": 1, "$few": 1},
}, *map(_rules_about, SUBJECTS))
