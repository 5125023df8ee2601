"""The grammar of loops that combine what they load with the result of the iteration before.

The notation is that of grammar.py. Such operators are regrouped, and their sums may wrap.
"""
from loops.grammar import Rules

RECURRENCES: Rules = {
    "carryBody": {
        "set t = $carried;\nset $target[$i] = t & 31;": 4,
        "set t = $carried;\nset wide = wide * 3 + i64(t);": 2,
        "set t = $carried;\nif $match { break; }": 1,
    },
    "carried": {
        "min(min(t + 1, $element), $element + q)": 4,
        "max($element - p, max($element, t - 1))": 3,
        "max(min(t + 2, $element), $element)": 1,
        "min(min(min(t + p, $element), $element), $i)": 2,
        "int(min(min(u32(t) + 1, u32($element)), u32($element - q)))": 1,
        "t * 3 + $element + $element * 0x1000_0000": 2,
        "(t >> 1) ^ $element ^ ($element << 27)": 1,
        "(t + 1) * $element * $element": 1,
    },
}
