"""Loops. A sweep calls nothing, so it can be cloned, and with some dial it goes one too far."""
from fuzz.programs.grammar.outlining import NO_INLINE
from fuzz.programs.rule import Rules

READING: Rules = {
    "statement": {"$walk": 6, "$sweep": 5},
    "frozenStatement": {"$sweep": 2},
    "walk": {
        "foreach $bind:int in 0..3 { $looped $body }": 4,
        "foreach $bind:int in 0..dial % 3 { $looped $body }": 1,
        "foreach $bind:ref in $itemsRef { $looped $body }": 3,
        "foreach $bind:ref in $old:refs { $looped $body }": 1,
        "foreach $bind:int in $view { $looped $body }": 2,
        "foreach $bind:int in $numbersRef { $looped $body }": 1,
        "foreach $bind:text in $old:words { $looped $body }": 1,
        "$new:counter1 = 0; while $1 < 3 { $looped set $1 += 1; $body }": 2,
    },
    # 1 is the sum, 2 the numbers, 3 the index and 4 the number of iterations.
    "sweep": {f"$new:counter1 = 0; $new:{kind}2 = ${kind}; $between $course say($1);": weight
              for kind, weight in {"span": 3, "view": 2, "numbersRef": 2}.items()},
    "iterate": {"foreach _ in 0..3": 2, "foreach _ in 0..$iterations": 2},
    "iterations": {"2 + dial": 2, "3": 1},
    "manyIterations": {"20 + dial": 2, "3 + dial": 1, "60": 1},
    "attribute": {NO_INLINE: 3, "": 1, "#!Inline\n": 0.5},
    "between": {"": 3, "$few": 1},
    "slip": {"0": 1, "oneIf($danger)": 3},
    "course": {
        "foreach $bind:int3 in 0..$2.len() + $slip { $step }": 3,
        "foreach $bind:int3 in 0 - $slip..$2.len() { $step }": 2,
        "foreach $bind:int3 in 1 - dial % 3..3 + dial % 2 { $step }": 1,
        "foreach $bind:int3 in 0..dial { $step }": 1,
        "foreach $bind:int3 in (0 - $slip..$2.len() + $slip).rev() { $step }": 2,
        "$new:counter3 = $2.len() - 1 + $slip; $new:counter4 = 0 - $slip;"
        " while $3 >= $4 { $step set $3 -= $stride; }": 2,
        "$new:counter3 = 0 - $slip; $new:counter4 = $2.len() - 1 + $slip;"
        " while $3 <= $4 { $step set $3 += $stride; }": 2,
        "$new:counter4 = $slip; foreach $bind:int3 in 0..$2.len() { set $1 += $2[$3 + $4]; }": 2,
        "$new:counter4 = 1 + $slip;"
        " foreach $bind:int3 in 0..$2.len() { set $1 += $2[$2.len() - $4 - $3]; }": 1,
    },
    "stride": {"1": 3, "2": 1, "1 + dial % 2": 1},
    "step": {
        "set $1 += $2[$3];": 6,
        "if $3 != dial { set $1 += $2[$3]; }": 2,
        "set $1 += $2[$3]; if $1 > 90 { break; }": 1,
        "set $1 += $2[$3] + $old:ref.value;": 2,
        "set $1 += $2[$3] + $old:slot;": 2,
    },
}

CHANGING: Rules = {
    "walk": {
        "foreach ref $bind:slot in $span { $looped $body }": 1,
        "$new:refs1 = $refs; $few foreach $bind:ref in $1 { $looped $body }": 1,
        "foreach $bind:int1 in 0..3 { $looped $own if $1 == dial % 3 $exit $body }": 4,
    },
    "exit": {"{ $breaking $own break; }": 2, "{ continue; }": 1,
             "{ $returning $own return $result; }": 1},
    "sweep": {"$new:counter1 = 0; $new:numbersRef2 = $numbersRef; $new:counter4 = $2.len();"
              " foreach $bind:int3 in 0..$4 { set $1 += $2[$3]; if $danger { $2.pop(); } }"
              " say($1);": 1},
    "step": {"set $1 += $2[$3]; set $old:numbers[0] = $1 % 100;": 1},
}
