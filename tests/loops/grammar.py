"""The grammar of loops over arrays. It uses the names in prelude.glen and in kernel.py's frame.

`$name` stands for one of the choices of that rule, each of which has a weight. `$Name` is the same,
but is chosen once in a loop and the loops inside it. These come from the loops themselves:

  $counter      the innermost counter, whose type is $type
  $offset       that counter less its shift, so that it is near 0..n
  $i, $outer    the offsets of the innermost loop and of the one around it, as ints
  $first, $end  the bounds of the loop that is being made, and $body its body
"""
from typing import NamedTuple

Rules = dict[str, dict[str, int]]


class Loop(NamedTuple):
    """The rules that a loop draws its parts from. A range is written `first .. end`."""

    ranges: str
    body: str
    shapes: str = "shape"


# Each of these names stands for a new loop, with a counter of its own.
LOOPS = {
    "walk": Loop("range", "statements"),
    "innerWalk": Loop("innerRange", "simpleStatements"),
    "rowWalk": Loop("rowRange", "gridAccess"),
    "rows": Loop("range", "rowBody"),
    "clampedWalk": Loop("clampedRange", "clampedStatements"),
    "clampedRows": Loop("range", "clampedRowBody"),
    "clampedColumns": Loop("range", "clampedGridAccess"),
    "slide": Loop("range", "slideBody"),
    "window": Loop("windowOfInner", "windowAccess", "windowShape"),
    "slideDown": Loop("range", "slideDownBody", "windowShape"),
    "slideAcross": Loop("range", "slideAcrossBody", "windowShape"),
    "windowDown": Loop("windowOfY", "windowDownBody", "windowShape"),
    "windowAcross": Loop("windowOfX", "gridAccess", "windowShape"),
    "lanes": Loop("laneRange", "laneBody", "windowShape"),
    "laneRows": Loop("laneRowRange", "laneRowBody"),
    "borderWalk": Loop("borderRange", "borderBody"),
    "borderRows": Loop("borderRange", "borderRowBody", "windowShape"),
    "borderColumns": Loop("borderRange", "borderGridAccess", "windowShape"),
    "sums": Loop("sumRange", "sumBody", "windowShape"),
    "scan": Loop("scanRange", "scanBody", "windowShape"),
    "scanUpTo": Loop("rangeUpTo", "scanBody", "windowShape"),
    "carry": Loop("scanRange", "carryBody", "windowShape"),
    "pixelWalk": Loop("scanRange", "pixelBody", "windowShape"),
    "kindWalk": Loop("scanRange", "kindBody", "windowShape"),
    "map": Loop("scanRange", "mapBody", "windowShape"),
}

COUNTER_TYPES = {"int": 24, "i64": 4, "u32": 3, "u64": 2, "u8": 1, "i16": 1}

_UP = "$counter $type = $first;\nwhile $counter %s {\n$body\nset $counter += %s;\n}"
_DOWN = "$counter $type = %s;\nwhile $counter %s $first {\n$body\nset $counter -= %s;\n}"
_FOREACH = "foreach $counter in %s {\n$body\n}"

HEADS: Rules = {
    "shape": {
        _FOREACH % "$first..$end": 16,
        _FOREACH % "($first..$end).rev()": 3,
        _FOREACH % "($first..$end).step($stride)": 2,
        _FOREACH % "($first..$end).step($stride).rev()": 1,
        _UP % ("< $end", "1"): 3,
        _UP % ("< $end", "$type($stride)"): 2,
        _UP % ("<= $end - 1", "1"): 2,
        _UP % ("<= $end", "$type($stride)"): 1,
        _UP % ("!= $end", "1"): 2,
        _UP % ("!= $end", "2"): 1,
        _UP % ("+ 1 < $end", "2"): 1,
        _DOWN % ("$end - 1", ">=", "1"): 2,
        _DOWN % ("$end - 1", ">", "$type($stride)"): 1,
        _DOWN % ("$end - 1", "!=", "1"): 1,
        "$counter $type = $end;\nwhile $counter > $first {\nset $counter -= 1;\n$body\n}": 2,
        "$counter $type = $first;\nwhile true {\n$body\nset $counter += 1;\n"
        "if $counter >= $end { break; }\n}": 1,
    },
    "windowShape": {_FOREACH % "$first..$end": 3, "$shape": 1},
    "stride": {"1": 1, "2": 4, "3": 2, "8": 1, "p": 3, "q": 1},
    "range": {
        "0 .. n": 8, "lo .. hi": 6, "1 .. n - 1": 3, "0 .. a.len()": 3, "0 .. l.len()": 2,
        "lo .. n": 2, "0 .. hi": 2, "p .. q": 1, "0 .. w.limit": 1, "0 .. w.cells.len()": 1,
        "0 .. n / 2": 1, "0 .. n - p": 1, "0 .. 16": 1, "max(lo, 0) .. min(hi, a.len())": 1,
    },
    "innerRange": {
        "$range": 4, "0 .. $outer": 1, "$outer .. n": 1, "$outer + 1 .. hi": 1, "0 .. 3": 1,
        "0 .. n - $outer": 1, "$outer .. $outer + p": 1, "$windowOfInner": 1,
    },
}

STATEMENTS: Rules = {
    "statements": {"$statement": 3, "$statement\n$statement": 3, "$statement\n$statements": 1},
    "simpleStatements": {"$simple": 2, "$simple\n$simple": 1},
    "statement": {"$simple": 5, "$innerWalk": 1, "$eachItem": 1},
    "simple": {
        "$access": 10,
        "if $condition {\n$access\n}": 3,
        "if $condition {\n$access\n} else {\n$access\n}": 1,
        "if $i >= $reach and $i < n - $reach {\nset t += $array[$i - 1] ^ $array[$i + 1];\n}": 1,
        "if $i + p >= 0 and $i + p < $Array.len() {\nset t += $Array[$i + p];\n}": 1,
        "if $rarely { $event }": 6,
        "if $condition { $event }": 1,
        "set j += $stride;\nset t += b[j];": 1,
    },
    "eachItem": {
        "foreach item in $array {\nset t += item;\nif item == q { $event }\n}": 2,
        "foreach item in $array.slice($i, min(p, n - $i)) {\nset t = t * 3 + item;\n}": 1,
        "foreach ref item in $target {\nset item += $i;\n}": 1,
    },
    "access": {
        "set t += $read;": 4, "set t = t * 3 + $read;": 2, "set t = max(t, $read);": 1,
        "set wide += i64($read) * i64($counter);": 2, "set $target[$index] = $read + 1;": 4,
        "set $target[$index] += $read ^ $i;": 2,
    },
    "read": {
        "$array[$index]": 20, "b[$i * 2 + $bit]": 2, "b[$i + $outer]": 1, "b[$i * p]": 1,
        "at(&$array, $i)": 1, "atApart(&$array, $i)": 1, "w.boxes[$index].value": 1,
        "cell.value": 1, "w.rows[$outer][$i]": 1, "table[$i & 7]": 1, "100 / p": 1,
        "$array.slice($i).len()": 1,
    },
    "array": {"a": 5, "b": 2, "l": 3, "w.cells": 2, "w.list": 1, "view": 2, "own": 1},
    "target": {"$array": 1},
    "index": {
        "$offset": 24, "$outer": 2, "$offset + 1": 2, "$offset - 1": 2, "$i + p": 2, "$i - lo": 2,
        "n - 1 - $i": 2, "hi - $i": 1, "$offset / 2": 1, "($i + 1) % n": 1, "$i & (n - 1)": 1,
        "$offset ^ 1": 1, "u8($i)": 1, "i8($i)": 1, "u32($i + p)": 1, "i64($i) * i64(p)": 1,
        "abs($i - q)": 1, "$i * 65536 * 65536": 1, "j": 1, "q": 1, "$clampedIndex": 3,
    },
    "condition": {
        "$i > 0": 1, "$i + 1 < n": 1, "$i >= p": 1, "$i < q": 2, "$i != q": 1, "$i % 2 == 0": 1,
        "$i > 0 and $i < n - 1": 1, "$i < $array.len()": 1, "$read > 15": 2, "p > 1": 1,
        "$counter <= $type(hi)": 1, "u32($i - lo) < u32(q)": 1,
    },
    "rarely": {"$i == q": 4, "$i == n - 1": 1, "$i == 20": 1, "t > 400": 1, "$read == q": 1},
    "event": {"$localEvent": 1, "$sharedEvent": 1},
    "localEvent": {
        "break;": 3, "continue;": 1, "return i64(t);": 2, "println(t);": 2, "set n -= 1;": 1,
        "set hi += p;": 1, "set hi = q;": 1, "set p += 1;": 1, "bump(ref j);": 1,
        "set a = a.slice(1);": 1, "set view = view.slice(0, q);": 1, "own.pop();": 1,
    },
    "sharedEvent": {
        "l.pop();": 2, "shrink(l);": 2, "grow(l);": 3, "l.clear();": 1, "w.cells.pop();": 1,
        "renew(w);": 2, "touch(w);": 1, "set w.limit -= 1;": 1, "set w.cell = Cell(t);": 1,
        "set w.list = listOfNumbers(w.limit, 7);": 1, "w.boxes.pop();": 1, "set view = l;": 1,
        "set view = b;": 1, "shrink(w.rows[$i]);": 1,
    },
    "bit": {"0": 1, "1": 1},
}

GRIDS: Rules = {
    "rowBody": {"y = $i;\n$rowWalk": 3, "y = $i;\n$rowWalk\n$simple": 1},
    "rowRange": {"$innerRange": 2, "0 .. w.rows[y].len()": 1},
    "gridAccess": {
        "set t += $gridRead;": 4, "set t = t * 3 + $gridRead;": 2, "$gridWrite": 2,
        "if $condition {\nset t += $gridRead;\n}": 1, "set t += $gridRead;\n$simple": 1,
        "if $i != $outer or y != q {\nset t += $gridRead;\n}": 1,
    },
    "gridRead": {
        "w.grid[y * n + $i]": 4, "w.rows[y][$offset]": 3, "w.grid[$i * n + y]": 1,
        "w.grid[(y - 1) * n + $i + 1]": 1, "b[y * p + $i]": 2, "b[q - y * p - $i]": 1,
        "a[y] + b[i64(y) * i64(p) + i64($i)]": 1, "b[u32(y * q) + u32($i)]": 1,
    },
    "gridWrite": {"set w.grid[y * n + $i] += t;": 1, "set w.rows[y][$offset] = $gridRead + 1;": 1},
}

# What a pure kernel has in place of the rules that write its arguments.
PURE: Rules = {
    "target": {"own": 1},
    "event": {"$localEvent": 1},
    "gridWrite": {"set own[$offset] += $gridRead;": 1},
    "gridStore": {"set own[x] += sum;": 1},
}
