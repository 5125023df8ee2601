"""Parallel loops that write, folds and sorts. A body may reach the loop's array another way."""
from fuzz.programs.grammar.openings import WRITING_INSIDE
from fuzz.programs.rule import Rules

# Only `$peek` sees what such a lambda could capture.
_PURE_LAMBDA = "$captured $parallel"

READING: Rules = {
    "reading": {
        "parallelFold(0..$iterations, 0, (sum, $bind:int) =>"
        f" {{ {_PURE_LAMBDA} (sum + $frozenInt) % 100 }}, (a, b) => (a * 3 + b) % 100)": 0.3,
        "parallelFold($itemsRef.span(), 0, (sum, item) => sum + peekLast(item),"
        " (a, b) => (a + b) % 100)": 0.1,
    },
}

# A loop runs over the private view 2, since its body may not name the same place.
CHANGING: Rules = {
    "statement": {"$writingLoop": 4},
    "writingLoop": {
        "$new:private2 = $lentSpan; parallel foreach ref $bind:opening1 in $2"
        " { $parallel $new:slot = ref $1; $few set $1 = ($1 + $frozenInt) % 100; }"
        " say(total($2));": 4,
        "$new:private2 = $lentSpan; $new:numbers = parallel foreach [$bind:int3, $bind:opening1] in"
        " $2.parts($width) { $parallel $new:span = $1; $body set $1[0] = $3; $frozenInt % 100 };"
        " say(total($2));": 4,
        "$new:private2 = $old:pairs.span(); parallel foreach ref $bind:opening1 in $2"
        " { $parallel defer set $1.left = $1.right; set $1.right = $frozenInt % 100; }"
        " say($2[0].left);": 1,
        "$new:private2 = $old:isolates.span(); parallel foreach ref $bind:opening3 in $2"
        f" {{ $parallel block {{ $new:opening1 = $3.rw; {WRITING_INSIDE} }}"
        " if $flag { set $3 = $isolateAnew; } }": 3,
        "$new:private2 = $lentSpan; $2.parallelSortBy((a, b) => a % 3 < b % 3); say($2[0]);": 0.5,
        "$new:private2 = $lentSpan; $new:ref1 = $ref; $2.parallelSortBy((a, b) =>"
        " a * $1.extras.marks[0] % 7 < b * $1.extras.marks[0] % 7); say($2[0]);": 0.5,
    },
    "lentSpan": {"$span": 4, "$old:stackSpan": 1, "$var:fixed.slice(0)": 0.5},
    "width": {"3": 2, "1 + dial": 2, "8": 1},
}
