"""The grammar of sums whose terms each take a data-dependent `while`, as in grammar.py.

Some of those loops would trap or never end on the value just past the outer loop's last one.
"""
from loops.grammar import Rules

_MANDELBROT = """\
cr = $Real($i) * 3.0 / $Real(n) - 2.0;
ci = $Real($outer + p) / $Real(n) - 0.5;
x $Real = 0.0;
y $Real = 0.0;
while %s {
%snext = x * x - y * y + cr;
set y = 2.0 * x * y + ci;
set x = next;
set steps += 1;
}"""

LANES: Rules = {
    "laneRange": {"$range": 2, "lo .. hi": 2, "1 .. n + 1": 2, "0 .. n": 2},
    "laneRowRange": {"0 .. 3": 1, "0 .. min(n, 9)": 1, "lo .. lo + p": 1},
    "laneRowBody": {"$lanes": 2, "$lanes\nset wide = wide * 3 + i64(t);": 1},
    "laneBody": {
        "steps = 0;\n$search\n$tally": 10,
        "steps = 0;\n$search\n$tally\n$tally": 3,
        "steps = 0;\n$search\n$tally\nif steps == q { $localEvent }": 1,
        "steps = $i & 3;\nif $i % 3 != p {\n$search\n}\nset t += steps;": 1,
        "steps = 0;\nblock {\n$search\n}\nblock {\n$search\n}\nset t += steps;": 1,
        "set t += stepsToOne(i64($seed), min($most, 200));": 1,
    },
    "search": {
        _MANDELBROT % ("steps < $most and x * x + y * y <= 4.0", ""): 3,
        _MANDELBROT % ("not (x * x + y * y > 4.0) and steps < $most", ""): 1,
        _MANDELBROT % ("steps < $most", "if x * x + y * y > 4.0 { break; }\n"): 2,
        "x = $Whole($seed);\nwhile $unfinished {\n$collatz\nset steps += 1;\n}": 6,
        "x = $Whole($seed);\nwhile x != 0 {\n$shorten\n}": 3,
        "x = $Whole($seed);\ny = $Whole(q);\nwhile y != 0 {\n"
        "rest = x % y;\nset x = y;\nset y = rest;\nset steps += 1;\n}": 1,
        "x = $Whole($seed);\nwhile steps < $most and x % $Whole(steps + p) != 1 {\n"
        "set steps += 1;\n}": 1,
        "x = 120 / ($seed);\nwhile x > 0 {\nset x = x * 2 / 3;\nset steps += 1;\n}": 1,
        "x = $Whole($seed);\nwhile true {\nset x = x * 77 + 13;\nset steps += 1;\n"
        "if (x >> 3) & 7 == 0 or steps >= $most { break; }\n}": 2,
        "x = $Whole($seed) & 63;\nwhile x > 0 {\nset x -= 1;\nif x % 3 == 0 { continue; }\n"
        "set $sum += 1;\n}": 1,
    },
    "seed": {"$counter": 4, "$i + 1": 3, "n - $i": 2, "hi - $i": 1, "$i * p + $outer + 1": 1},
    "unfinished": {"x != 1": 2, "x > 1": 2, "x != 1 and steps < $most": 3},
    "collatz": {
        "set x = if x % 2 == 0 { x / 2 } else { 3 * x + 1 };": 1,
        "if x & 1 == 0 { set x >>= 1; } else { set x = 3 * x + 1; }": 1,
    },
    "shorten": {
        "set steps += int(x % 10);\nset x /= 10;": 1, "set x &= x - 1;\nset steps += 1;": 1,
        "set x <<= 1 + (steps & 3);\nset steps += 1;": 1,
    },
    "tally": {
        "set t += steps;": 8, "set wide += i64(steps);": 4, "set t += steps * $i;": 2,
        "set t -= steps;": 1, "set wide += i64(x);": 2, "if steps >= $most { set t += 1; }": 2,
        "set t = max(t, steps);": 1, "set t ^= steps;": 1, "set t = t * 3 + steps;": 1,
        "set j = steps;": 1, "set t += steps + (t & 1);": 1, "set own[$offset] = steps;": 1,
    },
    "most": {"50": 3, "q": 2, "n": 1, "p": 1, "1": 1},
    "sum": {"steps": 2, "t": 1, "wide": 1},
    "real": {"float": 3, "f32": 1},
    "whole": {"int": 4, "i64": 4, "u32": 1, "u64": 1, "u8": 1},
}
