"""The grammar of inner loops that sum what they load, in the notation of grammar.py.

Lanes run such a loop ahead of the loop around it, whose stores may hit what they have loaded, and
whose later iterations may fail a check or skip the sum.
"""
from loops.grammar import Rules

SUMS: Rules = {
    "sumRange": {"0 .. n - 8": 4, "lo .. hi - 8": 4, "1 .. n / 2": 2, "$range": 1},
    "sumBody": {
        "$oneSum": 5, "if $laneTest {\n$oneSum\n}": 4, "if $laneTest { continue; }\n$oneSum": 1,
        "set $target[$sumIndex] += 1;\n$oneSum": 1,
        "foreach k in $termRange {\nset $Target[$i] = $Target[$i] * 3 + $term;\n}": 1,
        # The check of the second division proves that of the next iteration's first.
        "share = 1000 / (j + 12);\ns = 0.0;\nforeach k in 0..p + 5 {\n"
        "set s = s * 0.7 + float(share * k);\n}\n$keepBits\n"
        "set j -= p;\nset t += 7 / (j + 12);": 1,
    },
    "oneSum": {
        "s $Real = 0.0;\nforeach k in $termRange {\n$addTerm\n}\n$useSum": 4,
        "s = 0;\nforeach k in $termRange {\nset s = s * 3 + $term;\n}\n"
        "set $target[$sumIndex] = s;": 1,
    },
    "laneTest": {
        "$i & 1 == $bit": 3, "$i % 3 != p": 1, "$i != q": 1, "$i >= p": 1, "a[$i] > 9": 2,
    },
    "termRange": {
        "0..p + 5": 6, "0..min(q, 8)": 3, "0..p": 1, "0..$i & 7": 1, "0..a[$i] & 7": 1,
        "(0..p + 5).rev()": 1,
    },
    "addTerm": {
        "set s += $Real($term) * 0.1;": 4, "set s = s * 0.7 + $Real($term);": 4,
        "set s += $Real($term) / $Real(k + 3) + $Real($term);": 2,
        "set s = sqrt(abs(s) + 1.0) + $Real($term);": 1,
        "set s += $Real($term) * 0.1;\nif s > 4.5 { break; }": 1,
        "if $term > 9 {\nset s = s * 0.7 + $Real(k);\n}": 1,
        "match $state {\n0 => { set s = s / 2.0 + 100.0; },\n1 => { set s /= 3.0; },\n"
        "5 => { set s = sqrt(abs(s)); },\n_ => { set s += $Real($term); },\n}": 2,
    },
    "state": {"k": 3, "k & 3": 1, "($i + k) & 7": 1},
    "term": {
        "$array[$i + k]": 10, "$array[$i + 1] * k": 2, "$array[k] * ($i + 1)": 2,
        "($i - 1) * k": 1, "b[$i * 2 + k] * a[k]": 1, "$array[n - 1 - $i - k]": 1,
        "$array[$i - p + k]": 1, "100 / ($i - q) + k": 1, "$i / (k - p + 3)": 1,
        "int(u8($counter)) + k": 1, "($i << k) >> $i": 1,
    },
    "useSum": {
        "set $target[$sumIndex] = int(s * 8.0) & 31;\n$keepBits": 5, "$keepBits": 3,
        "$keepBits\nif $rarely { $event }": 1,
    },
    "keepBits": {"set wide = wide * 3 + i64(floatBits(s));": 1},
    "sumIndex": {"$i": 4, "$i + 1": 2, "$i + 7": 1, "n - 1 - $i": 1, "q / 2": 1},
}
