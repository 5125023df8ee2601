"""Large inline values, which live in memory, so that a copy is work that the compiler may avoid."""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.kinds import LARGE
from fuzz.programs.rule import Rules, for_each, merge

# By kind, the ways from a value to one of its numbers. The first is the likeliest, so that a write
# and a read tend to meet.
PATHS = {
    "grid": ["[0]", "[15]", "[$index]"],
    "ledger": [".pair.left", ".cells[8]", ".cells[$index]"],
    "bundle": [".1[0]", ".0", ".1[$index]"],
    "matrix": ["[1][2]", "[$index][0]"],
}

# Here 1 is a local of the kind.
VALUES = {
    "$old:KIND": 10, "$KINDAnew": 3, "(if $flag { $KIND } else { $KIND })": 1,
    "(block { $pinned $few $KIND })": 0.5, "($KIND, 1).0": 0.5,
}
MADE_VALUES = {"same($KIND)": 1, "relay($KIND)": 1, "Some($KIND).get()": 0.5,
               "(set $var:KIND = $KINDAnew)": 0.5}
STATEMENTS = {
    "$free:KIND1 = $KIND; $changeKIND $few $showKIND": 6,
    "$new:KIND1 = $KIND; set $var:KIND2$pathKIND += 1; $showKIND": 2,
    "$new:KIND = $KIND;": 1,
    "set $var:KIND1 = $KIND; $showKIND": 1,
    "swap(ref $var:KIND1, ref $var:KIND); $showKIND": 0.5,
    "$new:KIND1 = $KINDAnew; $iterate { $looped $largeKIND $few }": 5,
}
CHANGES = {"set $1$pathKIND += 1;": 5, "store(ref $1$pathKIND, $1$pathKIND + 2);": 2,
           "if $flag { set $1$pathKIND += 3; }": 1, "set $1 = $KIND;": 0.5}


def _reading_rules(kind: str) -> Rules:
    paths = PATHS[kind]
    return {
        kind: for_each([kind], VALUES),
        f"path{kind}": dict.fromkeys(paths, 1.0) | {paths[0]: 4},
        f"show{kind}": {f"say($1$path{kind});": 2, "say(str($1));": 2},
        "reading": {f"$old:{kind}$path{kind}": 0.2},
    }


def _changing_rules(kind: str) -> Rules:
    parameter = {f"{kind}2": f"${kind}"}
    body = f"$free:{kind}1 = $2; $change{kind} $few return $1;"
    return {
        kind: for_each([kind], MADE_VALUES) | {outlined(parameter, body, False, kind): 1},
        f"large{kind}": for_each([kind], STATEMENTS),
        f"change{kind}": for_each([kind], CHANGES),
        "statement": {f"$large{kind}": 2},
    }


READING = merge(*map(_reading_rules, LARGE))
CHANGING = merge(*map(_changing_rules, LARGE))
