"""Statements, in groups so that each group's share is plain to see."""
from fuzz.programs.kinds import OWNERS, POINTERS, SHARED
from fuzz.programs.rule import Rules, for_each

READING: Rules = {
    "statement": {"$observe": 14, "$point": 8, "$share": 5, "$branch": 7, "$leave": 3,
                  "$inspect": 3, "$freeze": 2, "$peek $frozenStatement": 60},
    "frozenStatement": {"$observe": 4, "$point": 3, "$inspect": 1, "$walk": 2, "$share": 1},
    "observe": {"say($reading);": 6, "say($int);": 2, "say($text);": 2, "$new:int = $int;": 1,
                "set $var:int = $int % 100;": 1},
    "point": for_each(POINTERS, {"$new:KIND = $KIND;": 6, "set $var:KIND = $KIND;": 2}) | {
        "$new:ref = $ref;": 2},
    "share": for_each(SHARED, {"$new:KIND = $KIND;": 2, "set $var:KIND = $KIND;": 2}) | {
        "$new:text = $text;": 2, 'set $var:text1 = $1 + "x";': 1},
    "branch": {"if $flag { $body }": 4, "if $flag { $body } else { $body }": 4,
               "block { $body }": 1,
               "match $int % 3 { 0 => { $body } 1 => { $few } _ => { $few } }": 1},
    "leave": {"if $rare { $returning $few return $result; }": 2,
              "if $flag { $breaking $few break; }": 6,
              "if $flag { $breaking continue; }": 3},
    "return": {"return $result;": 1},
    "frozenReturn": {"$peek return $result;": 1},
    "rare": {"$danger": 3, "$flag": 1},
    "inspect": {
        "if Some[$bind:ref] = lock($weak) { $body } else { $few }": 3,
        "if Some[$bind:ref] = &$anItem.next { $body }": 2,
        "if Some[$bind:ref] = &$old:maybe { $body }": 1,
        "match $old:parcel { Boxed[$bind:ref] => { $body } Noted[$bind:text, _] => { $body }"
        " Empty[] => { } }": 2,
        "match $label { $bind:named1 Named => { say($1.name); $few } _ => { $few } }": 1,
    },
    "freeze": {"pure block { $pure $body $body }": 3,
               "parallel foreach $bind:ref in $itemsRef { $parallel $body }": 0.5},
}


def ownership_rules(kinds: list[str]) -> dict[str, float]:
    return for_each(kinds, {
        "$new:KIND = $KIND;": 6,
        "drop($move:KIND);": 1,
        "set $var:KIND = $KIND;": 2,
        "if $flag { $few drop($move:KIND); $few }": 2,
        "if $flag { $few } else { $new:KIND = $move:KIND; $few }": 1,
        "if $flag { drop($move:KIND); drop($move:loud); } else { $few }": 3,
        "set $cycle:KIND1 = relay($1);": 1,
        "drop($cycle:KIND1); say($digit); set $1 = $KINDAnew;": 0.5,
        "set $refill:KIND = $KINDAnew;": 1,
        "if $flag { drop($move:KIND1); $few set $refill:1 = $KINDAnew; }": 1,
    })


CHANGING: Rules = {
    "statement": {"$own": 16, "$takeApart": 4, "$write": 8, "$resize": 4, "$look": 5,
                  "$close": 4, "$isolated": 2, "$labelling": 2},
    "own": ownership_rules([*OWNERS]) | ownership_rules(["loud", "item", "items"]),
    "takeApart": {
        "[$new:text, $new:int, _, $new:maybe, _] = $item;": 2,
        "[$new:loud, $new:text] = $couple;": 2,
        "[_, $new:item] = $loud;": 2,
        "destruct $move:loud;": 0.5,
        "[_, $new:private1] = $tree; if Fork[$bind:tree, _] = ($move:1) { $body }": 1,
        "if Some[$bind:item] = ($maybe) { $body } else { $few }": 2,
        "match ($parcel) { Boxed[$bind:item] => { $body } Noted[$bind:text, $bind:loud] =>"
        " { $body } Empty[] => { $few } }": 3,
        "match ($parcel) { Noted[_, $bind:loud] => { $body } _ => { $few } }": 1,
        "match ($shape).as<Circle>() { Ok[$bind:circle] => { $body } Err[$bind:shape] =>"
        " { $few } }": 2,
        "match ($shape) { $bind:circle Circle => { $body } _ => { $few } }": 1,
    },
    "write": {
        "set $anItem.value = $int % 100;": 4, "poke($ref, $int);": 1, "cut($ref);": 0.5,
        "set $anItem.name = $text;": 2, "set $anItem.next = Some(newItem($int));": 1,
        "set $anItem.peer = Some($ref);": 2, "set $anItem.extras.pair.left += 1;": 1,
        "set $someNumbers[$index] += 1;": 1, "set $old:span[$index] = $int % 100;": 4,
        "set $old:stackSpan[$index] += 1;": 4, "set $var:slot = $int % 100;": 4,
        "store(ref $place, $int);": 2, "store(ref $var:int, $digit);": 1,
        "set $old:words[$index] = $text;": 1, "swap(ref $var:text, ref $anItem.name);": 0.5,
        "swap(ref $var:item, ref $someItems.span()[$index]);": 0.5,
        "swap(ref $var:ref, ref $var:ref);": 1, "$span.fill($digit);": 0.5,
        "$view.copyTo($span);": 0.1, "set leftOf($treeRef).branch = Bare();": 0.5,
        "block { $new:guard = Bumper(&&$ref); $few }": 1,
        "$new:weak1 = $weak; discardResult(() => { $captured Bumper($1) });": 1,
    },
    "resize": {
        "grow($itemsRef, $item);": 3, "grow($numbersRef, $digit);": 3,
        "grow(&$old:words, $text);": 1, "grow(&$old:refs, $ref);": 2, "$someItems.pop();": 1,
        "$someNumbers.pop();": 1, "$someItems.swapRemove($intIndex);": 0.5,
        "$old:array.pop();": 0.5, "if $danger { disturb($shapeRef, $itemsRef); }": 1,
        "$new:refs = $refs;": 2,
    },
    "place": {"$anItem.value": 3, "$anItem.extras.pair.right": 1, "$span[$index]": 3,
              "first($span)": 1, "$old:pairs[$index].left": 1, "$var:slot": 2},
    "look": {
        "$new:slot = ref $place;": 4, "$new:cursor = Cursor($span, 0);": 2,
        "_ = Guard(ref $place);": 0.5, "block { $new:guard = Guard(ref $place); $body }": 1.5,
        "$new:stackSpan = stackalloc int[$length];": 1,
        "$new:stackSpan = $var:fixed.slice(0);": 1,
    },
    "close": {
        "$new:action = ($bind:int int) => { $captured $body $int };": 3,
        "$new:action = block { $body ($bind:int int) => { $captured $few $reading } };": 1,
        "$new:numbers = parallel foreach $bind:int in 0..4 { $parallel $body $frozenInt % 100 };":
            0.4,
        "$new:items = parallel foreach _ in 0..3 { $parallel $few $item };": 0.3,
        "$new:words = parallel foreach _ in 0..3 { $parallel $few $text };": 0.3,
        "$new:item = pure block { $pure $body $item };": 0.5,
    },
    "isolated": {"poke($var:isolate.rw, $digit);": 1, "cut($var:isolate.rw);": 1,
                 "$new:item Item = $move:isolate;": 1, "$new:isolate = $isolate;": 1,
                 "say(nameOf($var:isolate.imm));": 1, "set $var:isolate = $isolateAnew;": 0.5},
    "labelling": {"say(caption($label));": 2,
                  "$new:label1 = $label; $few say(caption($1));": 1,
                  "say(match $label { _ Blank => 1, _ Margin => 2, _ Numbered => 3, _ => 4 });": 1},
}
