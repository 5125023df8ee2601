"""Memory that is written as one type and read as another. No write makes a number large."""
from fuzz.programs.rule import Rules

READING: Rules = {
    "reading": {"int($view.asBytes()[$index])": 0.5,
                "$span.asBytes()[0..8].castTo<Pair>()[0].right": 0.3,
                "int($view.asBytes()[1..5 + $slip].castTo<u32>()[0] % 97)": 0.3,
                "int($bytes[0..2].castTo<u16>()[0])": 0.3},
    "span": {"$old:pairs.span().asBytes().castTo<int>()": 0.5},
}

CHANGING: Rules = {
    "statement": {"$punning": 2},
    "punning": {
        "$new:span1 = $span; say(writeBoth($1, $1.asBytes().castTo<u16>()));": 1,
        "$new:span1 = $span; $new:private2 = $1.asBytes(); $few foreach $bind:int3 in 0..$1.len()"
        " { set $1[$3] = 1; set $2[4 * $3] += u8(dial); say($1[$3]); }": 2,
        "$new:private1 = Word(whole: $int % 100); set $1.halves[dial % 2] = $digit;"
        " set $1.pair.right = $1.whole; say($1.pair.left + $1.pair.right);": 1,
    },
}
