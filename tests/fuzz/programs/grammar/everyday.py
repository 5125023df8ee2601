"""The forms that sema rewrites as others, where the order of moves and drops is at stake."""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

# It stands in a function of its own, since it takes every owner that it names.
_KEPT_LAMBDA = ("calls = 0; return ($bind:int int) => { $captured set calls += 1; $body"
                " (calls + $int) % 100 };")
# The inner lambda shares `calls` with the one around it, and copies the rest.
_NESTING_LAMBDA = ("calls = 0; pair = (dial, 2); return ($bind:int int) => { $captured"
                   " inner = () => { $captured $body set calls += 1;"
                   " match pair { [left, right] => left + right } }; (inner() + calls) % 100 };")
_LENT_LAMBDA = "return callLent(($bind:int int) => { $captured $body $int });"
_CAPTURES = [{"item1": "$item", "ref2": "$ref"}, {"loud1": "$loud", "text2": "$text"},
             {"items1": "$items", "weak2": "$weak"}, {"callback1": "$callback", "loud2": "$loud"}]

READING: Rules = {
    "statement": {"$deferred": 7},
    "deferred": {
        "$new:int1 = $int; defer say($1);": 1,
        "$new:ref1 = $ref; defer say($1.value);": 2,
        "$new:text1 = $text; defer { say($1); }": 1,
    },
    "branch": {
        "match $int % 9 { 0..3 if dial > 1 => { $body } 2..=5 => { $few } _ => { $few } }": 1},
    "inspect": {
        "match $old:parcel { Parcel.Boxed[$bind:ref1] if $1.value > $digit => { $body }"
        " Noted[$bind:text, _] if $danger => { $body } _ => { $few } }": 4,
        "if Some[$bind:ref1] = lock($weak) and $1.value > $digit and Some[$bind:ref] = &$1.next"
        " { $body } else { $few }": 4,
    },
    "text": {'"{$old:int:+05}"': 0.5, '"{$old:int:>6x}{$old:text:*^12.7}"': 0.5,
             '"{float($old:int) / 8.0:{dial}.{dial}}"': 0.5, "$old:text[1..]": 0.3},
}

CHANGING: Rules = {
    "statement": {"$arranged": 3, "$derived": 2, "$kept": 5, "$labelled": 3},
    "deferred": {
        "defer { $apart $body }": 2,
        "$new:ref1 = $ref; defer cut($1);": 1,
        "$new:itemsRef1 = $itemsRef; defer { if $danger { $1.clear(); } }": 1,
        "$new:private1 = $loud; defer say($1.number);": 1,
    },
    "takeApart": {
        "match ($parcel) { Boxed[$bind:item1] if $1.value > $digit => { $body }"
        " Noted[_, $bind:loud2] if $2.number > $digit => { $body } Boxed[$bind:item] => { $few }"
        " _ => { $few } }": 2,
        "if Some[$bind:item1] = ($maybe) and Some[$bind:loud] = keptUnless($danger, newLoud(1))"
        " and $1.value > $digit { $body } else { $few }": 2,
    },
    "labelled": {
        f"$name:private1 $1 : foreach $bind:int in 0..=2 {{ $looped $own foreach _ in 0..2 {{"
        f" $looped $own if $flag {{ $few {leave} $1; }} $body }} $few }}": 1
        for leave in ("break", "continue")},
    "arranged": {
        "say(blend($item));": 1,
        "say(blend(n: $int, item: $item));": 1,
        "say(blend($item, spare: $loud, note: $text));": 2,
        "say(blend(spare: $loud, n: $int, item: $item));": 2,
    },
    "derived": {
        "$new:private1 = Badge($text, $int % 100); $new:private2 = $1.clone();"
        ' set $2.rank += dial % 2; say("{$1 == $2} {$1 < $2} {$2}");': 1,
        "$new:private1 = Link($ref); $new:private2 = $1.clone(); $few"
        ' say("{$1 == $2} {hash($1) == hash($2)}");': 1,
    },
    "items": {"same<List<Item>>([$item, $item, $item])": 4},
    "numbers": {"same<List<int>>([$int % 100, $digit, $digit])": 1},
    "array": {"same<[]int>([$digit, $int % 100, $digit])": 1},
    "callback": {outlined(captures, body, False, "callback"): weight for captures in _CAPTURES
                 for body, weight in ((_KEPT_LAMBDA, 4), (_NESTING_LAMBDA, 2))},
    "kept": {"$new:callback1 = $callback; say($1($digit)); say($1($digit));": 1},
    "reading": {"$old:callback($digit)": 4, "callLent($old:callback)": 1,
                outlined({"ref1": "$ref", "itemsRef2": "$itemsRef"}, _LENT_LAMBDA, False): 1},
}
