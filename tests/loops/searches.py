"""The grammar of loops that only read, and leave at the first element of some kind, or at a count.

The notation is that of grammar.py. Elements are below 31, so some searches find nothing.
"""
from loops.grammar import Rules

SEARCHES: Rules = {
    "scanPair": {
        "$scan": 2,
        "set j = 1;\nwhile j < a.len() and a[j] < q + 20 { set j += 1; }\n$scanUpTo": 1,
    },
    "rangeUpTo": {"0 .. j": 1},
    "scanRange": {"0 .. n": 4, "lo .. hi": 4, "0 .. a.len()": 2, "lo .. n + p": 2, "$range": 1},
    "scanBody": {
        "if $match { $found }": 6,
        "if $match { $found }\nif $match { return -i64($i); }": 2,
        "set j += $stride;\nif $match { $found }": 1,
        "if $i == q { break; }\nif $match { $found }": 1,
        "set t += $element;\nif $i == q { return -i64(t); }": 8,
        "if $i >= hi { return i64(t) + 1; }\nset t ^= $element;": 2,
        "item = $element;\nif $i & 1 == $bit and item + $i + 1 == q { $found }": 1,
    },
    "match": {
        "$element == q": 5, "$element + $i > q + 25": 3, "$element == $i - q": 2,
        "$element + $element == q": 2, "$element == b[p] + lo": 1, "u8($element * 9) == u8(q)": 1,
        "$Real($element) * 0.3 > $Real(q)": 1, "$element / 3 == q": 1, "$element / p == q": 1,
        "100 / ($element - p) == q": 1,
    },
    "element": {"$array[$offset]": 6, "$array[$i + 1]": 1, "$array[$i - p]": 1},
    "found": {"return i64($counter);": 2, "set t = $i; break;": 2, "break;": 1},
}
