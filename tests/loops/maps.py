"""The grammar of loops that LLVM can vectorize, in the notation of grammar.py.

A portable build has a copy of each for AVX2, which must not fuse a product with a sum.
"""
from loops.grammar import Rules

MAPS: Rules = {
    "mapBody": {"$mapStatement": 3, "$mapStatement\n$mapStatement": 1},
    "mapStatement": {
        "set $target[$offset] = $element * p + $element;": 3,
        "set $target[$offset] = int(floatBits($Real($element) * 0.1 + $Real(q)));": 2,
        "set wide ^= i64(floatBits($Real($element) * 0.7 - $Real($i) * 0.3));": 2,
        "set t += $element * $element;": 2,
        "set j = $element;\nset t = max(t, j);": 1,
        "if $element > q {\nset $target[$offset] = b[p];\n}": 1,
    },
}
