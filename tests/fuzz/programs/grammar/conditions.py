"""Long chains of conditions in loops. Each link may use the last twice, so the paths double.

Here 1 is the sum, 2 the numbers, 3 the index, 5 an element and 6 the condition so far.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

LENGTHS = (4, 12, 40, 60)

_LOOP = ("$new:counter1 = 0; foreach $bind:int3 in 0..$2.len() + $slip { $new:counter5 = $2[$3];"
         " $free:condition6 = $test; $chain if $6 { set $1 += $conditionalRead; } }")

CHANGING: Rules = {
    "statement": {"$conditions": 2},
    "conditions": {
        f"$new:view2 = $view; $new:ref4 = $ref; {_LOOP} say($1);": 1,
        f"say({outlined({'view2': '$view', 'ref4': '$ref'}, f'{_LOOP} return $1;', False)});": 3,
    },
    "chain": {"$link " * length: 1 for length in LENGTHS},
    "link": {"block { $new:condition7 = $test; $new:condition8 = $test; set $6 = $joined; }": 1},
    "joined": {
        "if $7 { $6 != $8 } else { $6 and $8 }": 2,
        "if $7 { $6 or $8 } else { $6 == $8 }": 2,
        "($6 and $7) != ($6 or $8)": 1,
        "($6 and $7) or (not $6 and $8)": 1,
        "$6 != $7": 0.5,
    },
    "test": {"$5 * 1$digit$digit > 2$digit$digit$digit": 2, "$5 * 1$digit + $3 < 3$digit$digit": 2},
    "conditionalRead": {"$4.value": 2, "$2[$4.extras.pair.left]": 2, "$5": 0.5},
}
