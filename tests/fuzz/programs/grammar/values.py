"""Expressions. Only those of an owner's kind move anything."""
from fuzz.programs.kinds import KINDS, OWNERS
from fuzz.programs.rule import Rules, for_each, merge

# A program runs once with each `dial` below this. Each but 0 sets off some of its dangers.
DIALS = 6

NUMBERS: Rules = {
    "digit": dict.fromkeys("0123456789", 1),
    "length": {"3": 2, "4": 4, "5": 1, "8": 1},
    "danger": {f"dial == {dial}": 1 for dial in range(1, DIALS)},
    "flag": {"dial % 2 == 0": 3, "dial % 2 == 1": 3, "dial < 3": 3, "dial & 2 != 0": 3,
             "$int % 2 == 0": 2, "lock($old:weak).isEmpty()": 1, "$old:ref === $ref": 1,
             "($flag and $int > 2)": 1, "($flag or $text == $text)": 0.5},
    "index": {"0": 10, "1": 6, "2": 2, "dial % 3": 4, "$int % 3": 2, "dial": 0.6,
              "4 - dial": 0.3, "i64(dial) / 5 << 32": 0.2},
    "intIndex": {"0": 5, "1": 3, "dial % 3": 2, "dial": 0.3},
    "int": {"$digit": 5, "dial": 1, "$old:int": 5, "$reading": 12, "($int + $int)": 2,
            "(if $flag { $int } else { $int })": 0.7, "(60 / (5 - dial))": 0.05,
            "$fallible$attempt?": 1,
            "(block { $pinned $body $int })": 0.4, "(pure block { $pure $body $frozenInt })": 0.3},
    "attempt": {"unless($danger, $int)": 3, "unless($flag, $int)": 1},
    "frozenInt": {"$peek $int": 3, "$int": 1},
    "reading": {
        "$anItem.value": 6, "$old:ref.value": 6, "weigh($ref)": 2, "$anItem.extras.pair.right": 1,
        "$span[$index]": 2, "$old:span[$index]": 4, "$old:view[$index]": 4, "total($view)": 1,
        "$old:stackSpan[$index]": 3, "$old:slot": 5, "$old:fixed[$index]": 0.5,
        "$someNumbers[$index]": 2, "$someItems.len()": 1, "$old:pairs[$index].left": 0.5,
        "ascii($bytes[$index])": 1, "ascii($old:bytes[$index])": 3, "weigh($text)": 1,
        "$shared[$index]": 1, "weigh($shapeRef)": 2, "weigh(&$old:parcel)": 0.5,
        "$old:cursor.numbers[$index]": 3, "$old:couple.0.number": 0.3,
        "weigh($treeRef)": 0.5, "$peek $reading": 25,
    },
    "maybeInt": {"$attempt": 1, "Some($int)": 2, "Some($digit)": 6},
}

SHARED_VALUES: Rules = {
    "text": {"$old:text": 8, "newText($int)": 3, '"constant"': 1, "$anItem.name": 4,
             '($text + "+")': 2, '"<{$old:int}>{$old:text}"': 1, "$old:text[0..4]": 1,
             "$old:words[$index]": 2, "caption($label)": 1, "$old:couple.1": 0.5,
             "(if $flag { $text } else { $text })": 1, "$peek $text": 3},
    "shared": {"$old:shared": 3, "newShared($length)": 1},
    "label": {"$old:label": 3, "labelled($text)": 1},
}

POINTER_VALUES: Rules = {
    "ref": {"$old:ref": 8, "(&$old:item)": 5, "$someItems[$index]": 4, "nextOf($ref)": 2,
            "peerOf($ref)": 1, "either($flag, $ref, $ref)": 1, "$old:refs[$index]": 2,
            "(&$old:loud.item)": 0.5, "lock($weak).getOr($ref)": 0.5,
            "(if $flag { $ref } else { $ref })": 1},
    # What a field or an element is taken from. These start with a name, as a place must.
    "anItem": {"$old:ref": 8, "$old:item": 3, "$someItems[$index]": 3, "nextOf($ref)": 2,
               "peerOf($ref)": 1, "$old:refs[$index]": 2},
    "someItems": {"$old:itemsRef": 1, "$old:items": 1},
    "someNumbers": {"$old:numbersRef": 1, "$old:numbers": 1, "$old:rows[$index]": 0.5},
    "weak": {"$old:weak": 2, "(&&$ref)": 2},
    "itemsRef": {"$old:itemsRef": 3, "(&$old:items)": 3},
    "numbersRef": {"$old:numbersRef": 3, "(&$old:numbers)": 3},
    "shapeRef": {"$old:shapeRef": 3, "(&$old:shape)": 2, "asShape(&$old:circle)": 1},
    "treeRef": {"(&$old:tree)": 2, "leftOf($treeRef)": 1},
    "span": {"$old:span": 5, "$someNumbers.span()": 4, "$old:array.slice(0)": 2,
             "$anItem.extras.marks.slice(0)": 1,
             "$span.slice(0, 3)": 1, "$someNumbers[0..3]": 1, "$someNumbers.slice($intIndex)": 0.3},
    "view": {"$old:view": 4, "viewOf($span)": 3, "viewOf($old:shared)": 1, "$view[0..3]": 1},
    "bytes": {"$old:bytes": 2, "$old:text.bytes()": 1, "bytesOf($old:text)": 2,
              "bytesOf($anItem.name)": 1, "bytesOf($old:words[$index])": 1},
}

READING = merge(NUMBERS, SHARED_VALUES, POINTER_VALUES)

# Plain types, each with the way to a part of it that is a `Label`.
ZEROED_LABELS = [("Blank", ""), ("Margin", ""), ("Margin", ".blank"), ("Numbered", ""),
                 ("(int, Blank)", ".1")]

MADE_VALUES: Rules = {
    "item": {"newItem($int)": 2, "$someItems.pop()": 0.5, "$someItems.set($intIndex, $item)": 1,
             "linked($text, $maybe, Some($ref))": 1, "same<Item>($isolate)": 0.5},
    "loud": {"Loud($digit, $item)": 2, "exchange(&$old:holder, $loud)": 1,
             "$fallible keptUnless($danger, $loud)?": 2},
    "items": {"(foreach _ in 0..3 { $looped $few $item })": 1},
    "numbers": {"(foreach $bind:int in 0..3 { $looped $few $int % 100 })": 1},
    "shape": {"toShape(Crate($loud))": 2, "upcast($circle)": 2},
    "parcel": {"Boxed($item)": 2, "Noted($text, $loud)": 3, "Empty()": 1},
    "maybe": {"Some($item)": 2, "None<Item>()": 1, "take(ref $var:maybe)": 1,
              "take(ref $anItem.next)": 1},
    "couple": {"($loud, $text)": 3},
    "tree": {"Tree($digit, Fork($tree, $tree))": 2, "Tree($digit, Fruit($loud))": 2},
    "refs": {"newRefs($itemsRef)": 1},
    "label": {"same<Label>(Numbered($digit))": 0.5, "$zeroedLabel": 2},
    "zeroedLabel": {
        f"(block {{ $new:private1 = stackalloc {element}[$length];"
        f" same<Label>($1[$index]{part}) }})": 1 for element, part in ZEROED_LABELS},
    "text": {"relay($text)": 1, "(set $var:text = $text)": 0.7, "(set $anItem.name = $text)": 0.5},
    "ref": {"relay($ref)": 1, "same($ref)": 1},
    "span": {"relay($span)": 0.5, "Some($span).getOr($span)": 0.3, "relay(($span, 1)).0": 0.3},
    "reading": {"$old:action($digit)": 6, "call($lambda, $digit)": 1, "twice($lambda)": 0.5,
                "advance(ref $var:cursor)": 3, "first($span)": 1, "weigh(newLoud($int))": 1,
                "weighBare($ref)": 0.5, "weigh($var:isolate.imm)": 0.3, "pesterAny($ref)": 0.5,
                "perform(Deferred<Item>($ref))": 0.5},
    "isolate": {"$isolateAnew": 3, "$move:isolate": 2, "'newItem($digit)": 1},
    "lambda": {"($bind:int int) => { $captured $body $int }": 3, "&$old:action": 2},
}


def owner_values(kind: str) -> Rules:
    return {kind: for_each([kind], {
        "$KINDAnew": 5, "$move:KIND": 4, "relay($KIND)": 0.5, "(set $var:KIND = $KINDAnew)": 0.5,
        "(if $flag { $KIND } else { $KIND })": 0.7})}


# `$itemAnew` and its like use no owner, and so are always legal.
FRESH_VALUES: Rules = {f"{name}Anew": {kind.fresh: 1} for name, kind in KINDS.items() if kind.fresh}

CHANGING = merge(MADE_VALUES, FRESH_VALUES, *map(owner_values, OWNERS))
