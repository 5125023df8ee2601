"""The grammar of loops that compute with bytes, or that sort their elements into kinds.

The notation is that of grammar.py. Some results just fit 8 or 16 bits, and some just do not.
"""
from loops.grammar import Rules

SMALL_NUMBERS: Rules = {
    "pixelNest": {"pixels = []u8(a.len() + 3, i => u8(i * i * 37 + q));\n$pixelWalk": 1},
    "kindBody": {"x = $element * 7 - q;\n$kinds": 1},
    "pixelBody": {
        "set $target[$i] = $small;": 6,
        "set $target[$i] = if $small $comparison $small { 1 } else { q };": 2,
    },
    "small": {
        "$byte + $byte + $byte - $byte": 2, "$scale * $byte - $byte - $byte": 3,
        "abs($byte - $byte) + abs($byte - $scale)": 2, "($byte + $byte + $scale) / 3": 2,
        "clamp($scale * $byte - $byte, -128, 127)": 2, "(($byte - $byte) >> 2) + $byte % 7": 2,
        "(($byte ^ $byte) << 7) + $byte": 1, "min($byte * $byte, $scale) - $byte": 1,
        "int(u32($byte - $byte) >> 3) + ($byte & 15)": 1, "($byte - $byte) % 5 * $scale": 1,
        "(if $byte $comparison $byte { $byte } else { -$scale }) * 2 + 1": 2,
    },
    "byte": {
        "int(pixels[$i])": 6, "int(pixels[$i + 1])": 4, "int(i8(pixels[$i + 2]))": 3,
        "int(i16(pixels[$i]) * 257)": 1, "int(pixels[$i + 3] >> 1)": 2,
        "(if $element > q { 1 } else { 0 })": 1,
    },
    "scale": {"3": 2, "127": 1, "128": 1, "129": 1, "257": 1, "32767": 1},
    "comparison": {"<": 1, ">=": 1, "==": 1},
    "kinds": {
        "if x < p { $kindTally } else if x < q * 9 { $kindTally } else { $kindTally }": 2,
        "if x & 7 == 1 { $kindTally } else if x & 7 == 2 or x & 7 == 5 { $kindTally } "
        "else if x & 7 == 3 { $kindTally }": 2,
        "if x > 0 { if x > 90 or $i == q { $kindTally } else { $kindTally } } "
        "else if p > 1 { $kindTally }": 1,
    },
    "kindTally": {
        "set t += 1;": 6, "set j += x;": 6, "set wide += i64(x) << p;": 6, "set t += 99 / x;": 1,
        "set j += $element;": 1,
    },
}
