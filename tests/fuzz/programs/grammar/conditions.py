"""Long chains of conditions and of clamps in loops. A link may use the last twice, so paths double.

Here 1 is the sum, 2 the numbers, 3 the index, 4 an item, 5 an element and 6 the chain so far.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

LENGTHS = (4, 12, 40, 60)

_LOOP = ("$new:counter1 = 0; foreach $bind:int3 in 0..$2.len() + $slip { $new:counter5 = $2[$3];"
         " $chained }")

CHANGING: Rules = {
    "statement": {"$chainLoop": 3},
    "chainLoop": {
        f"$new:view2 = $view; $new:ref4 = $ref; {_LOOP} say($1);": 1,
        f"say({outlined({'view2': '$view', 'ref4': '$ref'}, f'{_LOOP} return $1;', False)});": 3,
    },
    "chained": {"$free:condition6 = $test; $conditionChain $decision": 2,
                "$new:counter6 = $5; $clampChain $window": 1},

    "conditionChain": {"$conditionLink " * length: 1 for length in LENGTHS},
    "conditionLink": {
        "block { $new:condition7 = $test; $new:condition8 = $test; set $6 = $joined; }": 1},
    "joined": {
        "if $7 { $6 != $8 } else { $6 and $8 }": 2,
        "if $7 { $6 or $8 } else { $6 == $8 }": 2,
        "($6 and $7) != ($6 or $8)": 1,
        "($6 and $7) or (not $6 and $8)": 1,
        "$6 != $7": 0.5,
    },
    "test": {"$5 * 1$digit$digit > 2$digit$digit$digit": 2, "$5 * 1$digit + $3 < 3$digit$digit": 2},
    "decision": {"if $6 { set $1 += $conditionalRead; }": 4,
                 "if $6 { break; } set $1 += $conditionalRead;": 1},
    "conditionalRead": {"$4.value": 2, "$2[$4.extras.pair.left]": 2, "$5": 0.5},

    "clampChain": {"set $6 = $clamped; " * length: 1 for length in LENGTHS},
    "clamped": {"min($6 + $digit, max($6, $3) + $5)": 1, "max($6 - $digit, min($6, $5) - $3)": 1,
                "clamp($5, $6 - $digit, $6 + $3)": 1},
    "window": {"foreach $bind:int7 in max(0, $3 - 1)..min($6, $2.len()) { set $1 += $2[$7]; }": 1,
               "foreach $bind:int7 in max(0, $6)..min($3 + 2, $2.len()) { set $1 += $2[$7]; }": 1,
               "set $1 += $2[clamp($6, 0, $2.len() - 1)];": 1},
}
