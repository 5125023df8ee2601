"""The grammar of loops whose tests of a counter matter only at borders, as in grammar.py."""
from loops.grammar import Rules

BORDERS: Rules = {
    "borderRange": {"0 .. n": 5, "lo .. hi": 3, "0 .. a.len()": 2, "$clampedRange": 2},
    "borderBody": {
        "$borderStatement": 4, "$borderStatement\n$borderStatement": 2,
        "$borderStatement\n$simple": 1,
    },
    "borderStatement": {
        "if $inside {\n$stencil\n}": 3,
        "if $inside {\n$stencil\n} else {\nset t = t * 3 + $i;\n}": 3,
        "if $outside { continue; }\n$stencil": 3,
        "if $i > 0 {\nset t += $array[$i - 1];\n}\n"
        "if $i + 1 < n {\nset t ^= $array[$i + 1];\n}": 2,
        "foreach d in -$Reach..$Reach + 1 {\nif $i + d < $floor or $i + d >= $ceiling {\n"
        "continue;\n}\nset t = t * 3 + $array[$i + d];\n}": 2,
        "if $watershed {\nset t = t * 3 + $i;\n} else {\nset wide += i64(t);\n}": 3,
        "set $target[$offset] = $Array[$ringIndex] + $Array[$ringIndex];": 3,
        "set t = t * 3 + $ringValue;": 2,
        "$clampedAccess": 2,
    },
    "inside": {
        "$i > 0 and $i < n - 1": 3, "$i != 0 and $i != n - 1": 2, "$i > lo and $i + 1 < hi": 1,
        "$i - $reach >= $floor and $i + $reach < $ceiling": 2, "u32($i - 1) < u32(n - 2)": 1,
    },
    "outside": {
        "$i == 0 or $i == n - 1": 3, "$i - 1 < 0 or $i + 1 >= $ceiling": 2,
        "$i - 1 < 0 or n - 2 - $i < 0": 1, "$i <= lo or $i >= hi - 1": 1,
    },
    "watershed": {
        "$i < $anyInt": 2, "$i + $anyInt >= $anyInt": 2, "$anyInt - $i > $anyInt": 1,
        "u32($i - $anyInt) < u32($anyInt)": 1, "$i != q + 1": 1, "$counter <= $anyLimit": 1,
    },
    "stencil": {
        "set t = t * 3 + $Array[$i - 1] - $Array[$i + 1];": 1,
        "set $target[$offset] = $Array[$i - 1] + $Array[$i + 1];": 1,
    },
    "ringIndex": {"($i + 1) % n": 3, "($i + n - 1) % n": 3, "($i + q) % a.len()": 1},
    "ringValue": {
        "$array[$ringIndex]": 2, "($i + $anyInt) % n": 2, "($i - $reach) % q": 1,
        "int(u32($i + $anyInt) % u32(hi))": 1,
    },
    "borderRowBody": {"y = $i;\n$borderColumns": 1},
    "borderGridAccess": {
        "foreach dy in -1..2 {\nforeach dx in -1..2 {\n$neighbour\n}\n}": 3,
        "if y == 0 or y == n - 1 or $outside { continue; }\n"
        "set t = t * 3 + w.grid[(y - 1) * n + $i] - w.grid[y * n + $i + 1];": 1,
    },
    "neighbour": {
        "if y + dy < 0 or $i + dx < 0 or y + dy >= n or $i + dx >= n { continue; }\n"
        "set t = t * 3 + w.grid[(y + dy) * n + $i + dx];": 2,
        "set t = t * 3 + w.grid[(y + dy + n) % n * n + ($i + dx + n) % n];": 1,
    },
}
