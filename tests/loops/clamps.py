"""The grammar of clamped windows and clamped counters, in the notation of grammar.py."""
from loops.grammar import Rules


def _windows_around(centre: str) -> dict[str, int]:
    return {
        f"max({centre} - 1, 0) .. min({centre} + 2, n)": 5,
        f"max({centre} - $reach, $floor) .. min({centre} + $reach, $ceiling)": 6,
        f"max($floor, {centre} - $Reach) .. min($ceiling - 1, {centre} + $Reach) + 1": 2,
        f"clamp({centre} - $reach, 0, n) .. clamp({centre} + $reach, 0, n)": 1,
        f"{centre} .. min({centre} + $reach, $ceiling)": 1,
        f"max({centre} - $reach, $floor) .. {centre} + 1": 1,
        f"{centre} - min({centre}, $reach) .. {centre} + min(n - {centre}, $reach)": 1,
    }


WINDOWS: Rules = {
    "reach": {"0": 1, "1": 6, "2": 5, "3": 2, "5": 1, "p": 3},
    "floor": {"0": 8, "1": 1, "lo": 2, "-1": 1},
    "ceiling": {"n": 8, "hi": 2, "a.len()": 2, "l.len()": 1, "n - 1": 1, "n + 1": 1, "q": 1},
    "windowOfInner": _windows_around("$outer"),
    "windowOfX": _windows_around("x"),
    "windowOfY": _windows_around("middle"),
    "slideBody": {
        "$window": 3, "$window\n$simple": 1, "$window\n$window": 1,
        "set t = 0;\n$window\nset $target[$offset] = t;": 2,
        "foreach k in max($offset, 1) - 1..min($offset + $type($reach), $type($ceiling)) {\n"
        "set t = t * 3 + $array[k];\n}": 1,
        "foreach k in max($counter - $type($reach), $anyLimit)..min($counter + 2, $anyLimit) {\n"
        "set wide = wide * 3 + i64(k);\n}": 1,
    },
    "windowAccess": {
        "set t += $array[$offset];": 4, "set t = t * 3 + $array[$offset];": 2,
        "set wide = wide * 3 + i64($counter);": 2, "set t += table[$i - $outer + 2];": 1,
        "if $i != $outer {\nset t += $array[$offset];\n}": 1, "$simpleStatements": 3,
    },
    "slideDownBody": {"middle = $i;\n$slideAcross": 1},
    "slideAcrossBody": {
        "x = $i;\n$windowDown": 1,
        "x = $i;\nbefore = t;\n$windowDown\nsum = t - before;\n$gridStore": 1,
    },
    "windowDownBody": {"y = $i;\n$windowAcross": 1},
    "gridStore": {"set w.grid[middle * n + x] = sum & 31;": 1, "set $target[x] += sum;": 1},
}

CLAMPS: Rules = {
    "clampedRange": {"$range": 4, "lo .. hi": 2, "-3 .. n + 3": 1, "lo - p .. hi + p": 1},
    "clampedStatements": {
        "$clampedAccess": 3, "$clampedAccess\n$clampedAccess": 2, "$clampedAccess\n$simple": 2,
    },
    "clampedAccess": {
        "set t += $array[$clampedIndex] * $i;": 3,
        "set $target[$offset] = $Array[$clampedIndex] + $Array[$clampedIndex];": 3,
        "set $target[$clampedIndex] += $clampedValue;": 1,
        "set t = t * 3 + atEdge(&$array, $i + $reach);": 1,
        "set t += $clampedValue;": 2,
        "set t = t * 3 + ($clampedValue ^ $clampedValue);": 2,
        "set wide += i64($clampedCounter);": 3,
        "set wide = wide * 3 + i64($clampedCounter);": 1,
        "if $clampedValue == q { $event }": 1,
    },
    "clampedIndex": {
        "max($i - $reach, $floor)": 4, "min($i + $reach, $ceiling - 1)": 4,
        "clamp($i + $reach, 0, n - 1)": 2, "min(max($i - $reach, $floor), $ceiling - 1)": 2,
        "max(n - $reach - $i, 0)": 1, "min(2 * $i, n - 1)": 1, "min($i, n - 1 - $i)": 1,
        "min($offset + 1, $type(n - 1))": 1, "max($offset, 1) - 1": 1,
        "(if $i > 0 { $i - 1 } else { 0 })": 1, "(if $i + 1 < n { $i + 1 } else { n - 1 })": 1,
        "(if $i == 0 { n - 1 } else { $i - 1 })": 1,
    },
    "clampedValue": {
        "int($clampedIndex)": 4, "min($i + $anyInt, $anyInt)": 2, "max($i - $anyInt, $anyInt)": 2,
        "clamp($i, $anyInt, $anyInt)": 1, "max($anyInt - $i, $anyInt)": 1, "min($i * p, q)": 1,
        "min($i, t)": 1, "int(min(u32($i - $reach), u32($anyInt)))": 1,
    },
    "clampedCounter": {
        "min($counter + $type($reach), $anyLimit)": 2,
        "max($counter - $type($reach), $anyLimit)": 2,
        "clamp($counter, $anyLimit, $anyLimit)": 1, "min(i64($counter) + 2, base + i64(q))": 1,
    },
    "anyLimit": {"$type(base + i64($anyInt))": 1, "$type($anyInt)": 1},
    "anyInt": {
        "0": 2, "1": 2, "7": 1, "-2": 1, "p": 2, "q": 3, "n": 2, "lo": 1, "hi": 2,
        "INT_MAX": 1, "INT_MIN": 1, "(INT_MAX - 5)": 1,
    },
    "clampedRowBody": {
        "y = $i;\nnear = int($clampedIndex);\n$clampedColumns": 1,
    },
    "clampedGridAccess": {
        "set t += w.grid[near * n + int($clampedIndex)] - w.grid[y * n + int($clampedIndex)];": 2,
        "set t = t * 3 + w.rows[near][$clampedIndex];": 1,
        "set $target[$offset] += w.rows[near][$clampedIndex] + w.rows[y][$clampedIndex];": 1,
    },
}
